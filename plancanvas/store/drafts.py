"""What the person has typed and not sent. Only the person's own pages are given a draft: no command reads one."""

import os
from typing import NamedTuple

from plancanvas.store.database import Database


class DraftEdit(NamedTuple):
    name: str
    # The page's own name for this state of the draft.
    version: str
    # The versions that the page knew of when the person made this one.
    replaces: list[str]
    # JSON that only the page understands. None once the draft was sent or discarded.
    value: str | None


def save_drafts(database: Database, key: str, edits: list[DraftEdit]) -> None:
    """Store each edit, unless another browser has changed that draft meanwhile. The page then keeps both texts."""

    def write() -> None:
        stored = draft_versions(database, key)
        for edit in edits:
            if edit.name not in stored or stored[edit.name] in edit.replaces:
                database.put("drafts", {"key": key, "name": edit.name}, {"version": edit.version, "value": edit.value})

    database.atomically(write)


def draft_versions(database: Database, key: str) -> dict[str, str]:
    rows = database.rows("SELECT name, version FROM drafts WHERE key = ?", key)
    return {row["name"]: row["version"] for row in rows}


def draft_value(database: Database, key: str, name: str) -> str | None:
    row = database.row("SELECT value FROM drafts WHERE key = ? AND name = ?", key, name)
    return row["value"] if row else None


def note_forgotten(database: Database, key: str) -> None:
    database.put("forgotten", {"key": key}, {"token": os.urandom(8).hex()})


def forget_token(database: Database, key: str) -> str:
    """Return a token that changes each time a review with this key is forgotten, or '' if none has been."""
    row = database.row("SELECT token FROM forgotten WHERE key = ?", key)
    return row["token"] if row else ""
