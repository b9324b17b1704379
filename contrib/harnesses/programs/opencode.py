"""OpenCode."""

from pathlib import Path

from contrib.harnesses.apis import anthropic
from contrib.harnesses.programs.base import DUMMY_KEY, Program, Release, write_json
from contrib.harnesses.turns import Prompt, Steps, ToolCall, found_in


class OpenCode(Program):
    release = Release("opencode", "opencode-ai", "1.19.5", "opencode-linux-*/bin/opencode")
    api = anthropic
    manner = "with its usual permissions"
    # Its skill tool would download this.
    needs = ("rg",)
    ready_sign = "Ask anything"

    def configure(self, model_url: str) -> dict[str, str]:
        options = {"baseURL": f"{model_url}/v1", "apiKey": DUMMY_KEY}
        provider = {"npm": "@ai-sdk/anthropic", "options": options, "models": {"usual": {}, "chosen": {}}}
        settings = {"model": "scripted/usual", "provider": {"scripted": provider}, "autoupdate": False}
        write_json(self.scene.home / ".config/opencode/opencode.json", settings)
        # It installs a package for plugins at its start, and would go on trying.
        return {"OPENCODE_DISABLE_MODELS_FETCH": "1", "npm_config_offline": "true"}

    def arguments(self) -> list[str]:
        return ["run", "--command", "plan-canvas", str(self.scene.plan)]

    def terminal_arguments(self, in_plan_mode: bool) -> list[str]:
        return ["--agent", "plan"] if in_plan_mode else []

    def load_skill(self, first: Prompt) -> Steps[str]:
        return (yield ToolCall("skill", {"name": "plan-canvas"})).news

    def temporary_folder(self, first: Prompt) -> Path:
        return Path(found_in(first.tools["bash"], r"Use `(\S+)` for temporary work"))

    def write(self, file: Path, text: str) -> Steps[str]:
        return (yield ToolCall("write", {"filePath": str(file), "content": text})).news

    def run(self, command: str) -> Steps[str]:
        return (yield ToolCall("bash", {"command": command, "description": "Review the plan"})).news

    def replace_line(self, file: Path, old: str, new: str) -> Steps[None]:
        yield ToolCall("read", {"filePath": str(file)})
        yield ToolCall("edit", {"filePath": str(file), "oldString": old, "newString": new})
