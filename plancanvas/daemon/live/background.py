"""Runs the daemon's background tasks. A task that fails is logged, and stops nothing else."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any

log = logging.getLogger(__name__)

TICK_SECONDS = 1


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    def each_tick(self, checks: Callable[[], list[Callable[[], object]]]) -> None:
        """Call each of `checks()` once a tick. A check that fails stops neither the others nor the next tick."""

        async def tick() -> None:
            while True:
                await asyncio.sleep(TICK_SECONDS)
                for check in checks():
                    try:
                        check()
                    except Exception:
                        log.exception("a periodic check failed")

        self.spawn(tick())

    def spawn_unless_running(self, name: str, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Start periodic work, unless the last task of that name is still running."""
        if not any(task.get_name() == name for task in self._running):
            self.spawn(work()).set_name(name)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if error:
            log.error("background work failed", exc_info=error)
