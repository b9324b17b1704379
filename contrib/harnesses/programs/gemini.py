"""Gemini CLI."""

from pathlib import Path
from typing import ClassVar

from contrib.harnesses.apis import google
from contrib.harnesses.programs.base import DUMMY_KEY, Program, Release, write_json
from contrib.harnesses.turns import Derailed, Prompt, Steps, ToolCall, found_in
from plancanvas.errors import Json


class Gemini(Program):
    release = Release("gemini", "@google/gemini-cli", "0.72.0", "@google/gemini-cli/bundle/gemini.js")
    api = google
    manner = "with edits allowed, and GEMINI_CLI_HOME"
    needs: ClassVar[tuple[str, ...]] = ("node",)
    ready_sign = "Type your message"
    security: ClassVar[Json] = {}

    def configure(self, model_url: str) -> dict[str, str]:
        home = self.scene.root / "gemini-home"
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}} | self.security,
            "privacy": {"usageStatisticsEnabled": False},
            "tools": {"allowed": ["activate_skill", "run_shell_command(plancanvas)", "run_shell_command(echo)"]},
        }
        write_json(home / ".gemini/settings.json", settings)
        return {"GEMINI_CLI_HOME": str(home), "GOOGLE_GEMINI_BASE_URL": model_url, "GEMINI_API_KEY": DUMMY_KEY}

    def arguments(self) -> list[str]:
        return [*self.terminal_arguments(in_plan_mode=False), "-p", self.request]

    def terminal_arguments(self, in_plan_mode: bool) -> list[str]:
        return ["--model", "gemini-2.5-pro", "--approval-mode", "plan" if in_plan_mode else "auto_edit"]

    def load_skill(self, first: Prompt) -> Steps[str]:
        return (yield ToolCall("activate_skill", {"name": "plan-canvas"})).news

    def temporary_folder(self, first: Prompt) -> Path:
        return Path(found_in(first.everything, r"temporary directory is: (\S+)"))

    def write(self, file: Path, text: str) -> Steps[str]:
        return (yield ToolCall("write_file", {"file_path": str(file), "content": text})).news

    def run(self, command: str) -> Steps[str]:
        return (yield ToolCall("run_shell_command", {"command": command})).news

    def replace_line(self, file: Path, old: str, new: str) -> Steps[None]:
        edit = {"file_path": str(file), "instruction": "Revise the plan", "old_string": old, "new_string": new}
        yield ToolCall("replace", edit)


class GeminiOverMcp(Gemini):
    manner = "over MCP, with its tool sandbox"
    needs = ("node", "bwrap")
    security: ClassVar[Json] = {"toolSandboxing": True}
    uses_mcp = True

    def configure(self, model_url: str) -> dict[str, str]:
        # The sandbox makes these two.
        (self.scene.project / ".git/info/exclude").write_text("/.gitignore\n/.geminiignore\n")
        return super().configure(model_url)

    def follow_advice(self, advice: str) -> list[str]:
        # Trusted, since nobody is there to allow each call.
        command, subcommand, *rest = found_in(advice, r"`gemini (mcp add .*?)`").split()
        return [command, subcommand, "--trust", *rest]

    def mcp_call(self, tool: str, arguments: Json) -> ToolCall:
        return ToolCall(f"mcp_plancanvas_{tool}", arguments)

    def afterwards(self) -> Steps[None]:
        yield from ()
        if not (self.scene.project / ".geminiignore").exists():
            raise Derailed("The tool sandbox was not on.")
