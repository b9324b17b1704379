"""A second record of each withdrawal, outside the database.

SQLite drops a damaged write-ahead log without a word, and a backup may be put in the database's place. Neither must
bring an approval back.
"""

from __future__ import annotations

import os

from plancanvas.errors import Failure
from plancanvas.files import write_atomically


def withdrawn_through(database_path: str, key: str) -> int:
    """The number of the newest approval that was withdrawn, or 0."""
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
            "storage-failed", f"The verdict cannot be saved: {error.strerror}.", "Free some disk space."
        ) from None


def _path(database_path: str, key: str) -> str:
    return os.path.join(os.path.dirname(database_path), "files", key, "withdrawn")
