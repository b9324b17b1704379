"""Copilot CLI, with a model provider of one's own, for which it needs no GitHub account."""

import re
from collections.abc import Callable
from pathlib import Path

from contrib.harnesses.apis import anthropic
from contrib.harnesses.programs.base import DUMMY_KEY, Program, Release, write_json
from contrib.harnesses.skill import Skill
from contrib.harnesses.turns import Prompt, Steps, ToolCall

_PERMISSIONS = ["--allow-tool=write", "--allow-tool=shell(plancanvas:*)", "--allow-tool=shell(echo:*)"]
_STILL_RUNNING = r"shellId: (\w+) is still running"


class Copilot(Program):
    release = Release("copilot", "@github/copilot", "1.0.102", "@github/copilot-linux-*/copilot")
    api = anthropic
    manner = "with edits allowed"
    ready_sign = r"/ commands|\? help"

    def configure(self, model_url: str) -> dict[str, str]:
        write_json(self.scene.home / ".copilot/config.json", {"trustedFolders": [str(self.scene.project)]})
        return {
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": model_url,
            "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
            # The model's name decides which editing tools Copilot offers.
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
        }

    def arguments(self) -> list[str]:
        return [*_PERMISSIONS, "-p", self.request]

    def terminal_arguments(self, in_plan_mode: bool) -> list[str]:
        return [*_PERMISSIONS, "--mode", "plan" if in_plan_mode else "interactive"]

    def load_skill(self, first: Prompt) -> Steps[str]:
        return (yield ToolCall("skill", {"skill": "plan-canvas"})).everything

    def temporary_folder(self, first: Prompt) -> Path:
        return Path(self.environment["TMPDIR"])

    def run(self, command: str) -> Steps[str]:
        return (yield ToolCall("bash", {"command": command, "description": "Review the plan"})).news

    def wait(self, command: str, skill: Skill, cue_person: Callable[[], None]) -> Steps[str]:
        tool = skill.find(r"Codex, Copilot\b.*?or with `(\w+)`")
        cue_person()
        shown = yield from self.run(command)
        while running := re.search(_STILL_RUNNING, shown):
            shown = (yield ToolCall(tool, {"shellId": running[1], "delay": 30})).news
        return shown

    def write(self, file: Path, text: str) -> Steps[str]:
        if file.exists():
            # Copilot's `create` tool refuses a file that exists.
            edit = {"path": str(file), "old_str": file.read_text("utf-8"), "new_str": text}
            return (yield ToolCall("edit", edit)).news
        return (yield ToolCall("create", {"path": str(file), "file_text": text})).news

    def replace_line(self, file: Path, old: str, new: str) -> Steps[None]:
        yield ToolCall("edit", {"path": str(file), "old_str": old, "new_str": new})
