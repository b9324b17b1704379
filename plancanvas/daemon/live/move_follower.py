"""Searches for plans that have moved, in threads, so that a search holds up no other review."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress

from plancanvas.daemon.live.background import Tasks
from plancanvas.daemon.live.store_reader import read_in_thread
from plancanvas.errors import Failure
from plancanvas.plan.doubtful_moves import likely_origin
from plancanvas.plan.move_search import find_moves
from plancanvas.plan.moves import locate, locate_displaced, recorded_place, review_holding
from plancanvas.plan.snapshots import is_displaced
from plancanvas.store.database import Database
from plancanvas.store.reviews import find_key


class MoveFollower:
    def __init__(self, database: Database, tasks: Tasks, move: Callable[[str, str], None]) -> None:
        """`move` records that the review with a key now has its plan at a path."""
        self._database = database
        self._tasks = tasks
        self._move = move
        self._wanted: set[str] = set()
        self.next_sweep: asyncio.Task[None] | None = None
        self._turn = asyncio.Lock()

    async def follow_path(self, file: str) -> None:
        """Record a move from or to this path, or a move of the folder that has it as a document."""
        place = recorded_place(self._database, file)
        if place and os.path.lexists(place[1]):
            return
        found = await read_in_thread(
            self._database,
            lambda database: (
                locate(database, file) or review_holding(database, file) or locate_displaced(database, file)
            ),
        )
        if found:
            await self._record(*found)

    def look_for(self, key: str) -> asyncio.Task[None]:
        """Include this review in the next sweep. Plans often vanish together, and one sweep serves them all."""
        self._wanted.add(key)
        self.next_sweep = self.next_sweep or self._tasks.spawn(self._sweep())
        return self.next_sweep

    async def follow_review(self, key: str) -> None:
        # Others wait for the same sweep, and `wait` does not cancel it along with this caller.
        await asyncio.wait([self.look_for(key)])

    async def suggest_origin(self, file: str) -> str | None:
        """Return the path that this plan most likely had before, for the agent to confirm."""
        with suppress(Failure):
            return await read_in_thread(self._database, likely_origin, file)
        return None

    async def _sweep(self) -> None:
        async with self._turn:
            keys = self._wanted
            self._wanted = set()
            self.next_sweep = None
            # On a full disk a review stays where it is, and says that its plan is missing.
            with suppress(Failure):
                moves = await read_in_thread(self._database, find_moves, keys)
                for key, file in moves.items():
                    await self._record(key, file)
                    # Each record waits for the disk, so other requests get a turn in between.
                    await asyncio.sleep(0)

    async def _record(self, key: str, file: str) -> None:
        """Record the move, unless the disk or the store has changed while the search ran."""
        place = self._stored_place(key)
        if place is None:
            return
        if os.path.lexists(place[0]) and not await read_in_thread(self._database, is_displaced, key, *place):
            return
        if self._stored_place(key) == place and os.path.exists(file) and not find_key(self._database, file):
            self._move(key, file)

    def _stored_place(self, key: str) -> tuple[str, int] | None:
        """Return the review's path and newest revision, or None if the review has been forgotten."""
        row = self._database.row("SELECT file, revision FROM reviews WHERE key = ?", key)
        return (row["file"], row["revision"]) if row else None
