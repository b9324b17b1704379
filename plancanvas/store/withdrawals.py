"""A second record of each withdrawal, outside the database.

SQLite drops a damaged write-ahead log without a word, and a backup may be put in the database's place. Neither must
bring an approval back.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress

from plancanvas.errors import Failure
from plancanvas.host.files import write_atomically
from plancanvas.store.database import Database


def withdrawn_through(database_path: str, key: str) -> int:
    """Return the number of the newest approval that was withdrawn, or 0."""
    try:
        with open(_path(database_path, key), "rb") as file:
            return int(file.read())
    except FileNotFoundError:
        return 0
    except (OSError, ValueError):
        raise Failure(
            "database-damaged",
            f"{_path(database_path, key)} cannot be read, so it is not known whether an approval was withdrawn.",
            "Ask the person. If it was not, delete that file.",
        ) from None


def note_withdrawal(database_path: str, key: str, approval_number: int) -> None:
    path = _path(database_path, key)
    try:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        write_atomically(path, str(approval_number).encode())
    except OSError as error:
        raise Failure(
            "storage-failed",
            f"The verdict cannot be saved: {error.strerror}.",
            "Free some disk space.",
            reason=error.strerror,
        ) from None


def _path(database_path: str, key: str) -> str:
    return os.path.join(os.path.dirname(database_path), "files", key, "withdrawn")


def note_all_withdrawals(database: Database) -> None:
    """Write the notes that are missing: an earlier release kept none, and a review's folder may have been deleted."""
    for key, number in _newest_withdrawn_approvals(database).items():
        with suppress(Failure):
            if withdrawn_through(database.path, key) < number:
                note_withdrawal(database.path, key, number)


def _newest_withdrawn_approvals(database: Database) -> dict[str, int]:
    """Return, by key, the number of the newest approval that a request for changes followed in the same review."""
    newest_approvals: dict[tuple[str, int], int] = {}
    withdrawn: dict[str, int] = {}
    sql = "SELECT key, generation, number, body FROM messages WHERE kind = 'verdict' ORDER BY number"
    for key, generation, number, body in database.rows(sql):
        if json.loads(body)["verdict"] != "request-changes":
            newest_approvals[key, generation] = number
        elif (key, generation) in newest_approvals:
            withdrawn[key] = max(withdrawn.get(key, 0), newest_approvals[key, generation])
    return withdrawn
