"""Exits the daemon once it is idle: no tab, no `await`, and no review touched for the idle time."""

import asyncio
from collections.abc import Callable

# The command that started the daemon must get to connect, however short the idle time.
_FIRST_WAIT_SECONDS = 1.0


class Reaper:
    def __init__(self, idle_ms: int, is_busy: Callable[[], bool], stop: Callable[[str], None]) -> None:
        self._seconds = idle_ms / 1000
        self._is_busy = is_busy
        self._stop = stop
        self._timer: asyncio.TimerHandle | None = None
        self._wait(max(self._seconds, _FIRST_WAIT_SECONDS))

    def touch(self) -> None:
        """Start the idle time anew."""
        self._wait(self._seconds)

    def _wait(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        if self._seconds:
            self._timer = asyncio.get_running_loop().call_later(seconds, self._expire)

    def _expire(self) -> None:
        if self._is_busy():
            self._wait(max(self._seconds, _FIRST_WAIT_SECONDS))
        else:
            self._stop("idle")
