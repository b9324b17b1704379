"""Lists the trials: every scenario in `scenarios`, with each of its programs."""

import importlib
import inspect
import pkgutil
from typing import NamedTuple

from contrib.harnesses import scenarios
from contrib.harnesses.programs.base import Program
from contrib.harnesses.scenario import Scenario


class Trial(NamedTuple):
    scenario: type[Scenario]
    program: type[Program]

    @property
    def names(self) -> tuple[str, str]:
        """The harness and the scenario's module, by which the command line chooses trials."""
        return self.program.release.name, self.scenario.__module__.rpartition(".")[2]

    @property
    def title(self) -> str:
        release = self.program.release
        return f"{release.name} {release.version}, {self.program.manner}: {self.scenario.title}"


def all_trials() -> list[Trial]:
    trials: list[Trial] = []
    for found in pkgutil.iter_modules(scenarios.__path__, f"{scenarios.__name__}."):
        for _, member in inspect.getmembers(importlib.import_module(found.name), inspect.isclass):
            if member.__module__ == found.name and issubclass(member, Scenario) and not inspect.isabstract(member):
                trials += [Trial(member, program) for program in member.programs]
    return trials
