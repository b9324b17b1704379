"""What `setup` installs so that a harness runs the gate before and after each tool call."""

import shlex

from plancanvas.errors import Json
from plancanvas.harness.entries import Hooks, marked
from plancanvas.host.in_play import FOLDER

_SECONDS = 10
_EVENTS = {
    "claude": ("PreToolUse", "PostToolUse"),
    "codex": ("PreToolUse", "PostToolUse"),
    "cursor": ("preToolUse", "postToolUse"),
    "gemini": ("BeforeTool", "AfterTool"),
    "copilot": ("preToolUse", "postToolUse"),
}
# Every state folder that `Settings` might choose. Python runs only if one has a plan in play, and makes the choice.
_STATE_DIRS = (
    '"$PLANCANVAS_STATE_DIR" "$ECC_PLAN_CANVAS_STATE_DIR" "$CLAUDE_CONFIG_DIR/plan-canvas" ~/.claude/plan-canvas'
)


def gate_hooks(harness: str, program: str) -> Hooks:
    if harness not in _EVENTS:
        return {}
    events = zip(_EVENTS[harness], ("before-tool", "after-tool"), strict=True)
    return {event: [_entry(harness, gate_command(program, ours, harness))] for event, ours in events}


def gate_files(harness: str) -> dict[str, str]:
    """Return each file's path from the settings folder, and its name in `files/`."""
    return {"plugins/plancanvas-gate.js": "opencode-gate.js"} if harness == "opencode" else {}


def gate_command(program: str, event: str, harness: str) -> str:
    """Return the hook's line of shell. It always exits 0, since most harnesses take some failures for a refusal."""
    line = if_in_play(f"{shlex.quote(program)} hook {event} --harness {harness} 2>/dev/null")
    # The pid saves the hook a search among the processes. These two go by session, and their shell may lack $PPID.
    return marked(line) if harness in ("codex", "cursor") else f"PLANCANVAS_AGENT_PID=$PPID {marked(line)}"


def if_in_play(command: str) -> str:
    """Return a line of shell that runs the command only if a plan is in play, and then exits 0."""
    return (
        f'for _s in {_STATE_DIRS}; do case $_s in "~"/*) _s=$HOME/${{_s#*/}};; esac; '
        f'if [ -d "$_s/{FOLDER}" ]; then {command}; break; fi; done; true'
    )


def _entry(harness: str, command: str) -> Json:
    if harness == "copilot":
        # With the key `command`, Copilot would give the line to PowerShell on Windows, and refuse each call.
        return {"type": "command", "bash": command, "timeoutSec": _SECONDS}
    handler = {"type": "command", "command": command, "timeout": _SECONDS * (1000 if harness == "gemini" else 1)}
    return handler if harness == "cursor" else {"hooks": [handler]}
