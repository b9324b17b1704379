"""Sets disk space aside for a withdrawal and for `forget`, since on a full disk even deleting needs some."""

import os
from contextlib import suppress

from plancanvas.host.settings import MEGABYTE, Settings

RESERVE_BYTES = 2 * MEGABYTE


def keep_reserve(settings: Settings) -> None:
    """Write the reserve file, but only with room to spare, or it would take back space that was just released."""
    path = settings.path("reserve")
    with suppress(OSError):
        disk = os.statvfs(settings.state_dir)
        if not os.path.exists(path) and disk.f_bavail * disk.f_frsize > 2 * RESERVE_BYTES:
            with open(path, "wb") as file:
                # Zeros would take no room on a disk that compresses.
                file.write(os.urandom(RESERVE_BYTES))


def release_reserve(settings: Settings) -> bool:
    """Delete the reserve file, and return whether there was one."""
    try:
        os.unlink(settings.path("reserve"))
    except OSError:
        return False
    return True
