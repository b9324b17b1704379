"""What a trial needs to know of a harness."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, NamedTuple

from contrib.harnesses.scene import Scene
from contrib.harnesses.skill import Skill
from contrib.harnesses.terminal import Terminal
from contrib.harnesses.turns import Api, Prompt, Steps, ToolCall
from plancanvas.errors import Json

DUMMY_KEY = "scripted-model-needs-no-key"


class Release(NamedTuple):
    # As `plancanvas setup` knows it.
    name: str
    package: str
    version: str
    # A pattern under node_modules. Of several matches, the shortest is the plain build.
    executable: str


class Program(ABC):
    release: ClassVar[Release]
    api: Api
    # What sets this trial apart from others of the same harness.
    manner: ClassVar[str]
    setup_flags: ClassVar[tuple[str, ...]] = ()
    # Other programs that it runs.
    needs: ClassVar[tuple[str, ...]] = ()
    uses_mcp: ClassVar[bool] = False
    # What its interactive interface shows once it takes a prompt.
    ready_sign: ClassVar[str]

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.environment = scene.environment()

    @property
    def request(self) -> str:
        """How `setup` tells the person to ask for a review."""
        return f"/plan-canvas {self.scene.plan}"

    @abstractmethod
    def configure(self, model_url: str) -> dict[str, str]:
        """Writes the settings that a person has before `setup`. Returns the harness's own variables."""

    def follow_advice(self, advice: str) -> list[str]:
        """Does as `setup` says for a sandbox. Returns the harness's arguments, if that takes a run of it."""
        return []

    @abstractmethod
    def arguments(self) -> list[str]:
        """The arguments that make the request, and have the harness exit after one turn."""

    @abstractmethod
    def terminal_arguments(self, in_plan_mode: bool) -> list[str]:
        """The arguments that start the interactive interface, with no prompt."""

    def get_ready(self, terminal: Terminal, in_plan_mode: bool) -> None:
        """Takes the interactive interface from its start to where it takes a prompt."""
        terminal.wait_for(self.ready_sign)

    def load_skill(self, first: Prompt) -> Steps[str]:
        """Unless a harness has a tool for it, the skill comes with the person's message."""
        yield from ()
        return first.everything

    def temporary_folder(self, first: Prompt) -> Path:
        """The one that the harness names to the model."""
        return Path("/tmp")

    @abstractmethod
    def run(self, command: str) -> Steps[str]: ...

    @abstractmethod
    def replace_line(self, file: Path, old: str, new: str) -> Steps[None]: ...

    @abstractmethod
    def write(self, file: Path, text: str) -> Steps[str]: ...

    def mcp_call(self, tool: str, arguments: Json) -> ToolCall:
        raise NotImplementedError

    def afterwards(self) -> Steps[None]:
        """What else is to be tried with this harness, once the plan is approved."""
        yield from ()

    def wait(self, command: str, skill: Skill, cue_person: Callable[[], None]) -> Steps[str]:
        """Runs an `await`. The person is cued once the model has nothing left to do but wait."""
        cue_person()
        return (yield from self.run(command))


def write_json(file: Path, content: Json) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(content))
