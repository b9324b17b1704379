"""How the reviews that are not in use stand. Only a save of its plan can change that, so it is kept until then."""

from contextlib import suppress
from typing import NamedTuple

from plancanvas.errors import Failure
from plancanvas.planfile import file_stamp, read_plan
from plancanvas.review.model import Review
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.standing import Standing, standing
from plancanvas.store.database import Database
from plancanvas.store.reviews import load_review


class _Entry(NamedTuple):
    # Without the approved text, which would be held for every review.
    review: Review
    standing: Standing
    # None where the plan on disk makes no difference.
    stamp: tuple[int, ...] | None

    @property
    def is_stale(self) -> bool:
        return self.stamp is not None and self.stamp != file_stamp(self.review.file)


class Overview:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._entries: dict[str, _Entry] = {}

    @property
    def is_stale(self) -> bool:
        return any(entry.is_stale for entry in self._entries.values())

    def of(self, key: str) -> tuple[Review, Standing]:
        if key not in self._entries or self._entries[key].is_stale:
            self._entries[key] = self._read(key)
        return self._entries[key][:2]

    def drop(self, key: str) -> None:
        self._entries.pop(key, None)

    def _read(self, key: str) -> _Entry:
        review = load_review(self._database, key)
        assert review
        stamp, on_disk = None, None
        if review.approval:
            stamp = file_stamp(review.file)
            with suppress(Failure):
                on_disk = Snapshot.of(read_plan(review.file))
        return _Entry(review._replace(approval=None), standing(review, on_disk), stamp)
