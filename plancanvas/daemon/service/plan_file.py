"""The plan as it is on disk."""

import asyncio
import time
from collections.abc import Callable

from plancanvas.errors import Failure
from plancanvas.planfile import file_stamp, read_plan
from plancanvas.review.snapshot import Snapshot

# How long a file that looks half saved is given to become whole.
SETTLE_SECONDS = 0.5
_SETTLE_POLL_SECONDS = 0.01
# These follow from the file itself. Any other failure may pass without a save, and so is tried again.
_LASTING = ("file-missing", "not-a-file", "not-utf8", "too-large")


class PlanFile:
    def __init__(
        self, path: str, stored: Snapshot | None, store: Callable[[Snapshot], object], on_change: Callable[[], None]
    ) -> None:
        self.path = path
        # Why the file cannot be shown, if it cannot.
        self.problem: Failure | None = None
        self._last_good = stored
        self._is_readable = True
        self._read_as: object = None
        self._store = store
        self._on_change = on_change

    @property
    def snapshot(self) -> Snapshot | None:
        """What the file held when last read."""
        return self._last_good if self._is_readable else None

    @property
    def is_stale(self) -> bool:
        may_pass = self.problem is not None and self.problem.code not in _LASTING
        return may_pass or file_stamp(self.path) != self._read_as

    async def refresh(self) -> None:
        """Rereads the file, waiting out the moment in a save when it is missing, empty or cut short."""
        give_up = time.monotonic() + SETTLE_SECONDS
        while self._looks_half_saved(found := self._read()) and time.monotonic() < give_up:
            await asyncio.sleep(_SETTLE_POLL_SECONDS)
        self._accept(found)

    def refresh_now(self) -> None:
        self._accept(self._read())

    def _read(self) -> bytes | Failure:
        self._read_as = file_stamp(self.path)
        try:
            return read_plan(self.path)
        except Failure as failure:
            return failure

    def _looks_half_saved(self, found: bytes | Failure) -> bool:
        if isinstance(found, Failure):
            return self.problem is None and found.code in ("file-missing", "not-utf8")
        known = self._last_good.content if self._last_good else b""
        return len(found) < len(known) and known.startswith(found)

    def _accept(self, found: bytes | Failure) -> None:
        before = (self.snapshot, str(self.problem))
        self._is_readable = isinstance(found, bytes)
        self.problem = found if isinstance(found, Failure) else None
        if isinstance(found, bytes):
            if self._last_good is None or found != self._last_good.content:
                self._last_good = Snapshot.of(found)
            try:
                self._store(self._last_good)
            except Failure as failure:
                self.problem = failure
        if before != (self.snapshot, str(self.problem)):
            self._on_change()
