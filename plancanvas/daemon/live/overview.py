"""How the reviews that are not in use stand. Only a save or a move can change that, so it is kept until then."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from plancanvas.daemon.live.departures import DepartureQueue
from plancanvas.errors import Failure
from plancanvas.plan.file import plan_stamp
from plancanvas.plan.snapshots import covered_assets, read_snapshot
from plancanvas.review.model import Review
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.standing import Standing, standing
from plancanvas.store.database import Database
from plancanvas.store.reviews import load_review


class _Entry(NamedTuple):
    # Without the approved text, which would be held for every review.
    review: Review
    standing: Standing
    # Of each file that makes a difference.
    stamps: dict[str, tuple[int, ...]]

    @property
    def is_stale(self) -> bool:
        return any(stamp != plan_stamp(path) for path, stamp in self.stamps.items())


class Overview:
    def __init__(
        self, database: Database, state_dir: str, on_missing: Callable[[str], object], departures: DepartureQueue
    ) -> None:
        """`on_missing` is given the key of a review whose plan is found to be gone."""
        self._on_missing = on_missing
        self._departures = departures
        self._database = database
        self._state_dir = state_dir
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
        if not os.path.lexists(review.file):
            self._on_missing(key)
        paths = filter(None, [review.file, *covered_assets(review, self._state_dir).values()])
        stamps, on_disk = {path: plan_stamp(path) for path in paths}, None
        if review.approval:
            with suppress(Failure):
                on_disk = read_snapshot(review, self._state_dir)
        entry = _Entry(review._replace(approval=None), standing(review, on_disk), stamps)
        if on_disk and entry.standing.needs_comparing:
            self._departures.add(review, on_disk, partial(self._take_compared, entry, review))
        return entry

    def _take_compared(self, entry: _Entry, review: Review, on_disk: Snapshot) -> None:
        # The entry is another, or gone, if the plan was saved or the review taken up meanwhile.
        if self._entries.get(review.key) is entry:
            self._entries[review.key] = entry._replace(standing=standing(review, on_disk))
