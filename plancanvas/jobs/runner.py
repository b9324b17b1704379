"""Runs all work that must stay off the daemon's event loop.

There are two kinds:

- Work that only waits, such as reading a file, walking a folder or asking git, goes to `in_thread`.
- Work that computes, such as rendering or comparing, is a job for a worker process. A thread would not do, since a
  regular expression holds the GIL and only a process can be killed. Each review gives its jobs to a `JobQueue`.

The daemon's one `JobRunner` shares workers between the queues. A worker costs about 30 MiB and most jobs take
milliseconds, so usually one worker serves all reviews. Another is started only when a job is held up by a slow one. A
queue returns to the worker that has its texts parsed, but any worker will do, since the store has every text.
"""

import asyncio
import itertools
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, ParamSpec, TypeVar

from plancanvas.errors import Failure
from plancanvas.host.budget import OverBudget
from plancanvas.host.settings import MEGABYTE
from plancanvas.jobs.worker import Request, Worker, WorkerDied
from plancanvas.review.snapshot import Snapshot

P = ParamSpec("P")
T = TypeVar("T")

MAX_WORKERS = 8
# Other jobs stop waiting for a worker once its job has run for this long.
SLOW_JOB_SECONDS = 0.25
# A worker that no signal can stop is killed after this long by the clock.
KILL_SECONDS = 600
# An idle worker stays long enough for a browser to start after `open`, and for a tab to reload.
LINGER_SECONDS = 15
# A text of this size takes up much of a worker's memory, which the process never gives back.
LARGE_TEXT_BYTES = MEGABYTE // 2
_MAX_KEPT_TEXTS = 64
_MAX_KEPT_BYTES = 45 * MEGABYTE

# Threads start only when needed. The limit is high so that reading a plan does not queue behind a slow git.
_threads = ThreadPoolExecutor(32, "blocking")
_queue_ids = itertools.count()


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run blocking work in a thread. The work must not use the daemon's database connection or change its state."""
    return await asyncio.get_running_loop().run_in_executor(_threads, partial(work, *args, **kwargs))


class Text(NamedTuple):
    """A text that a job needs. `load` is called only if the worker does not have it."""

    sha256: str
    format: str
    load: Callable[[], Snapshot]
    is_newest: bool = False
    # False for a text that no later job will ask for, such as a preview's.
    is_kept: bool = True


class _CachedText(NamedTuple):
    size: int
    # How many saves the queue had seen when the text was last used.
    last_used: int


@dataclass(eq=False)
class _Slot:
    """A worker in the pool, and what the daemon knows of it."""

    worker: Worker = field(default_factory=Worker)
    # The queue whose job is running, if any.
    running: "JobQueue | None" = None
    idle_since: float = field(default_factory=time.monotonic)
    # The texts that the worker has parsed, by queue and hash, the least recently used first.
    cached: "dict[JobQueue, dict[str, _CachedText]]" = field(default_factory=dict)
    # The queues that have given the worker a large text.
    grown_by: "set[JobQueue]" = field(default_factory=set)

    @property
    def is_held_up(self) -> bool:
        return self.running is not None and self.worker.job_seconds > SLOW_JOB_SECONDS


