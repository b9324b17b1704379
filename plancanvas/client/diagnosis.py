"""Works out why the daemon cannot be reached. Each cause has its own message and remedy."""

from __future__ import annotations

import json
import os
import socket

from plancanvas.errors import SANDBOX_REMEDY, Failure
from plancanvas.host.lock import daemon_is_running
from plancanvas.host.settings import Settings
from plancanvas.host.system import sandbox_signs

_SIGNS = {
    "children-die": "ends every process when the command ends",
    "private-loopback": "has a loopback of its own, which the browser cannot reach",
}


def socket_refused(settings: Settings, error: OSError) -> Failure:
    """Return the failure to report when connecting to the socket has raised `error`."""
    if os.path.isdir(settings.state_dir) and not os.access(settings.state_dir, os.X_OK):
        return Failure("forbidden", f"{settings.state_dir} belongs to another user.", "Set PLANCANVAS_STATE_DIR.")
    if isinstance(error, PermissionError):
        return Failure("sandboxed", f"A sandbox refuses Unix sockets here: {error.strerror}.", SANDBOX_REMEDY)
    if daemon_is_running(settings):
        return _shared_state_folder(settings)
    return Failure("unreachable", f"{settings.socket} cannot be used: {error}.", "Check PLANCANVAS_STATE_DIR.")


def refuse_start_in_sandbox(settings: Settings) -> None:
    """Fail inside a sandbox, where a new daemon would give a URL that cannot work."""
    causes = [_SIGNS[sign] for sign in sandbox_signs()]
    try:
        socket.socket().close()
    except PermissionError:
        causes.append("refuses network sockets")
    existing = settings.state_dir
    while not os.path.exists(existing):
        existing = os.path.dirname(existing)
    if os.statvfs(existing).f_flag & os.ST_RDONLY:
        causes.append(f"makes {existing} read-only")
    if causes:
        raise Failure(
            "sandboxed", f"No daemon can be started from this sandbox: it {', and '.join(causes)}.", SANDBOX_REMEDY
        )


def unresponsive(settings: Settings) -> Failure:
    """Return the failure to report when something holds the daemon's lock, but nothing answers on the socket."""
    from plancanvas.host.processes import Process  # Keeps psutil off the path of the hot commands.

    try:
        with open(settings.path("daemon.json")) as file:
            daemon = Process(**json.load(file))
    except (OSError, ValueError, TypeError):
        daemon = None
    if daemon and daemon.is_alive():
        return Failure(
            "unresponsive",
            f"The daemon (pid {daemon.pid}) is alive, but does not answer on {settings.socket}.",
            f"End it with `kill -9 {daemon.pid}` and run the command again. No feedback is lost.",
        )
    if sandbox_signs():
        message = f"A daemon runs for {settings.state_dir}, but from here it can be neither seen nor reached."
        return Failure("sandboxed", message, SANDBOX_REMEDY)
    if _accepts_connections(settings):
        return Failure(
            "unresponsive",
            f"The daemon does not answer on {settings.socket}, and its process cannot be seen from here.",
            "End it where it was started, and run the command again. No feedback is lost.",
        )
    return _shared_state_folder(settings)


def _accepts_connections(settings: Settings) -> bool:
    try:
        with socket.socket(socket.AF_UNIX) as probe:
            probe.settimeout(1)
            probe.connect(settings.socket)
    except OSError:
        return False
    return True


def _shared_state_folder(settings: Settings) -> Failure:
    """A shared disk carries a lock from one machine to another, but a Unix socket works only within one kernel."""
    return Failure(
        "state-shared",
        f"The state folder {settings.state_dir} seems to be shared with another host or VM: "
        "a daemon holds its lock, but its socket cannot be reached from here.",
        "Set PLANCANVAS_STATE_DIR to a folder on this machine's own disk, or run `{cli} stop` on the other machine.",
    )


def keeps_crashing(settings: Settings) -> Failure:
    """Return the failure to report when the daemon has died repeatedly, with the last error in its log."""
    try:
        with open(settings.log, encoding="utf-8", errors="replace") as file:
            last_run = file.read().rpartition(" started: ")[2]
    except OSError:
        last_run = ""
    errors = [line.partition(" ERROR ")[2] for line in last_run.splitlines() if " ERROR " in line]
    cause = f"Its last error: {errors[-1]}" if errors else "It logged no error: something killed it, or memory ran out"
    return Failure(
        "daemon-crashing",
        f"The daemon died three times within a minute. {cause}.",
        f"Read {settings.log}, then run the command again. No feedback is lost.",
    )
