"""How the reviews that are not in use stand. Only a save can change that, so it is kept until then."""

import os
from contextlib import suppress
from typing import NamedTuple

from plancanvas.errors import Failure
from plancanvas.planfile import file_stamp
from plancanvas.review.model import Review
from plancanvas.review.standing import Standing, standing
from plancanvas.store.database import Database
from plancanvas.store.on_disk import read_snapshot
from plancanvas.store.reviews import load_review


class _Entry(NamedTuple):
    # Without the approved text, which would be held for every review.
    review: Review
    standing: Standing
    # Of each file that makes a difference.
    stamps: dict[str, tuple[int, ...]]

    @property
    def is_stale(self) -> bool:
        return any(stamp != file_stamp(path) for path, stamp in self.stamps.items())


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
        stamps, on_disk = {}, None
        if review.approval:
            paths = [os.path.join(os.path.dirname(review.file), path) for path, _ in review.approval.snapshot.assets]
            stamps = {path: file_stamp(path) for path in (review.file, *paths)}
            with suppress(Failure):
                on_disk = read_snapshot(review.file, review)
        return _Entry(review._replace(approval=None), standing(review, on_disk), stamps)