class JobRunner:
    """The pool of workers."""

    def __init__(self) -> None:
        self._slots: list[_Slot] = []
        self._slot_freed = asyncio.Event()
        self._is_closed = False

    async def run(self, queue: "JobQueue", job: Callable[..., T], texts: Sequence[Text]) -> T:
        # There is a second attempt, since something else may have killed an idle worker.
        for _ in range(2):
            slot = await self._free_slot(queue)
            slot.running = queue
            try:
                async with asyncio.timeout(KILL_SECONDS):
                    result: T = await slot.worker.run(self._request(slot, queue, job, texts))
                    return result
            except (OverBudget, TimeoutError):
                self._kill(slot)
                break
            except WorkerDied:
                self._kill(slot)
            finally:
                slot.running, slot.idle_since = None, time.monotonic()
                self._slot_freed.set()
        self._require_open(queue)
        raise Failure("too-slow", "This plan needs more time or memory than it may have.", "Split it, or shorten it.")

    def release(self, queue: "JobQueue") -> None:
        """Forget the queue's texts, and end its job if one is running."""
        for slot in list(self._slots):
            slot.cached.pop(queue, None)
            if slot.running is queue:
                self._kill(slot)

    def trim(self, watched: set["JobQueue"]) -> None:
        """Kill the workers that have been idle for a while, but keep one warm for each plan that a tab shows."""
        for slot in list(self._slots):
            is_idle = slot.running is None and time.monotonic() - slot.idle_since > LINGER_SECONDS
            # A worker that has grown is worth its memory only to the plan that made it grow.
            wanted_by = (slot.grown_by or watched) & watched & slot.cached.keys()
            is_last = bool(watched) and len(self._slots) == 1 and not slot.grown_by
            if is_idle and not wanted_by and not is_last:
                self._kill(slot)
        if watched and not self._slots and not self._is_closed:
            self._slots.append(_Slot())

    def close(self) -> None:
        self._is_closed = True
        for slot in list(self._slots):
            self._kill(slot)

    async def _free_slot(self, queue: "JobQueue") -> _Slot:
        while True:
            self._require_open(queue)
            slot = self._choose_slot(queue)
            if slot:
                return slot
            self._slot_freed.clear()
            # No event says that a job has become slow, so look again after a while.
            with suppress(TimeoutError):
                async with asyncio.timeout(SLOW_JOB_SECONDS / 5):
                    await self._slot_freed.wait()

    def _choose_slot(self, queue: "JobQueue") -> _Slot | None:
        """Return an idle worker, which may be a new one, or None if it is better to wait."""
        usable = [slot for slot in self._slots if not slot.is_held_up]
        with_texts = [slot for slot in usable if queue in slot.cached]
        # Large plans are kept apart, so that together they do not pass a worker's memory budget.
        candidates = with_texts or [slot for slot in usable if not slot.grown_by]
        if not candidates and len(self._slots) < MAX_WORKERS:
            self._slots.append(_Slot())
            return self._slots[-1]
        return next((slot for slot in candidates or usable if slot.running is None), None)

    def _request(self, slot: _Slot, queue: "JobQueue", job: Callable[..., Any], texts: Sequence[Text]) -> Request:
        """Build the request, and record which texts the worker will have afterwards."""
        cached = slot.cached.get(queue, {})
        new = {text.sha256: (text.load(), text.format) for text in texts if text.sha256 not in cached}
        sizes = {sha256: len(snapshot.content) for sha256, (snapshot, _) in new.items()}
        for text in texts:
            if text.sha256 in cached:
                cached[text.sha256] = cached.pop(text.sha256)._replace(last_used=queue.saves)
            elif text.is_kept:
                cached[text.sha256] = _CachedText(sizes[text.sha256], queue.saves)
        if texts:
            _evict(cached, queue.saves, spared=len(texts))
            for other in self._slots:
                other.cached.pop(queue, None)
            slot.cached[queue] = cached
        if any(size > LARGE_TEXT_BYTES for size in sizes.values()):
            slot.grown_by.add(queue)
        return Request(
            job=job,
            texts=[text.sha256 for text in texts],
            new_texts=list(new.values()),
            newest=queue.newest,
            queue=queue.id,
            kept_texts=set(cached),
            kept_queues={each.id for each in slot.cached},
        )

    def _kill(self, slot: _Slot) -> None:
        if slot in self._slots:
            self._slots.remove(slot)
            slot.worker.kill()

    def _require_open(self, queue: "JobQueue") -> None:
        if queue.is_closed or self._is_closed:
            raise Failure("not-opened", "This review has been deleted.", "Run `{cli} open {file}` again.")


class JobQueue:
    """Runs one plan's jobs in order, so that a slow plan occupies one worker and not all of them."""

    def __init__(self, runner: JobRunner) -> None:
        self.id = next(_queue_ids)
        # The hash of the plan's newest revision, and how often that has changed.
        self.newest = ""
        self.saves = 0
        self.is_closed = False
        self._runner = runner
        self._turn = asyncio.Lock()

    @property
    def is_busy(self) -> bool:
        return self._turn.locked()

    async def work(self, job: Callable[..., T], *texts: Text) -> T:
        """Return the job's result. The job is pickled, so it is a function of `plancanvas.jobs` or a partial of one."""
        # A caller that is cancelled leaves the job running, so the job must keep its turn and its worker.
        task = asyncio.ensure_future(self._work_in_turn(job, texts))
        # Reading the exception keeps asyncio from logging it when the caller is gone.
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(task)

    def close(self) -> None:
        """End the job that is running, and those that wait."""
        self.is_closed = True
        self._runner.release(self)

    async def _work_in_turn(self, job: Callable[..., T], texts: Sequence[Text]) -> T:
        async with self._turn:
            for text in texts:
                if text.is_newest and text.sha256 != self.newest:
                    self.newest = text.sha256
                    self.saves += 1
            return await self._runner.run(self, job, texts)


def _evict(cached: dict[str, _CachedText], saves: int, spared: int) -> None:
    """Drop the texts that are no longer needed or do not fit, except the `spared` most recent ones.

    Each save asks for all texts that comments were written on, so a text that a save did not use is not needed.
    """
    for sha256, text in list(cached.items())[:-spared]:
        is_full = len(cached) > _MAX_KEPT_TEXTS or sum(each.size for each in cached.values()) > _MAX_KEPT_BYTES
        if is_full or text.last_used < saves - 1:
            del cached[sha256]
