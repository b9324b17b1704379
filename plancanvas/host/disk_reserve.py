"""Room that is set aside for a withdrawal, and for `forget`: on a full disk even deleting needs some."""

import os
from contextlib import suppress

from plancanvas.host.settings import MEGABYTE, Settings

RESERVE_BYTES = 2 * MEGABYTE


def keep_reserve(settings: Settings) -> None:
    """Only with room to spare, or it would take back what has just been released."""
    path = settings.path("reserve")
    with suppress(OSError):
        disk = os.statvfs(settings.state_dir)
        if not os.path.exists(path) and disk.f_bavail * disk.f_frsize > 2 * RESERVE_BYTES:
            with open(path, "wb") as file:
                # Zeros would take no room on a disk that compresses.
                file.write(os.urandom(RESERVE_BYTES))


def release_reserve(settings: Settings) -> bool:
    try:
        os.unlink(settings.path("reserve"))
    except OSError:
        return False
    return True
