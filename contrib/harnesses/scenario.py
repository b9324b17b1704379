"""What a module in `scenarios` defines: the model's part, the person's part, and what must hold afterwards."""

import subprocess
from abc import ABC, abstractmethod
from typing import ClassVar

from contrib.harnesses.loops import CommandLoop, ToolLoop
from contrib.harnesses.programs.base import Program
from contrib.harnesses.skill import Skill
from contrib.harnesses.terminal import Terminal
from contrib.harnesses.turns import Derailed, Prompt, Steps
from plancanvas.errors import Json


class Scenario(ABC):
    title: ClassVar[str]
    # Each of these gets a trial of its own.
    programs: ClassVar[tuple[type[Program], ...]]
    # Given to `plancanvas setup`, after the program's own.
    setup_flags: ClassVar[tuple[str, ...]] = ()
    # An interactive trial runs under tmux. The others run the harness's one-shot mode, such as `claude -p`.
    is_interactive: ClassVar[bool] = False
    # Only for interactive trials. The person then asks for a plan, and does not name the skill.
    starts_in_plan_mode: ClassVar[bool] = False

    def __init__(self, program: Program) -> None:
        self.program, self.scene = program, program.scene

    def prepare(self) -> None:  # noqa: B027
        """Runs after `setup`, and before the harness starts."""

    @abstractmethod
    def script(self, first: Prompt) -> Steps[None]:
        """The model's part: yield a tool call, or a string to end the turn, and get the harness's next request.

        The harness waits between two yields, so the person can act there too.
        """

    def play_person(self, terminal: Terminal) -> None:  # noqa: B027
        """Runs beside the script. Only an interactive trial has anything on its terminal."""

    def check(self) -> None:  # noqa: B027
        """Runs once both parts have finished, and raises `Derailed` if the outcome is wrong."""

    def load_loop(self, first: Prompt) -> Steps[CommandLoop | ToolLoop]:
        """Has the model load the skill, and returns the review's steps as this program takes them."""
        skill = Skill((yield from self.program.load_skill(first)), self.scene.plan)
        if self.program.uses_mcp:
            return ToolLoop(self.program)
        return CommandLoop(self.program, skill, self.program.temporary_folder(first))

    def output_of(self, *command: str) -> str:
        """Runs a command in the project, as the person would in a terminal of their own."""
        done = subprocess.run(
            command, cwd=self.scene.project, env=self.program.environment, capture_output=True, text=True
        )
        if done.returncode:
            raise Derailed(f"`{' '.join(command)}` failed: {done.stdout}{done.stderr}")
        return done.stdout


def expect(result: Json, **fields: str) -> None:
    if any(result.get(name) != value for name, value in fields.items()):
        raise Derailed(f"The model expected {fields}, and got: {result}")
