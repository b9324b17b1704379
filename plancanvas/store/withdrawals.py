"""A second record of each withdrawal, outside the database.

SQLite drops a damaged write-ahead log without a word, and a backup may be put in the database's place. Neither must
bring an approval back.
"""

from __future__ import annotations

import os
from contextlib import suppress

from plancanvas.errors import Failure
from plancanvas.host.files import write_atomically
from plancanvas.store.database import Database

_NEWEST_WITHDRAWN = """
SELECT approval.key, max(approval.number) FROM messages AS approval
JOIN messages AS later USING (key, generation, kind)
WHERE kind = 'verdict' AND later.number > approval.number
AND json_extract(approval.body, '$.verdict') = 'approve' AND json_extract(later.body, '$.verdict') != 'approve'
GROUP BY approval.key"""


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
            "storage-failed",
            f"The verdict cannot be saved: {error.strerror}.",
            "Free some disk space.",
            reason=error.strerror,
        ) from None


def _path(database_path: str, key: str) -> str:
    return os.path.join(os.path.dirname(database_path), "files", key, "withdrawn")


def note_all_withdrawals(database: Database) -> None:
    """For those from before such notes were kept, and those whose notes went with a deleted folder."""
    for key, number in database.rows(_NEWEST_WITHDRAWN):
        with suppress(Failure):
            if withdrawn_through(database.path, key) < number:
                note_withdrawal(database.path, key, number)
