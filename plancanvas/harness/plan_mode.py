"""`hook plan-mode`: has the person answer Claude Code's ExitPlanMode prompt in the canvas."""

import hashlib
import os
from pathlib import Path

from plancanvas.client import calls
from plancanvas.commands.applying import apply_edits
from plancanvas.commands.invocation import Invocation
from plancanvas.commands.opening import open_plan
from plancanvas.commands.reach import print_url
from plancanvas.commands.waiting import Wait
from plancanvas.errors import Json
from plancanvas.host.files import write_atomically
from plancanvas.host.lock import prepare_state_dir
from plancanvas.host.output import as_json, encoded, write_out
from plancanvas.host.settings import PLAN_MODE_FOLDER, path_key

_ACCEPT_EDITS = {"type": "setMode", "mode": "acceptEdits", "destination": "session"}
_ON_AN_EARLIER_PLAN = "The person wrote this on an earlier plan, and you have not seen it. Heed what still applies:"


def plan_mode(call: Invocation, hook_input: Json) -> Json | None:
    """Return {} for no decision, or None after printing the answer. Feedback is acknowledged only once printed."""
    # VS Code runs Claude's hooks for every tool, whatever their matcher says.
    if hook_input.get("tool_name", "ExitPlanMode") != "ExitPlanMode":
        return {}
    # Each session gets a copy, since the text under review is the tool's input and not what is on disk.
    call.use_file(call.settings.path(PLAN_MODE_FOLDER, path_key(str(hook_input.get("session_id"))), "plan.md"))
    event = hook_input.get("hook_event_name", "PermissionRequest")
    return _hand_over_comments(call) if event == "PostToolUse" else _review(call, hook_input, event)


def _review(call: Invocation, hook_input: Json, event: str) -> Json | None:
    content = hook_input["tool_input"]["plan"].encode()
    if not content.strip():
        return {}
    prepare_state_dir(call.settings)
    os.makedirs(os.path.dirname(call.file), 0o700, exist_ok=True)
    write_atomically(call.file, content)
    opened = open_plan(call, {"anew": True, "reopen": True, "project": hook_input.get("cwd")})
    _set_aside_leftovers(call, opened["revision"])
    print_url(opened)
    while True:
        wait = Wait(call)
        result = wait.result(lambda: None)
        items = [item for item in result.get("items", []) if not item.get("lapsedApproval")]
        if items or "items" not in result:
            break
        # The only news was an approval from before this call, so the page asks the person again.
        wait.acknowledge(result)
        wait.close()

    verdicts = [item for item in items if item["kind"] == "verdict"]
    if items and items[-1].get("verdict") == "approve":
        if items[-1]["sha256"] != hashlib.sha256(content).hexdigest():
            return {}
        if "edits" in items[-1] and apply_edits(call)["status"] == "conflicts":
            return {}
        # The copy is ours, and now has the person's edits. Claude Code takes the plan that it is given back.
        approved = hook_input["tool_input"] | {"plan": Path(call.file).read_bytes().decode()}
        write_out(as_json(_decision(event, "allow", approved, accepts_edits="acceptsEdits" in items[-1])))
        # An allow carries no message, so the comments stay queued for the PostToolUse hook.
        # So does an approval with conditions, which that hook then hands over.
        is_plain = "conditions" not in result
        wait.acknowledge({"items": [verdict for verdict in verdicts if is_plain and not verdict["text"]]})
        calls.ask_if_running(call.settings, "end", {"file": call.file})
    elif items and not result.get("sessionEnded"):
        advice = "Revise the plan and call ExitPlanMode again. To answer in the canvas: `{cli} reply {file} 'TEXT'`."
        opening = "The person has not approved this plan."
        if verdicts and verdicts[-1]["verdict"] == "approve-part":
            opening = f"{opening} They approved only these sections: {_names(verdicts[-1]['sections'])}."
            advice = (
                "To go ahead with those, call ExitPlanMode again with a plan that has only them, with their edits and "
                "conditions written in. To answer in the canvas: `{cli} reply {file} 'TEXT'`."
            )
        words = [
            opening,
            *_describe_items(items),
            *_describe_conditions(result),
            *_leftovers(call),
            call.filled(advice),
        ]
        write_out(as_json(_decision(event, "deny", "\n\n".join(words))))
        wait.acknowledge(result)
        _leftovers_file(call).unlink(missing_ok=True)
    else:
        return {}
    return None


