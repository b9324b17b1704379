"""Reviews and their revisions."""

import hashlib
import json
import time
import zlib
from dataclasses import dataclass

from plancanvas.errors import Json
from plancanvas.store.database import Database
from plancanvas.store.deltas import make_delta
from plancanvas.store.reading import UNDELIVERED, revision_content


@dataclass(frozen=True)
class Review:
    key: str
    file: str
    project: str
    title: str
    generation: int
    revision: int
    seen_revision: int | None
    ended_by: str | None
    ended_revision: int | None
    waiter_id: str | None
    waiter_since: int
    agent_pid: int | None
    agent_started: float | None
    reminded_at: int | None
    updated_at: str


@dataclass(frozen=True)
class Summary:
    review: Review
    pending: int
    unanswered: int
    # The revision that the last verdict approved.
    approved: int | None


def timestamp() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Reviews:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str) -> Review | None:
        row = self._database.row("SELECT * FROM reviews WHERE key = ?", key)
        return Review(*row) if row else None

    def summaries(self, key: str | None = None) -> list[Summary]:
        rows = self._database.rows(
            f"""SELECT *,
                (SELECT count(*) FROM messages WHERE key = reviews.key AND state IN {UNDELIVERED}),
                (SELECT count(*) FROM messages WHERE key = reviews.key AND state = 'delivered'),
                (SELECT iif(json_extract(body, '$.verdict') = 'approve' AND json_type(body, '$.lapsed') IS NULL,
                            revision, NULL)
                 FROM messages WHERE key = reviews.key AND generation = reviews.generation AND kind = 'verdict'
                 ORDER BY number DESC LIMIT 1)
            FROM reviews {"WHERE key = ?" if key else "ORDER BY updated_at DESC"}""",
            *([key] if key else []),
        )
        return [Summary(Review(*row[:-3]), *row[-3:]) for row in rows]

    def add(self, key: str, file: str, project: str) -> None:
        self._database.rows(
            "INSERT INTO reviews (key, file, project, updated_at) VALUES (?, ?, ?, ?)", key, file, project, timestamp()
        )

    def update(self, key: str, **columns: object) -> None:
        """Writes only if something differs, since each write waits for the disk."""
        names, values = ", ".join(columns), list(columns.values())
        slots = ", ".join("?" * len(values))
        self._database.rows(
            f"UPDATE reviews SET ({names}) = ({slots}) WHERE key = ? AND ({names}) IS NOT ({slots})",
            *values,
            key,
            *values,
        )

    def delete(self, key: str) -> None:
        self._database.rows("DELETE FROM reviews WHERE key = ?", key)
        # The log would keep copies of the deleted text.
        self._database.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def add_revision(self, key: str, number: int, content: bytes) -> None:
        whole = self._database.row(
            "SELECT number, length(data) FROM revisions WHERE key = ? AND base IS NULL ORDER BY number DESC LIMIT 1",
            key,
        )
        base, data = None, b""
        if whole:
            base, data = whole[0], make_delta(self.content(key, whole[0]), content)
        if not whole or len(data) > whole[1] / 3:
            base, data = None, zlib.compress(content)

        def store() -> None:
            sha256, now = hashlib.sha256(content).hexdigest(), timestamp()
            self._database.rows("INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?)", key, number, sha256, base, data, now)
            self.update(key, revision=number, updated_at=now)

        self._database.atomically(store)

    def content(self, key: str, number: int) -> bytes:
        return revision_content(self._database, key, number)

    def sha256(self, key: str, number: int) -> str | None:
        row = self._database.row("SELECT sha256 FROM revisions WHERE key = ? AND number = ?", key, number)
        return row[0] if row else None

    def revisions(self, key: str, after: int = 0) -> list[Json]:
        sql = "SELECT number, sha256, at FROM revisions WHERE key = ? AND number > ? ORDER BY number"
        return [dict(row) for row in self._database.rows(sql, key, after)]

    def first_answer(self, key: str, request_id: str) -> Json | None:
        row = self._database.row("SELECT answer FROM requests WHERE key = ? AND id = ?", key, request_id)
        return json.loads(row[0]) if row else None

    def keep_answer(self, key: str, request_id: str, answer: Json) -> None:
        self._database.rows("INSERT INTO requests VALUES (?, ?, ?)", key, request_id, json.dumps(answer))
