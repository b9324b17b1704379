"""Searches for plans that have moved, in threads, so that a search holds up no other review."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from typing import TypeVar

from plancanvas.daemon.live.background import Tasks
from plancanvas.errors import Failure
from plancanvas.plan.doubtful_moves import likely_origin
from plancanvas.plan.move_search import find_moves
from plancanvas.plan.moves import locate, locate_displaced, recorded_place, review_holding
from plancanvas.plan.snapshots import is_displaced
from plancanvas.store.database import Database
from plancanvas.store.reviews import find_key

T = TypeVar("T")

MAX_THREADS = 4


class MoveFollower:
    def __init__(self, database: Database, tasks: Tasks, move: Callable[[str, str], None]) -> None:
        """`move` records that the review with a key now has its plan at a path."""
        self._database = database
        self._tasks = tasks
        self._move = move
        # The loop's default threads are left free for git, which an approval waits for.
        self._threads = ThreadPoolExecutor(MAX_THREADS, "move-search")
        self._wanted: set[str] = set()
        self.next_sweep: asyncio.Task[None] | None = None
        self._turn = asyncio.Lock()

    async def follow_path(self, file: str) -> None:
        """Record a move from or to this path, or one of the folder that has it as a document."""
        place = recorded_place(self._database, file)
        if place and os.path.lexists(place[1]):
            return
        found = await self._search(
            lambda database: (
                locate(database, file) or review_holding(database, file) or locate_displaced(database, file)
            )
        )
        if found:
            self._record(*found)

    def look_for(self, key: str) -> asyncio.Task[None]:
        """Include this review in the next sweep. Plans often vanish together, and one sweep serves them all."""
        self._wanted.add(key)
        self.next_sweep = self.next_sweep or self._tasks.spawn(self._sweep())
        return self.next_sweep

    async def follow_review(self, key: str) -> None:
        # Others wait for the same sweep, and `wait` does not cancel it along with this caller.
        await asyncio.wait([self.look_for(key)])

    async def suggest_origin(self, file: str) -> str | None:
        with suppress(Failure):
            return await self._search(lambda database: likely_origin(database, file))
        return None

    async def _sweep(self) -> None:
        async with self._turn:
            keys, self._wanted, self.next_sweep = self._wanted, set(), None
            # On a full disk a review stays where it is, and says that its plan is missing.
            with suppress(Failure):
                moves = await self._search(lambda database: find_moves(database, keys)) or {}
                for key, file in moves.items():
                    self._record(key, file)
                    await asyncio.sleep(0)

    def _record(self, key: str, file: str) -> None:
        """The disk and the store may have changed while the search ran."""
        row = self._database.row("SELECT file, revision FROM reviews WHERE key = ?", key)
        if not row or not os.path.exists(file) or find_key(self._database, file):
            return
        if not os.path.lexists(row["file"]) or is_displaced(self._database, key, *row):
            self._move(key, file)

    async def _search(self, search: Callable[[Database], T]) -> T | None:
        def with_own_connection() -> T | None:
            database = Database.for_reading(self._database.path)
            if database is None:
                return None
            with closing(database):
                return search(database)

        return await asyncio.get_running_loop().run_in_executor(self._threads, with_own_connection)
