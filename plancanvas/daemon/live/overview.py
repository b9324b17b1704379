"""The standing of the reviews that are not in use, for `status` and the inbox.

Only a save, a move or its agent's exit can change such a review's standing, so each is kept until one of those.
"""

import asyncio
import os
from collections.abc import Callable, Container
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from plancanvas.daemon.live.departures import DepartureQueue
from plancanvas.errors import Failure
from plancanvas.host.processes import Process
from plancanvas.jobs.runner import in_thread
from plancanvas.plan.file import plan_stamp
from plancanvas.plan.snapshots import covered_assets, read_snapshot
from plancanvas.review.model import Review
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.standing import Attendance, Standing, standing
from plancanvas.store.database import Database
from plancanvas.store.reviews import all_keys, load_review

# The stamp of each file that the standing depends on, by its path.
_Stamps = dict[str, tuple[int, ...]]


class _Entry(NamedTuple):
    # The review lacks its approval, whose text would otherwise stay in memory for every review.
    review: Review
    standing: Standing
    stamps: _Stamps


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
        self._turn = asyncio.Lock()
        # The key whose files are being read. `drop` clears it, and the result is then thrown away.
        self._reading: str | None = None

    def of(self, key: str) -> tuple[Review, Standing]:
        """Return the review and its standing. Call `refresh` first, and await nothing in between."""
        entry = self._entries[key]
        return entry.review, entry.standing

    async def refresh(self, in_use: Container[str]) -> None:
        """Make sure that every review that is not in use has a current entry."""
        async with self._turn:
            await self.drop_stale()
            # Reviews may come into use, or go out of use, while files are read.
            while lacking := [key for key in all_keys(self._database) if self._lacks(key, in_use)]:
                for key in lacking:
                    if self._lacks(key, in_use):
                        await self._read(key)

    async def drop_stale(self) -> bool:
        """Drop the entries whose files have changed, and return whether there were any."""
        stale = await in_thread(_stale_keys, dict(self._entries)) if self._entries else []
        for key in stale:
            self._entries.pop(key, None)
        return bool(stale)

    def drop(self, key: str) -> None:
        self._entries.pop(key, None)
        if self._reading == key:
            self._reading = None

    def _lacks(self, key: str, in_use: Container[str]) -> bool:
        return key not in in_use and key not in self._entries

    async def _read(self, key: str) -> None:
        review = load_review(self._database, key)
        if review is None:
            return
        self._reading = key
        stamps, on_disk = await in_thread(_read_files, review, self._state_dir)
        attendance = Attendance(is_agent_gone=await in_thread(_is_agent_gone, review))
        if self._reading != key:
            return
        if not os.path.lexists(review.file):
            self._on_missing(key)
        now = standing(review, on_disk, attendance)
        entry = self._entries[key] = _Entry(review._replace(approval=None), now, stamps)
        if on_disk and entry.standing.needs_comparing:
            self._departures.add(review, on_disk, partial(self._take_compared, entry, review))

    def _take_compared(self, entry: _Entry, review: Review, on_disk: Snapshot) -> None:
        # The entry has been replaced or dropped if the plan was saved, or the review came into use, meanwhile.
        if self._entries.get(review.key) is entry:
            attendance = Attendance(is_agent_gone=entry.standing.is_agent_gone)
            self._entries[review.key] = entry._replace(standing=standing(review, on_disk, attendance))


def _stale_keys(entries: dict[str, _Entry]) -> list[str]:
    return [key for key, entry in entries.items() if _is_stale(entry)]


def _is_stale(entry: _Entry) -> bool:
    if not entry.standing.is_agent_gone and _is_agent_gone(entry.review):
        return True
    return any(stamp != plan_stamp(path) for path, stamp in entry.stamps.items())


def _is_agent_gone(review: Review) -> bool:
    return review.agent is not None and not Process(*review.agent).is_alive()


def _read_files(review: Review, state_dir: str) -> tuple[_Stamps, Snapshot | None]:
    """Return the files' stamps, and the plan on disk if there is an approval to judge."""
    paths = filter(None, [review.file, *covered_assets(review, state_dir).values()])
    stamps = {path: plan_stamp(path) for path in paths}
    if review.approval:
        with suppress(Failure):
            return stamps, read_snapshot(review, state_dir)
    return stamps, None
