"""The daemon's main thread, which small plans share for their jobs while the event loop runs beside it.

It is the main one because only that can be interrupted. It takes no job for long: one that is slow, or that keeps
another plan waiting, is given up and goes to a worker.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, NamedTuple

from plancanvas.host.budget import within

JOB_SECONDS = 0.4
SECONDS_WHILE_ANOTHER_WAITS = 0.015
# Of what a block or a piece of code may take in a worker. A regular expression slows the loop while it runs.
_SHARE = 0.05


class _Entry(NamedTuple):
    owner: object
    work: Callable[[], Any]
    result: "Future[Any]"


class MainThread:
    def __init__(self) -> None:
        self._queue: SimpleQueue[_Entry | None] = SimpleQueue()
        self._waiting: list[_Entry] = []
        self._is_closed = False

    def submit(self, owner: object, work: Callable[[], Any]) -> "Future[Any]":
        """From the loop. The future fails with OverBudget where the work was given up."""
        entry = _Entry(owner, work, Future())
        self._waiting.append(entry)
        self._queue.put(entry)
        return entry.result

    def close(self) -> None:
        self._is_closed = True
        self._queue.put(None)

    def serve(self) -> None:
        """Returns once closed."""
        while not self._is_closed:
            self._run(self._queue.get())

    def _run(self, entry: _Entry | None) -> None:
        if entry is None:
            return
        self._waiting.remove(entry)
        if not entry.result.set_running_or_notify_cancel():
            return
        began_at = time.thread_time()

        def must_yield(used: float) -> bool:
            is_long = used > SECONDS_WHILE_ANOTHER_WAITS or time.thread_time() - began_at > JOB_SECONDS
            return self._is_closed or (is_long and any(each.owner != entry.owner for each in self._waiting))

        try:
            entry.result.set_result(within(JOB_SECONDS, entry.work, _SHARE, must_yield))
        except Exception as error:
            entry.result.set_exception(error)
