"""What `setup` installs so that Claude Code runs the waker while it is idle. OpenCode's plugin runs it itself."""

import shlex

from plancanvas.errors import Json
from plancanvas.harness.entries import Hooks, marked
from plancanvas.harness.gate_settings import if_in_play

_LONGEST_WAIT_SECONDS = 4 * 24 * 3600
_DISMISSAL_SECONDS = 10


def waker_hooks(harness: str, program: str) -> Hooks:
    if harness != "claude":
        return {}
    quoted = shlex.quote(program)
    call = f"{quoted} hook wake --harness {harness}"
    # With `exec`, the waker's exit code is the hook's, and the signal at Claude Code's exit reaches it.
    waiting = {
        "command": "exec " + marked(if_in_play(f"command -v {quoted} >/dev/null && exec {call}")),
        "timeout": _LONGEST_WAIT_SECONDS,
        "asyncRewake": True,
        # Without these, the model and the person are told that a stop hook has failed.
        "rewakeMessage": "plancanvas:",
        "rewakeSummary": "You acted in the plan canvas",
    }
    # Claude Code leaves a background hook running through later turns and `/clear`.
    dismissing = {"command": marked(if_in_play(f"{call} 2>/dev/null")), "timeout": _DISMISSAL_SECONDS}
    return {"Stop": _only(waiting), "UserPromptSubmit": _only(dismissing), "SessionEnd": _only(dismissing)}


def _only(handler: Json) -> list[Json]:
    return [{"hooks": [{"type": "command", **handler}]}]
