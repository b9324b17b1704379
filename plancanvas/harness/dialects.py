"""What each harness sends a hook, and the shape that it wants back.

The input decides where it can, since Cursor, VS Code and Copilot also run the hooks in Claude's settings.
"""

from __future__ import annotations

from plancanvas.errors import Json
from plancanvas.host.system import real_path


def dialect_of(given: Json, named: str | None) -> str:
    if "conversation_id" in given or "workspace_roots" in given:
        return "cursor"
    if "sessionId" in given:
        return "copilot"
    if "prompt_response" in given:
        return "gemini"
    return named or "claude"


def working_folders(given: Json) -> list[str]:
    return [real_path(folder) for folder in given.get("workspace_roots") or [given.get("cwd") or "."]]


def may_block(given: Json) -> bool:
    """Not in a turn that a stop hook started, and not after the person interrupted one."""
    is_follow_up = given.get("stop_hook_active") or given.get("loop_count")
    return not is_follow_up and given.get("status", "completed") == "completed"


def block(dialect: str, reason: str) -> Json:
    if dialect == "cursor":
        return {"followup_message": reason}
    decision = {"decision": "deny" if dialect == "gemini" else "block", "reason": reason}
    # Copilot's CLI and VS Code read the same files, and each looks in its own place.
    return decision | ({"hookSpecificOutput": {"hookEventName": "Stop", **decision}} if dialect == "copilot" else {})


def opening_context(dialect: str, text: str) -> Json:
    if dialect == "cursor":
        return {"additional_context": text}
    nested = {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}
    return nested | ({"additionalContext": text} if dialect == "copilot" else {})
