"""The messages of one review."""

import json
from collections.abc import Iterable

from plancanvas.errors import Json
from plancanvas.review.messages import Message, State
from plancanvas.store.database import Database
from plancanvas.store.reading import UNDELIVERED
from plancanvas.store.reviews import timestamp

_COLUMNS = "number, generation, kind, body, revision, thread, state, resolved, uid, at"
_CURRENT = "generation = (SELECT generation FROM reviews WHERE key = ?1)"
_NEXT_CLOCK = "(SELECT coalesce(max(clock), 0) + 1 FROM messages WHERE key = ?1)"
_AMONG = "number IN (SELECT value FROM json_each(?2))"


class Conversation:
    def __init__(self, database: Database, key: str) -> None:
        self._database = database
        self._key = key

    def add(
        self,
        kind: str,
        body: Json,
        state: State,
        *,
        revision: int | None = None,
        thread: int | None = None,
        uid: str | None = None,
        at: str | None = None,
    ) -> int | None:
        """The new message's number, or None if one with this `uid` is stored already."""
        row = self._database.row(
            f"""INSERT INTO messages (key, generation, kind, body, revision, thread, state, uid, at, clock)
            SELECT key, generation, ?2, ?3, coalesce(?4, revision), ?5, ?6, ?7, ?8, {_NEXT_CLOCK}
            FROM reviews WHERE key = ?1 ON CONFLICT (key, uid) DO NOTHING RETURNING number""",
            *(self._key, kind, json.dumps(body), revision, thread, state.value, uid, at or timestamp()),
        )
        return row[0] if row else None

    def get(self, number: int) -> Message | None:
        return next(iter(self._select("number = ?2", number)), None)

    def everything(self) -> list[Message]:
        """Of this review and of the file's earlier ones."""
        return self._select("true")

    def current(self, changed_after: int = 0) -> list[Message]:
        return self._select(f"clock > ?2 AND +{_CURRENT}", changed_after)

    def of_kind(self, kind: str) -> list[Message]:
        return self._select(f"kind = ?2 AND {_CURRENT}", kind)

    def undelivered(self) -> list[Message]:
        return self._select(f"state IN {UNDELIVERED}")

    @property
    def clock(self) -> int:
        return int(self._database.rows(f"SELECT {_NEXT_CLOCK} - 1", self._key)[0][0])

    @property
    def latest_from_person(self) -> int:
        sql = "SELECT coalesce(max(number), 0) FROM messages WHERE key = ? AND state != 'sent'"
        return int(self._database.rows(sql, self._key)[0][0])

    def offer(self, numbers: Iterable[int]) -> None:
        self._update("state = 'offered'", f"state = 'queued' AND {_AMONG}", json.dumps(list(numbers)))

    def acknowledge(self, numbers: Iterable[int]) -> None:
        self._update("state = 'delivered'", f"state = 'offered' AND {_AMONG}", json.dumps(list(numbers)))

    def settle(self) -> None:
        self._update("state = 'settled'", "state = 'delivered'")

    def answer(self, thread: int | None) -> None:
        """A reply in the chat answers all that the agent has received; one in a thread, that thread."""
        self._update(
            "state = 'answered'", "state IN ('delivered', 'settled') AND (?2 IS NULL OR ?2 IN (number, thread))", thread
        )
        self.settle()

    def set_resolved(self, thread: int, resolved: bool) -> None:
        self._update("resolved = ?3", "number = ?2 AND resolved != ?3", thread, resolved)

    def bring_along_unread(self) -> None:
        """Into a new review, so that what the agent has yet to read or answer stays on the page."""
        self._update(
            "generation = (SELECT generation FROM reviews WHERE key = ?1)",
            "state IN ('queued', 'offered', 'delivered') AND kind IN ('chat', 'annotation')",
        )

    def lapse(self, approval: Message) -> None:
        self._update("body = ?3", "number = ?2", approval.number, json.dumps(approval.as_lapsed().body))

    def _update(self, change: str, where: str, *values: object) -> None:
        sql = f"UPDATE messages SET {change}, clock = {_NEXT_CLOCK} WHERE key = ?1 AND {where}"
        self._database.rows(sql, self._key, *values)

    def _select(self, where: str, *values: object) -> list[Message]:
        sql = f"SELECT {_COLUMNS} FROM messages WHERE key = ?1 AND {where} ORDER BY +number"
        return [
            Message(number, generation, kind, json.loads(body), revision, thread, State(state), bool(done), uid, at)
            for number, generation, kind, body, revision, thread, state, done, uid, at in self._database.rows(
                sql, self._key, *values
            )
        ]
