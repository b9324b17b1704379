"""What the pages are told, as JSON. `static/common/types.js` describes the same shapes."""

import os
import shlex
from collections.abc import Iterable
from functools import cache
from urllib.parse import quote

from plancanvas.daemon.placements import Pin, Placement
from plancanvas.daemon.room import Room
from plancanvas.daemon.service import Service
from plancanvas.errors import Json
from plancanvas.mermaid import mermaid_sources
from plancanvas.render.document import Block
from plancanvas.render.plan import source_blocks
from plancanvas.review.changes import inline_diff, list_changes
from plancanvas.review.messages import Message, shown_state
from plancanvas.review.presence import is_persons_turn

MAX_QUOTE_CHARS = 2_000
_SHOWN = ("anchor", "verdict", "sha256", "lapsed", "suggestion", "options", "multiple", "asked", "choices")
_mermaid_sources = cache(mermaid_sources)


def state(service: Service, room: Room) -> Json:
    summary, approval = room.summary, room.approval()
    review, presence = summary.review, room.presence(summary)
    name = os.path.basename(review.file)
    return {
        "name": name,
        "file": review.file,
        "quotedFile": shlex.quote(review.file),
        "project": os.path.basename(review.project),
        "format": room.plan.format,
        "generation": review.generation,
        "revision": review.revision,
        "endedBy": review.ended_by,
        "presence": presence,
        "pending": summary.pending,
        "agentGone": room.agent_gone,
        "yourTurn": is_persons_turn(presence, summary.unanswered, approval["status"] == "approved"),
        "approval": approval,
        "problem": room.plan.problem and {"code": room.plan.problem.code, "error": str(room.plan.problem)},
        "folderUrl": f"/plan/{room.key}/{service.secrets.reader(room.key)}/",
        "pageName": quote(name, safe=""),
        "assetsVersion": room.assets_version,
        "mermaid": _mermaid_sources(service.settings),
    }


def message(stored: Message) -> Json:
    body = stored.body
    shown = {name: body[name] for name in _SHOWN if name in body} | {
        "id": stored.id,
        "uid": stored.uid,
        "kind": stored.kind,
        "at": stored.at,
        "revision": stored.revision,
        "state": shown_state(stored),
        "fromAgent": stored.from_agent,
        "thread": stored.thread and f"fb-{stored.thread}",
        "resolved": stored.resolved,
        "text": body.get("note", body["text"]),
        "attachments": [file["name"] for file in body.get("attachments", ())],
    }
    if stored.from_agent:
        from plancanvas.render.chat import render_message

        shown["html"] = render_message(body["text"])
    return shown


async def marks(
    room: Room, revision: int, base: int, as_source: bool, roots: Iterable[Message], drafts: dict[str, Pin]
) -> Json:
    """Where the comments stand in `revision`, and what changed since `base`."""
    plan = room.plan
    pins = {root.id: Pin(root.revision, span) for root in roots if (span := root.span)}
    pins |= {uid: pin for uid, pin in drafts.items() if _exists(room, pin)}
    placed = await room.place(list(pins.values()), revision)
    placements = await plan.in_thread(lambda: {name: _placement(placed[pin]) for name, pin in pins.items()})
    changes: list[Json] = []
    old_blocks: list[Block] = []
    if base != revision:
        comparison = await plan.comparison(base, revision)
        changes = await plan.remembered(("changes", base, revision), lambda: list_changes(comparison))
        if as_source:
            old_blocks = await plan.remembered(("lines", base), lambda: source_blocks(comparison.old))
        else:
            old_blocks = (await plan.document(base)).blocks
    return {
        "type": "marks",
        "revision": revision,
        "base": base,
        "source": as_source,
        "placements": placements,
        "changes": changes,
        "oldBlocks": _needed_for(changes, old_blocks),
    }


def inbox(service: Service) -> Json:
    reviews = []
    for summary in service.reviews.summaries():
        review, session = summary.review, service.session(summary)
        is_approved = summary.approved is not None and (summary.approved == review.revision or bool(review.ended_by))
        reviews.append(
            session
            | {
                "title": review.title or os.path.basename(review.file),
                "name": os.path.basename(review.file),
                "project": os.path.basename(review.project),
                "approved": is_approved,
                "yourTurn": is_persons_turn(session["presence"], summary.unanswered, is_approved),
                "url": service.canvas_path(review.key),
            }
        )
    return {"type": "inbox", "reviews": reviews}


def _exists(room: Room, pin: Pin) -> bool:
    """A draft comes from the browser's storage, which may have outlived the review it was written in."""
    if not 1 <= pin.revision <= room.plan.revision:
        return False
    return 1 <= pin.span.start_line <= pin.span.end_line <= len(room.plan.source(pin.revision).lines)


def _placement(placement: Placement) -> Json:
    shown: Json = {"state": placement.state, "span": placement.span}
    if placement.state == "changed":
        shown["diff"] = inline_diff(placement.then[:MAX_QUOTE_CHARS], placement.now[:MAX_QUOTE_CHARS])
    return shown


def _needed_for(changes: list[Json], old_blocks: list[Block]) -> list[tuple[str, int]]:
    """The old blocks that hold removed text, or a diagram as it was."""
    lines = {"removed": set[int](), "other": set[int]()}
    for change in changes:
        if change["kind"] == "removed" or change["edits"]:
            lines["removed" if change["kind"] == "removed" else "other"].update(
                range(change["was"][0], change["was"][1] + 1)
            )
    return [
        (content.html, first)
        for first, last, content in old_blocks
        if not lines["removed"].isdisjoint(range(first, last + 1))
        or ("data-diagram=" in content.html and not lines["other"].isdisjoint(range(first, last + 1)))
    ]
