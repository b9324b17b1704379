"""Notices that the daemon's files were deleted or replaced while it runs.

A write to a deleted file succeeds, and is lost when the process exits. So the daemon refuses further writes, which
makes the page keep its batch, and then exits. It puts nothing back, since the deletion may have been deliberate.
"""

import os
from collections.abc import Callable

from plancanvas.errors import Failure
from plancanvas.host import lock
from plancanvas.host.settings import Settings
from plancanvas.store.database import Database


class StateGuard:
    def __init__(self, settings: Settings, database: Database, on_loss: Callable[[], None]) -> None:
        self._on_loss = on_loss
        self._identities = {path: _identity(path) for path in (*database.files, settings.path(lock.DAEMON_LOCK))}
        self._socket = settings.socket

    def check(self) -> bool:
        """Return whether all files are still the ones that the daemon opened. If not, call `on_loss`."""
        are_same_files = all(_identity(path) == identity for path, identity in self._identities.items())
        is_intact = are_same_files and os.path.exists(self._socket)
        if not is_intact:
            self._on_loss()
        return is_intact

    def require_intact(self) -> None:
        if not self.check():
            raise Failure(
                "storage-lost",
                "The daemon's files were deleted or replaced, so nothing was stored.",
                "Run `{cli} open {file}` again.",
            )


def _identity(path: str) -> tuple[int, int] | None:
    try:
        info = os.stat(path)
    except OSError:
        return None
    return info.st_dev, info.st_ino
