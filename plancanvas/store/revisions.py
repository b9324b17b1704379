"""Each revision is stored whole, or as a delta from the nearest whole one."""

from __future__ import annotations

import zlib

from plancanvas.errors import Failure
from plancanvas.fast_namedtuple import NamedTuple
from plancanvas.review.snapshot import Snapshot
from plancanvas.store.database import Database
from plancanvas.store.deltas import apply_delta, make_delta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

# Past this share of the whole revision's size, a delta no longer pays.
MAX_DELTA_SHARE = 1 / 3
# It is done on the daemon's loop.
_QUICKEST = 1


class Revision(NamedTuple):
    number: int
    sha256: str
    at: str


def load_snapshot(database: Database, key: str, number: int) -> Snapshot:
    row = database.row("SELECT base, data, sha256 FROM revisions WHERE key = ? AND number = ?", key, number)
    if row is None:
        raise Failure("bad-request", f"This plan has no revision {number}.", "Reload the page.")
    base, data, sha256 = row
    try:
        content = apply_delta(load_snapshot(database, key, base).content, data) if base else zlib.decompress(data)
    except (zlib.error, ValueError) as error:
        raise database.damage(f"revision {number} does not unpack ({error})") from None
    snapshot = Snapshot.of(content)
    if snapshot.sha256 != sha256:
        raise database.damage(f"revision {number} does not match its hash")
    return snapshot


def add_revision(database: Database, key: str, number: int, snapshot: Snapshot, at: str) -> None:
    sql = (
        "SELECT number, length(data) AS size FROM revisions WHERE key = ? AND base IS NULL ORDER BY number DESC LIMIT 1"
    )
    base, data = None, b""
    if whole := database.row(sql, key):
        base = whole["number"]
        data = make_delta(load_snapshot(database, key, base).content, snapshot.content)
    if not whole or len(data) > whole["size"] * MAX_DELTA_SHARE:
        base, data = None, zlib.compress(snapshot.content, _QUICKEST)
    columns = {"sha256": snapshot.sha256, "base": base, "data": data, "at": at}
    database.put("revisions", {"key": key, "number": number}, columns)


def list_revisions(database: Database, key: str, numbers: Collection[int] | None = None) -> list[Revision]:
    """All of them, or those with these numbers."""
    sql = "SELECT number, sha256, at FROM revisions WHERE key = ? AND number"
    if numbers is None:
        rows = database.rows(f"{sql} > 0 ORDER BY number", key)
    else:
        rows = database.rows(f"{sql} IN (SELECT value FROM json_each(?)) ORDER BY number", key, str(list(numbers)))
    return [Revision(*row) for row in rows]


def newest_number(database: Database, key: str) -> int:
    row = database.row("SELECT number FROM revisions WHERE key = ? ORDER BY number DESC LIMIT 1", key)
    return int(row["number"]) if row else 0


def sha256_of(database: Database, key: str, number: int) -> str | None:
    row = database.row("SELECT sha256 FROM revisions WHERE key = ? AND number = ?", key, number)
    return row["sha256"] if row else None


def newest_with(database: Database, key: str, sha256: str) -> int | None:
    sql = "SELECT number FROM revisions WHERE key = ? AND number > 0 AND sha256 = ? ORDER BY number DESC LIMIT 1"
    row = database.row(sql, key, sha256)
    return row["number"] if row else None
