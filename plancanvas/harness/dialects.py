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


def refuse_tool(harness: str, reason: str) -> Json:
    """Return the answer that refuses a tool call. None allows one, which would skip the harness's prompt."""
    if harness == "cursor":
        return {"permission": "deny", "user_message": reason, "agent_message": reason}
    if harness == "gemini":
        return {"decision": "deny", "reason": reason}
    refusal = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    nested = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **refusal}}
    return nested | (refusal if harness == "copilot" else {})


def shows_context(harness: str, is_before: bool) -> bool:
    """Return whether the model would be shown a text that the hook adds to a tool call."""
    return not is_before or harness in ("claude", "codex", "copilot")


def tool_context(harness: str, is_before: bool, text: str) -> Json:
    """Return the answer that adds the text to a tool's result, and decides nothing."""
    if harness == "cursor":
        return {"additional_context": text}
    event = "PreToolUse" if is_before else "AfterTool" if harness == "gemini" else "PostToolUse"
    nested = {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}
    return nested | ({"additionalContext": text} if harness == "copilot" else {})


def opening_context(dialect: str, text: str) -> Json:
    """Return the answer that adds the text to the context of a new session."""
    if dialect == "cursor":
        return {"additional_context": text}
    nested = {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}
    return nested | ({"additionalContext": text} if dialect == "copilot" else {})
