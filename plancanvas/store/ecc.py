"""Imports ECC's `sessions.json`, once. That file is only ever read."""

import json
import os
from contextlib import suppress
from functools import partial

from plancanvas.errors import Failure, Json
from plancanvas.planfile import read_plan
from plancanvas.review.fields import Fields
from plancanvas.review.messages import State
from plancanvas.settings import MAX_SNIPPET_CHARS, path_key
from plancanvas.store.conversation import Conversation
from plancanvas.store.database import Database
from plancanvas.store.reviews import Reviews
from plancanvas.system import real_path


def import_sessions(database: Database, paths: list[str]) -> str:
    """Returns a warning if a file is there but cannot be imported. It is then tried at the next start."""
    warnings = []
    for name, path in not_yet_imported(database, paths).items():
        try:
            database.atomically(partial(_take_all, database, name, path))
        except (OSError, ValueError, Failure) as error:
            warnings.append(f"ECC's reviews in {path} were not imported: {error}")
    return " ".join(warnings)


def preview(database: Database | None, paths: list[str]) -> Database:
    """What the daemon's next start will add to `database`."""
    scratch = Database.in_memory()
    import_sessions(scratch, list(not_yet_imported(database, paths).values()))
    return scratch


def not_yet_imported(database: Database | None, paths: list[str]) -> dict[str, str]:
    """By the name that the store knows it by. That of the state folder's own file outlasts a move of the folder."""
    done = {row["name"] for row in database.rows("SELECT name FROM imports")} if database else set()
    named = {f"ecc {path}" if index else "ecc": path for index, path in enumerate(paths)}
    return {name: path for name, path in named.items() if name not in done and os.path.exists(path)}


def _take_all(database: Database, name: str, path: str) -> None:
    database.rows("INSERT INTO imports VALUES (?)", name)
    with open(path, "rb") as file:
        sessions = Fields(json.load(file), "The file").required("sessions", dict)
    for key, session in sessions.items():
        _take(database, Fields(session, f"Session {key}"))


def _take(database: Database, session: Fields) -> None:
    file = real_path(session.required("file", str))
    key, reviews = path_key(file), Reviews(database)
    undelivered = session.each("pendingFeedback", dict)
    has_ended = session.text("status") == "ended"
    if has_ended and not undelivered:
        return
    if reviews.get(key) is None:
        reviews.add(key, file, os.path.dirname(file).removesuffix("/.claude/plans"))
        with suppress(Failure):  # feedback on a plan that is gone is still worth delivering
            reviews.add_revision(key, 1, read_plan(file))
        if has_ended:
            reviews.update(key, ended_by="user" if session.text("endedBy") == "user" else "agent")
    conversation = Conversation(database, key)
    for entry in _earlier_chat(session.each("chat", dict), undelivered):
        state = State.FROM_AGENT if entry.get("role") == "agent" else State.SETTLED
        conversation.add("chat", {"text": _text(entry, "text")}, state, at=_text(entry, "at"))
    for item in undelivered:
        conversation.add(*_as_message(item), State.QUEUED, at=_text(item, "at"))


def _earlier_chat(chat: list[Json], undelivered: list[Json]) -> list[Json]:
    """ECC also echoes each undelivered item into the chat, where it would then stand twice."""
    earlier = list(chat)
    for item in undelivered:
        echoes = (
            index
            for index in reversed(range(len(earlier)))
            if earlier[index].get("role") == "user"
            and earlier[index].get("kind") == item.get("kind")
            and _text(item, "text") in _text(earlier[index], "text")
        )
        if (index := next(echoes, None)) is not None:
            del earlier[index]
    return earlier


def _as_message(item: Json) -> tuple[str, Json]:
    body: Json = {"text": _text(item, "text")}
    if item.get("kind") == "verdict":
        # An approval comes without a hash, so it lapses at delivery.
        return "verdict", body | {"verdict": "approve" if item.get("verdict") == "approve" else "request-changes"}
    if item.get("kind") == "annotation" and isinstance(given := item.get("anchor"), dict):
        anchor: Json = {name: _text(given, name) for name in ("selector", "tag")}
        anchor |= {"snippet": _text(given, "snippet")[:MAX_SNIPPET_CHARS], "headings": []}
        if isinstance(given.get("textRange"), dict):
            anchor["textRange"] = {"text": _text(given["textRange"], "text")}
        return "annotation", body | {"anchor": anchor}
    return "chat", body


def _text(entry: Json, name: str) -> str:
    return str(entry.get(name) or "")