def _set_aside_leftovers(call: Invocation, revision: int) -> None:
    """Keep for the next answer the feedback that was sent on earlier text while no hook waited."""
    wait = Wait(call, timeout_ms=0)
    queued = wait.result(lambda: None).get("items", [])
    earlier = [item for item in queued if item["revision"] < revision]
    words = _describe_items([item for item in earlier if not item.get("lapsedApproval")])
    if words:
        # The feedback is on disk before it leaves the queue.
        kept = _leftovers(call) or [_ON_AN_EARLIER_PLAN]
        write_atomically(str(_leftovers_file(call)), encoded("\n\n".join([*kept, *words])))
    if earlier:
        wait.acknowledge({"items": earlier})
    wait.close()


def _leftovers_file(call: Invocation) -> Path:
    return Path(call.file).with_name("leftovers.txt")


def _leftovers(call: Invocation) -> list[str]:
    file = _leftovers_file(call)
    return [file.read_text("utf-8")] if file.exists() else []


def _hand_over_comments(call: Invocation) -> Json | None:
    """Give the agent the comments that are still queued after ExitPlanMode, and end the review."""
    if not os.path.exists(call.file):
        return {}
    # If the person answered Claude's own prompt instead, a hook is still waiting, and this wait frees it.
    wait = Wait(call, timeout_ms=0)
    result = wait.result(lambda: None)
    items = [item for item in result.get("items", []) if item["text"] or item.get("verdict") != "approve"]
    if any(item.get("verdict") == "request-changes" or item.get("lapsedApproval") for item in items):
        opening = "The person has not approved this plan in the canvas, or withdrew that. Ask before you implement it:"
    elif "sections" in result:
        opening = f"In the canvas the person approved only {_names(result['sections'])}. Ask before you do the rest."
    elif "approval" in result and any("suggestion" in item for item in items) and _was_approved_with_edits(call):
        opening = "The person approved the plan with these edits and comments. The edits are in the approved plan:"
    else:
        opening = "The person wrote this on the plan. Act on it as you implement:"
    on_this_plan = [opening, *_describe_items(items)] if items else []
    conditions = _describe_conditions(result) if "items" in result else []
    text = "\n\n".join([*on_this_plan, *conditions, *_leftovers(call)])
    context = {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": text}}
    write_out(as_json(context if text else {}))
    wait.acknowledge(result)
    _leftovers_file(call).unlink(missing_ok=True)
    calls.ask_if_running(call.settings, "end", {"file": call.file})
    return None


def _was_approved_with_edits(call: Invocation) -> bool:
    verdicts = [item for item in calls.ask(call.settings, "history", {"file": call.file})["items"] if "verdict" in item]
    return "edits" in verdicts[-1]


def _decision(event: str, behaviour: str, content: object, accepts_edits: bool = False) -> Json:
    """Return the hook's answer. An allow must echo the tool's input as `content`, or Claude Code drops it."""
    if event == "PreToolUse":
        name = "updatedInput" if behaviour == "allow" else "permissionDecisionReason"
        fields = {"permissionDecision": behaviour, name: content}
    else:
        decision = {"behavior": behaviour, "updatedInput" if behaviour == "allow" else "message": content}
        fields = {"decision": decision | ({"updatedPermissions": [_ACCEPT_EDITS]} if accepts_edits else {})}
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def _describe_items(items: list[Json]) -> list[str]:
    """Return a paragraph for each item that says anything."""
    paragraphs = []
    for item in items:
        words = [*item.get("choices", ()), item["text"]]
        words += [f"Image: {image['path']}" for image in item.get("attachments", ())]
        if item.get("verdict") == "request-changes":
            words.insert(0, "They request changes.")
        anchor = item.get("anchor")
        if anchor:
            place = _describe_lines(anchor["lines"])
            words.insert(0, f'On {place}, "{anchor["snippet"]}" ({item.get("thread", item["id"])}):')
        paragraphs.append("\n".join(filter(None, words)))
    return list(filter(None, paragraphs))


def _describe_conditions(result: Json) -> list[str]:
    conditions = [f"- {condition}" for condition in result.get("conditions", ())]
    return ["\n".join(["Keep to the conditions of their approval:", *conditions])] if conditions else []


def _names(sections: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in sections)


def _describe_lines(lines: Json | None) -> str:
    if not lines:
        return "text that is gone"
    if lines["start"] == lines["end"]:
        return f"line {lines['start']}"
    return f"lines {lines['start']}-{lines['end']}"
