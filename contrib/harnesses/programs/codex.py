"""Codex."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from contrib.harnesses.apis import openai
from contrib.harnesses.programs.base import DUMMY_KEY, Program, Release
from contrib.harnesses.skill import Skill
from contrib.harnesses.terminal import Terminal
from contrib.harnesses.turns import Prompt, Steps, ToolCall, found_in
from plancanvas.errors import Json

_CONFIG = """\
model = "scripted"
model_provider = "scripted"

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "OPENAI_API_KEY"

[projects."{project}"]
trust_level = "trusted"
"""
_STILL_RUNNING = r"Process running with session ID (\d+)"
_SHORTEST_YIELD_MS = 250
_SERVER_START_SECONDS = 30


class Codex(Program):
    release = Release("codex", "@openai/codex", "0.177.3", "@openai/codex-linux-*/vendor/*/bin/codex")
    api = openai
    manner = "in its sandbox, with the exemption"
    setup_flags: ClassVar[tuple[str, ...]] = ("--exempt-from-sandbox",)
    ready_sign = r"\? for shortcuts"

    @property
    def request(self) -> str:
        return f"$plan-canvas {self.scene.plan}"

    def configure(self, model_url: str) -> dict[str, str]:
        (self.scene.home / ".codex").mkdir()
        (self.scene.home / ".codex/config.toml").write_text(_CONFIG.format(url=model_url, project=self.scene.project))
        return {"OPENAI_API_KEY": DUMMY_KEY}

    def arguments(self) -> list[str]:
        # `exec` cannot ask the person to trust the hooks that `setup` wrote, and would skip them.
        return ["exec", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write", self.request]

    def terminal_arguments(self, in_plan_mode: bool) -> list[str]:
        return []

    def get_ready(self, terminal: Terminal, in_plan_mode: bool) -> None:
        terminal.wait_for(r"2\. Trust all and continue")
        terminal.press("Down", "Enter")
        terminal.wait_for(self.ready_sign)
        if in_plan_mode:
            terminal.submit("/plan")
            terminal.wait_for("Plan mode")

    def run(self, command: str) -> Steps[str]:
        return (yield ToolCall("exec_command", {"cmd": command, "yield_time_ms": 30_000})).news

    def wait(self, command: str, skill: Skill, cue_person: Callable[[], None]) -> Steps[str]:
        """The person is always slower than the command's yield."""
        shown = (yield ToolCall("exec_command", {"cmd": command, "yield_time_ms": _SHORTEST_YIELD_MS})).news
        tool = skill.find(r"Codex\b.*?an empty `(\w+)`")
        patience = int(skill.find(r"`yield_time_ms` (\d+)"))
        cue_person()
        while running := re.search(_STILL_RUNNING, shown):
            shown = (yield ToolCall(tool, {"session_id": int(running[1]), "yield_time_ms": patience})).news
        return shown

    def write(self, file: Path, text: str) -> Steps[str]:
        return (yield from self._patch(f"*** Add File: {file}\n+{text}"))

    def replace_line(self, file: Path, old: str, new: str) -> Steps[None]:
        yield from self._patch(f"*** Update File: {file}\n@@\n-{old}\n+{new}")

    def afterwards(self) -> Steps[None]:
        """The sandbox is on, and holds a command outside the loop."""
        found_in((yield from self.run("plancanvas stop")), '("sandboxed")')

    def _patch(self, change: str) -> Steps[str]:
        return (yield from self.run(f"apply_patch <<'EOF'\n*** Begin Patch\n{change}\n*** End Patch\nEOF"))


class CodexOverMcp(Codex):
    manner = "in its sandbox, over MCP"
    setup_flags = ()
    uses_mcp = True

    def follow_advice(self, advice: str) -> list[str]:
        server = found_in(advice, r"(\[mcp_servers.*)")
        with open(self.scene.home / ".codex/config.toml", "a") as config:
            config.write(f"\n{server}\n")
        return []

    def load_skill(self, first: Prompt) -> Steps[str]:
        """Codex offers a server's tools only once it has started, and a scripted model is quicker than that."""
        latest = first
        for _ in range(_SERVER_START_SECONDS):
            if "mcp__plancanvas" in latest.tools:
                break
            latest = yield ToolCall("exec_command", {"cmd": "sleep 1"})
        return (yield from super().load_skill(first))

    def mcp_call(self, tool: str, arguments: Json) -> ToolCall:
        return ToolCall(tool, arguments, namespace="mcp__plancanvas")
