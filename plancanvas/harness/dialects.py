"""Reads what each harness sends a hook, and answers in the shape that the harness wants.

The input decides the dialect where it can, since Cursor, VS Code and Copilot also run the hooks in Claude's
settings.
"""

from __future__ import annotations

from plancanvas.errors import Json
from plancanvas.host.system import real_path


def dialect_of(hook_input: Json, named: str | None) -> str:
    if "conversation_id" in hook_input or "workspace_roots" in hook_input:
        return "cursor"
    if "sessionId" in hook_input:
        return "copilot"
    if "prompt_response" in hook_input:
        return "gemini"
    return named or "claude"


def working_folders(hook_input: Json) -> list[str]:
    return [real_path(folder) for folder in hook_input.get("workspace_roots") or [hook_input.get("cwd") or "."]]


def may_block(hook_input: Json) -> bool:
    """Return False in a turn that a stop hook started, and in one that the person interrupted."""
    is_follow_up = hook_input.get("stop_hook_active") or hook_input.get("loop_count")
    return not is_follow_up and hook_input.get("status", "completed") == "completed"


def block(dialect: str, reason: str) -> Json:
    """Return the answer that keeps the agent's turn from ending."""
    if dialect == "cursor":
        return {"followup_message": reason}
    decision = {"decision": "deny" if dialect == "gemini" else "block", "reason": reason}
    # Copilot's CLI and VS Code read the same files, and each looks in its own place.
    return decision | ({"hookSpecificOutput": {"hookEventName": "Stop", **decision}} if dialect == "copilot" else {})


def opening_context(dialect: str, text: str) -> Json:
    """Return the answer that adds the text to the context of a new session."""
    if dialect == "cursor":
        return {"additional_context": text}
    nested = {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}
    return nested | ({"additionalContext": text} if dialect == "copilot" else {})
