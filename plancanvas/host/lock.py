"""Keeps to one daemon per state folder. The daemon holds a `flock` for life, on a file that is never deleted."""

from __future__ import annotations

import errno
import fcntl
import os
import time

from plancanvas.errors import SANDBOX_REMEDY, Failure
from plancanvas.host.settings import Settings
from plancanvas.host.system import is_denied_by_sandbox

DAEMON_LOCK = "daemon.lock"


def prepare_state_dir(settings: Settings) -> None:
    try:
        os.makedirs(settings.state_dir, 0o700, exist_ok=True)
        if os.stat(settings.state_dir).st_mode & 0o077:
            os.chmod(settings.state_dir, 0o700)
    except OSError as error:
        raise unwritable(settings, error) from None
    _ignore_in_git(settings.path(".gitignore"))


def _ignore_in_git(path: str) -> None:
    """Write a .gitignore. People keep ~/.claude in git, where `git add -A` would take the secret and every review."""
    if os.path.exists(path):
        return
    from plancanvas.host.files import write_atomically  # The hooks load this module, and never get here.

    try:
        write_atomically(path, b"# This folder holds plancanvas's secret and your reviews.\n*\n")
    except OSError:
        # `forget` must still start a daemon on a full disk. The next start writes the file.
        return


def unwritable(settings: Settings, error: OSError) -> Failure:
    if is_denied_by_sandbox(error, error.filename or settings.state_dir):
        return Failure(
            "sandboxed", f"A sandbox forbids writing to the state folder {settings.state_dir}.", SANDBOX_REMEDY
        )
    remedy = "Free some disk space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Make it writable"
    return Failure(
        "state-unwritable",
        f"The state folder {settings.state_dir} cannot be written: {error.strerror}.",
        f"{remedy}, or set PLANCANVAS_STATE_DIR to another folder.",
    )


def acquire(settings: Settings, name: str, seconds: float) -> int | None:
    """Return a descriptor that holds the named lock, or None if another process kept it for all the `seconds`."""
    try:
        descriptor = os.open(settings.path(name), os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        raise unwritable(settings, error) from None
    deadline = time.monotonic() + seconds
    while not _try_lock(descriptor, fcntl.LOCK_EX):
        if time.monotonic() >= deadline:
            os.close(descriptor)
            return None
        time.sleep(0.005)
    return descriptor


def daemon_is_running(settings: Settings) -> bool:
    """Return whether the daemon's lock is held. Asking the socket would wake a daemon that systemd lets sleep."""
    try:
        descriptor = os.open(settings.path(DAEMON_LOCK), os.O_RDONLY)
    except OSError:
        return False
    try:
        return not _try_lock(descriptor, fcntl.LOCK_SH)
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
