"""Notices that the daemon's files were deleted under it, and puts back what it still holds open."""

import logging
import os
from collections.abc import Callable

from plancanvas.daemon.live.secrets import Secrets
from plancanvas.daemon.process.listeners import Listeners, keep_ports
from plancanvas.errors import Failure
from plancanvas.host import lock
from plancanvas.host.settings import Settings
from plancanvas.store.database import Database, put_in_place, set_log_aside
from plancanvas.store.migrations import copies_of

log = logging.getLogger(__name__)

_LABEL = "rescued"


class Sentry:
    """A write to a deleted file succeeds, and is gone with the process."""

    def __init__(self, settings: Settings, database: Database, on_loss: Callable[[], None]) -> None:
        self._on_loss = on_loss
        self._identities = {path: _identity(path) for path in (*database.files, settings.path(lock.DAEMON_LOCK))}
        self._socket = settings.socket

    def is_intact(self, path: str) -> bool:
        return _identity(path) == self._identities[path]

    def check(self) -> bool:
        is_whole = all(map(self.is_intact, self._identities)) and os.path.exists(self._socket)
        if not is_whole:
            self._on_loss()
        return is_whole

    def guard(self) -> None:
        if not self.check():
            raise Failure(
                "storage-lost",
                "The daemon's files were deleted or replaced, so nothing was stored. It is putting them back.",
                "Try again in a moment.",
            )


def rescue(settings: Settings, database: Database, secrets: Secrets, listeners: Listeners, sentry: Sentry) -> bool:
    """Whether a new daemon is to take over. What another has put in our files' place is never overwritten."""
    if not database.row("SELECT 1 FROM reviews"):
        return False
    lock.prepare_state_dir(settings)
    has_lock = sentry.is_intact(settings.path(lock.DAEMON_LOCK)) or lock.acquire(settings, lock.DAEMON_LOCK, 1)
    if all(map(sentry.is_intact, database.files)):
        return bool(has_lock)
    copy = database.save_copy(f"{_LABEL}-{os.getpid()}")
    if has_lock and (sentry.is_intact(database.path) or not os.path.exists(database.path)):
        put_in_place(copy, database.path)
        log.warning("the database was deleted, and has been put back")
    elif has_lock and sentry.is_intact(f"{database.path}-wal"):
        set_log_aside(database.path)
    if has_lock:
        secrets.save()
        keep_ports(settings, listeners.ports)
    return bool(has_lock)


def rescue_warning(settings: Settings) -> str:
    copies = [path for path in copies_of(settings.database) if f".{_LABEL}-" in os.path.basename(path)]
    if not copies:
        return ""
    return (
        f"The database was replaced under a running daemon, whose reviews are now in {copies[-1]}. "
        f"Tell the person: to go back to them, stop the daemon and rename that file to {settings.database}; "
        "otherwise delete it."
    )


def _identity(path: str) -> tuple[int, int] | None:
    try:
        info = os.stat(path)
    except OSError:
        return None
    return info.st_dev, info.st_ino
