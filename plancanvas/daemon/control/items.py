"""Messages as the agent reads them. docs/protocol.md describes each field."""

from dataclasses import asdict

from plancanvas.daemon.live.placed import Placed
from plancanvas.errors import Json
from plancanvas.review.messages import Answer, Comment, Content, Question, Reopening, Verdict

_LAPSED = (
    "The person approved revision {revision}, but that approval no longer holds: the plan changed, "
    "or they withdrew it. Do not implement on the strength of it."
)


def item_json(placed: Placed) -> Json:
    message, content = placed.message, placed.message.content
    item: Json = {"id": message.id, "kind": content.kind, "at": message.at, "revision": message.revision}
    if isinstance(content, Verdict) and content.lapsed:
        note = f"\n\nThey had written: {content.text}" if content.text else ""
        return item | {"kind": "chat", "text": _LAPSED.format(revision=message.revision) + note, "lapsedApproval": True}
    item |= {"text": content.words, **_fields_of_kind(content)}
    if placed.anchor:
        item["anchor"] = anchor_json(placed)
        if placed.placement and placed.placement.state == "changed":
            item["anchor"]["changed"] = True
    if message.thread_id:
        item["thread"] = message.thread_id
    if content.attachments:
        item["attachments"] = [{"path": image.path, "type": image.type} for image in content.attachments]
    return item


def recorded_item_json(placed: Placed) -> Json:
    """As `history`, `threads` and `export` show it."""
    message = placed.message
    origin = {"from": "agent"} if message.from_agent else {"from": "person", "state": message.shown_state}
    return item_json(placed) | origin


def anchor_json(placed: Placed) -> Json:
    anchor, placement = placed.anchor, placed.placement
    assert anchor
    fields: Json = {**anchor.to_json(), "file": placed.file, "lines": None}
    if placement and placement.span and placement.part:
        span, (start, end) = placement.span, placement.part.own_lines(placement.span)
        fields["lines"] = {"start": start, "end": end}
        if anchor.selection is not None and span.start_line > placement.part.offset:
            fields["columns"] = {"start": span.start_column + 1, "end": span.end_column}
    return fields


def _fields_of_kind(content: Content) -> Json:
    match content:
        case Comment(suggestion=suggestion) if suggestion:
            return {"suggestion": asdict(suggestion)}
        case Reopening():
            return {"reopened": True}
        case Verdict():
            more: Json = {"sha256": content.sha256, "edits": content.edits, "unanswered": content.unanswered}
            more |= {"acceptsEdits": content.accepts_edits}
            return {"verdict": content.name} | {name: value for name, value in more.items() if value}
        case Answer():
            return {"question": content.question, "choices": content.choices}
        case Question():
            return {"options": content.options, "multiple": content.multiple} | (
                {"recommended": content.recommended} if content.recommended else {}
            )
    return {}
