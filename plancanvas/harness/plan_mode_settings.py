"""What `setup --plan-mode` adds to each harness: hooks, and for Gemini CLI a policy."""

import os
import re
import secrets
import shlex
from pathlib import Path

from plancanvas.errors import Json
from plancanvas.harness.edits import MARK
from plancanvas.harness.entries import Hooks, hook_command, marked

WAIT_SECONDS = 4 * 24 * 3600
_SHORT_SECONDS = 30
# For each harness: the tool that leaves plan mode, the event that waits for the person, the event after the
# harness's own prompt, and those that start or end a turn or a session.
_EVENTS = {
    "claude": ("ExitPlanMode", "PermissionRequest", "PostToolUse", ("Stop", "SessionEnd")),
    "gemini": ("exit_plan_mode", "BeforeTool", "AfterTool", ("BeforeAgent", "AfterAgent", "SessionEnd")),
    "copilot": ("exit_plan_mode", "preToolUse", "postToolUse", ("userPromptSubmitted", "agentStop", "sessionEnd")),
    "codex": ("", "Stop", "UserPromptSubmit", ()),
}
# The argument that the hook adds to Gemini's `exit_plan_mode` once the person has approved.
GEMINI_PASS = "approved_in_canvas"


def plan_mode_hooks(harness: str, program: str) -> Hooks:
    if harness not in _EVENTS:
        return {}
    tool, asking, following, others = _EVENTS[harness]
    matcher = {"matcher": tool} if tool else {}
    hooks = {event: [_entry(harness, program, _SHORT_SECONDS)] for event in others}
    hooks[asking] = [matcher | _entry(harness, program, WAIT_SECONDS)]
    if harness == "codex":
        hooks[asking][0]["hooks"][0]["statusMessage"] = "plancanvas: answer any new plan in your browser"
    hooks[following] = [matcher | _entry(harness, program, _SHORT_SECONDS)]
    return hooks


def plan_mode_files(harness: str, folder: Path, in_project: bool, plugin: str) -> dict[Path, str]:
    """Return the text of each file that plan mode adds to the harness's folder. `plugin` is OpenCode's."""
    if harness == "opencode":
        return {folder / "plugins/plancanvas-plan-mode.js": plugin}
    # The model can read a project's files, so a pass there would be no secret.
    if harness != "gemini" or in_project:
        return {}
    policy = [
        f"# {MARK}. It skips the plan prompt only for a call that the hook has marked as approved.",
        "[[rule]]",
        'toolName = "exit_plan_mode"',
        'decision = "allow"',
        "priority = 100",
        'modes = ["plan"]',
        f"""argsPattern = '"{GEMINI_PASS}":"{gemini_pass() or secrets.token_hex(16)}"'""",
    ]
    return {_gemini_policy(): "\n".join(policy) + "\n"}


def gemini_pass() -> str:
    """Return the random value that our policy asks for, or '' if there is no policy."""
    policy = _gemini_policy()
    found = re.search(rf'"{GEMINI_PASS}":"(\w+)"', policy.read_text("utf-8")) if policy.exists() else None
    return found[1] if found else ""


def _gemini_policy() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini/policies/plancanvas.toml")


def _entry(harness: str, program: str, seconds: int) -> Json:
    # Gemini CLI and Copilot take a hook that cannot start for a refusal.
    command = marked(f"{shlex.quote(program)} hook plan-mode --harness {harness} 2>/dev/null || true")
    if harness == "claude":
        command = hook_command(program, "plan-mode", harness)
    if harness == "copilot":
        return {"type": "command", "command": command, "timeoutSec": seconds}
    timeout = seconds * 1000 if harness == "gemini" else seconds
    return {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}
