"""Decides where each plan's jobs run, one at a time: on the main thread, or in a worker of its own."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

from plancanvas.errors import Failure
from plancanvas.host.budget import OverBudget
from plancanvas.host.settings import MEGABYTE
from plancanvas.jobs.main_thread import MainThread
from plancanvas.jobs.parse_cache import Order, ParseCache
from plancanvas.jobs.worker import Worker, WorkerDied
from plancanvas.review.snapshot import Snapshot

T = TypeVar("T")

# A larger plan has a worker from the start.
MAX_SHARED_BYTES = 64_000
MAX_WORKERS = 8
# By the clock, for a worker that no signal reaches.
KILL_SECONDS = 600
# Long enough for a browser to start after `open`, and for a tab to reload.
LINGER_SECONDS = 15
_MAX_KEPT_TEXTS = 64
_MAX_KEPT_BYTES = 45 * MEGABYTE


class Text(NamedTuple):
    sha256: str
    format: str
    load: Callable[[], Snapshot]
    is_newest: bool = False
    # A preview's text, for one, is never asked about again.
    is_kept: bool = True


class _Held(NamedTuple):
    size: int
    # How many saves there had been when it was last used.
    used: int


class WorkerPool:
    """What all desks share. Without a main thread to lend, every runner has a worker."""

    def __init__(self, main_thread: MainThread | None = None) -> None:
        self.main_thread = main_thread
        self._staffed: dict[JobRunner, Worker] = {}
        self._has_room = asyncio.Event()

    async def worker_for(self, runner: "JobRunner") -> Worker:
        while runner not in self._staffed:
            if len(self._staffed) < MAX_WORKERS:
                self._staffed[runner] = Worker()
            elif idle := [each for each in self._staffed if not each.is_busy]:
                min(idle, key=lambda each: each.used_at).clear()
            else:
                self._has_room.clear()
                await self._has_room.wait()
        return self._staffed[runner]

    def has_worker(self, runner: "JobRunner") -> bool:
        return runner in self._staffed

    def dismiss(self, runner: "JobRunner") -> None:
        if worker := self._staffed.pop(runner, None):
            worker.kill()
        self.note_room()

    def note_room(self) -> None:
        self._has_room.set()

    def close(self) -> None:
        for runner in list(self._staffed):
            runner.close()


class JobRunner:
    def __init__(self, pool: WorkerPool, owner: str) -> None:
        self.used_at = time.monotonic()
        self._pool = pool
        self._owner = owner
        self._turn = asyncio.Lock()
        self._cache = ParseCache()
        self._held: dict[str, _Held] = {}
        self._newest, self._saves = "", 0
        self._is_closed = False

    @property
    def is_busy(self) -> bool:
        return self._turn.locked()

    @property
    def _needs_worker(self) -> bool:
        return any(held.size > MAX_SHARED_BYTES for held in self._held.values())

    async def work(self, job: Callable[..., T], *texts: Text) -> T:
        """The job is pickled for a worker, so it is a function of `plancanvas.jobs`, or a partial of one."""
        # A caller that gives up leaves the job running, so it must not free the turn either.
        task = asyncio.ensure_future(self._in_turn(job, texts))
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        result: T = await asyncio.shield(task)
        return result

    def rest(self, is_watched: bool) -> bool:
        """Whether it has let go of all that it held. A tab keeps a large plan ready for its next save."""
        if self.is_busy or time.monotonic() - self.used_at < LINGER_SECONDS:
            return False
        if is_watched and (self._needs_worker or not self._pool.has_worker(self)):
            return False
        self.clear()
        return True

    def clear(self) -> None:
        self._pool.dismiss(self)
        self._cache, self._held = ParseCache(), {}

    def close(self) -> None:
        """Ends the job that is running, and those that wait."""
        self._is_closed = True
        self.clear()

    async def _in_turn(self, job: Callable[..., Any], texts: Sequence[Text]) -> Any:
        async with self._turn:
            try:
                return await self._anywhere(job, texts)
            finally:
                self.used_at = time.monotonic()
                self._pool.note_room()

    async def _anywhere(self, job: Callable[..., Any], texts: Sequence[Text]) -> Any:
        main_thread = self._pool.main_thread
        # A job may be ordered from several places in turn.
        texts = [text._replace(load=cache(text.load)) for text in texts]
        if main_thread and not self._pool.has_worker(self):
            self._require_open()
            order = self._order(job, texts)
            if not self._needs_worker:
                with suppress(OverBudget):
                    return await asyncio.wrap_future(main_thread.submit(self._owner, partial(self._cache.fill, order)))
            self.clear()
        # Twice, since something else may have killed an idle worker.
        for _ in range(2):
            try:
                self._require_open()
                worker = await self._pool.worker_for(self)
                self._require_open()
                return await asyncio.wait_for(worker.fill(self._order(job, texts)), KILL_SECONDS)
            except (OverBudget, TimeoutError):
                self.clear()
                break
            except WorkerDied:
                self.clear()
        self._require_open()
        raise Failure("too-slow", "This plan needs more time or memory than it may have.", "Split it, or shorten it.")

    def _require_open(self) -> None:
        if self._is_closed:
            self.clear()
            raise Failure("not-opened", "This review has been deleted.", "Run `{cli} open {file}` again.")

    def _order(self, job: Callable[..., Any], texts: Sequence[Text]) -> Order:
        new = {text.sha256: (text.load(), text.format) for text in texts if text.sha256 not in self._held}
        for text in texts:
            if text.is_newest and text.sha256 != self._newest:
                self._newest, self._saves = text.sha256, self._saves + 1
            if text.is_kept or text.sha256 in self._held:
                held = self._held.pop(text.sha256, None)
                self._held[text.sha256] = _Held(held.size if held else len(new[text.sha256][0].content), self._saves)
        self._drop_unneeded(spared=len(texts))
        return Order(job, [text.sha256 for text in texts], list(new.values()), set(self._held), self._newest)

    def _drop_unneeded(self, spared: int) -> None:
        """Each save asks for the texts that comments were written on, so one that a save passed over is not needed."""
        for sha256, held in list(self._held.items())[: -spared or None]:
            is_full = (
                len(self._held) > _MAX_KEPT_TEXTS or sum(size for size, _ in self._held.values()) > _MAX_KEPT_BYTES
            )
            if is_full or held.used < self._saves - 1:
                del self._held[sha256]
