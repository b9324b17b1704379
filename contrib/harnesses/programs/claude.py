"""Claude Code."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from contrib.harnesses.apis import anthropic
from contrib.harnesses.programs.base import DUMMY_KEY, Program, Release, write_json
from contrib.harnesses.skill import Skill
from contrib.harnesses.turns import Steps, ToolCall, found_in
from plancanvas.errors import Json


class Claude(Program):
    release = Release("claude", "@anthropic-ai/claude-code", "2.1.358", "@anthropic-ai/claude-code-linux-*/claude")
    api = anthropic
    manner = "with only the skill's permissions"
    ready_sign = r"mode on"
    settings: ClassVar[Json] = {}
    also_allowed: ClassVar[tuple[str, ...]] = ()

    def configure(self, model_url: str) -> dict[str, str]:
        # Under -p, whatever would ask for permission is refused. The mode is given as a flag: with one in the
        # settings, the interface may stop to offer another.
        permissions = {"allow": [f"Edit(/{self.scene.project}/**)", *self.also_allowed]}
        write_json(self.scene.home / ".claude/settings.json", {"permissions": permissions} | self.settings)
        first_answers = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]]},
            "projects": {str(self.scene.project): {"hasTrustDialogAccepted": True}},
        }
        write_json(self.scene.home / ".claude.json", first_answers)
        return {
            "ANTHROPIC_BASE_URL": model_url,
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_TMPDIR": self.scene.environment()["TMPDIR"],
        }

    def arguments(self) -> list[str]:
        return ["--permission-mode", "default", "-p", self.request]

    def terminal_arguments(self, in_plan_mode: bool) -> list[str]:
        return ["--permission-mode", "plan" if in_plan_mode else "default"]

    def run(self, command: str) -> Steps[str]:
        return (yield ToolCall("Bash", {"command": command})).news

    def wait(self, command: str, skill: Skill, cue_person: Callable[[], None]) -> Steps[str]:
        limit = int(skill.find(r"Claude Code: [^\n]*`timeout` (\d+)"))
        flag = skill.find(r"Claude Code: [^\n]*`(--timeout-ms \d+)`")
        cue_person()
        return (yield ToolCall("Bash", {"command": f"{command} {flag}", "timeout": limit})).news

    def write(self, file: Path, text: str) -> Steps[str]:
        return (yield ToolCall("Write", {"file_path": str(file), "content": text})).news

    def replace_line(self, file: Path, old: str, new: str) -> Steps[None]:
        yield ToolCall("Read", {"file_path": str(file)})
        yield ToolCall("Edit", {"file_path": str(file), "old_string": old, "new_string": new})

    def afterwards(self) -> Steps[None]:
        """The skill allows no command outside the loop."""
        found_in((yield from self.run("plancanvas stop")), "(requires approval)")


class SandboxedClaude(Claude):
    manner = "in its sandbox, with the exemption"
    setup_flags = ("--exempt-from-sandbox",)
    needs = ("bwrap", "socat")
    settings: ClassVar[Json] = {"sandbox": {"enabled": True, "failIfUnavailable": True}}
    also_allowed = ("Bash(plancanvas stop)",)

    def afterwards(self) -> Steps[None]:
        """The sandbox is on, and holds a command outside the loop."""
        found_in((yield from self.run("plancanvas stop")), '("sandboxed")')
