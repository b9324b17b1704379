"""Imports ECC's `sessions.json`, once. That file is only ever read."""

import json
import os
from contextlib import suppress
from functools import partial

from plancanvas.errors import Failure, Json
from plancanvas.host.settings import MAX_SNIPPET_CHARS
from plancanvas.host.system import real_path
from plancanvas.plan.file import read_plan
from plancanvas.review.anchors import Anchor
from plancanvas.review.events import Imported, Saved
from plancanvas.review.fields import Fields
from plancanvas.review.messages import AGENT, OWNER, Author, Chat, Comment, Content, Reply, State, Verdict
from plancanvas.review.model import Phase
from plancanvas.review.snapshot import Snapshot
from plancanvas.store.database import Database
from plancanvas.store.imports import not_yet_imported
from plancanvas.store.ledger import Ledger
from plancanvas.store.reviews import find_key, load_review


def import_sessions(database: Database, paths: list[str]) -> str:
    """Import each file that is new. Return a warning for those that fail, which are tried again at the next start."""
    warnings = []
    for name, path in not_yet_imported(database, paths).items():
        try:
            database.atomically(partial(_import_file, database, name, path))
        except (OSError, ValueError, Failure) as error:
            warnings.append(f"ECC's reviews in {path} were not imported: {error}")
    return " ".join(warnings)


def preview(database_path: str, paths: list[str]) -> Database:
    """Return a database in memory with the reviews that the daemon's next start will import."""
    scratch = Database.in_memory(database_path)
    import_sessions(scratch, paths)
    return scratch


def _import_file(database: Database, name: str, path: str) -> None:
    database.rows("INSERT INTO imports VALUES (?)", name)
    with open(path, "rb") as file:
        sessions = Fields(json.load(file), "The file").required("sessions", dict)
    for key, session in sessions.items():
        _import_session(database, Fields(session, f"Session {key}"))


def _import_session(database: Database, session: Fields) -> None:
    file = real_path(session.required("file", str))
    undelivered = session.each("pendingFeedback", dict)
    has_ended = session.text("status") == "ended"
    if has_ended and not undelivered:
        return
    key, phase = find_key(database, file), None
    review = load_review(database, key) if key else None
    if review:
        ledger = Ledger(database, review)
    else:
        ledger = Ledger.start(database, file, os.path.dirname(file).removesuffix("/.claude/plans"))
        # Feedback on a plan that is gone is still worth delivering.
        with suppress(Failure):
            ledger.record(Saved(Snapshot.of(read_plan(file))))
        if has_ended:
            phase = Phase.ENDED_BY_PERSON if session.text("endedBy") == "user" else Phase.ENDED_BY_AGENT
    earlier = [_as_earlier_message(entry) for entry in _earlier_chat(session.each("chat", dict), undelivered)]
    queued = [(OWNER, _as_content(item), State.QUEUED, _text(item, "at")) for item in undelivered]
    ledger.record(Imported((*earlier, *queued), phase))


def _earlier_chat(chat: list[Json], undelivered: list[Json]) -> list[Json]:
    """Return the chat without ECC's echoes of the undelivered items, which would otherwise be imported twice."""
    earlier = list(chat)
    for item in undelivered:
        echoes = (
            index
            for index in reversed(range(len(earlier)))
            if earlier[index].get("role") == "user"
            and earlier[index].get("kind") == item.get("kind")
            and _text(item, "text") in _text(earlier[index], "text")
        )
        last_echo = next(echoes, None)
        if last_echo is not None:
            del earlier[last_echo]
    return earlier


def _as_earlier_message(entry: Json) -> tuple[Author, Content, State, str]:
    text, at = _text(entry, "text"), _text(entry, "at")
    if entry.get("role") == "agent":
        return AGENT, Reply(text=text), State.SENT, at
    return OWNER, Chat(text=text), State.SETTLED, at


def _as_content(item: Json) -> Content:
    text, given = _text(item, "text"), item.get("anchor")
    if item.get("kind") == "verdict":
        # An approval comes without a hash, so it lapses at delivery.
        return Verdict(text=text, approves=item.get("verdict") == "approve")
    if item.get("kind") == "annotation" and isinstance(given, dict):
        selection = _text(given["textRange"], "text") if isinstance(given.get("textRange"), dict) else None
        snippet = _text(given, "snippet")[:MAX_SNIPPET_CHARS]
        anchor = Anchor(_text(given, "selector"), _text(given, "tag"), snippet, selection=selection)
        return Comment(text=text, anchor=anchor)
    return Chat(text=text)


def _text(entry: Json, name: str) -> str:
    return str(entry.get(name) or "")
