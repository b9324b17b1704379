"""Everything that differs between Linux, macOS and WSL."""

from __future__ import annotations

import os
import socket
import sys

from plancanvas.errors import Failure

IS_MAC = sys.platform == "darwin"

# Only inotify says when a writer has closed a file.
REPORTS_CLOSED_FILES = sys.platform == "linux"


def require_unix_sockets() -> None:
    if os.name != "posix" or not hasattr(socket, "AF_UNIX"):
        raise Failure(
            "unsupported-platform",
            "plancanvas needs Unix sockets, which this platform does not have.",
            "On Windows, install and run it inside WSL.",
        )


def peer_of(connection: socket.socket) -> tuple[int, int]:
    """The pid and uid at the other end. The pid is 0 if it lies outside our pid namespace."""
    import struct

    if sys.platform == "darwin":
        sol_local, local_peercred, local_peerpid, xucred_size = 0, 1, 2, 76
        _, uid = struct.unpack_from("2I", connection.getsockopt(sol_local, local_peercred, xucred_size))
        return connection.getsockopt(sol_local, local_peerpid), uid
    pid, uid, _ = struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    return pid, uid


def browser_command() -> list[str]:
    """The command that opens a URL on the person's screen."""
    import shlex
    import shutil

    if chosen := os.environ.get("BROWSER"):
        candidates = [shlex.split(command) for command in chosen.split(os.pathsep) if command.strip()]
    elif IS_MAC and "SSH_CONNECTION" not in os.environ:
        candidates = [["open"]]
    elif "WSL_DISTRO_NAME" in os.environ:
        candidates = [["wslview"], ["rundll32.exe", "url.dll,FileProtocolHandler"]]
    elif os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        candidates = [["xdg-open"], ["gio", "open"]]
    else:
        raise Failure("no-display", "there is no display here")
    for command in candidates:
        if shutil.which(command[0]):
            return command
    names = " or ".join(command[0] for command in candidates)
    raise Failure("no-launcher", f"{names} is not installed")


def sandbox_signs() -> list[str]:
    """Traits of a Linux sandbox that would cut off a daemon started from this process."""
    if sys.platform != "linux":
        return []
    signs = []
    try:
        with open("/proc/1/cmdline", "rb") as file:
            init = os.path.basename(file.read().split(b"\0")[0])
        if init in (b"bwrap", b"codex-linux-sandbox"):
            signs.append("children-die")
            with open("/proc/net/dev", "rb") as file:
                if all(line.split(b":")[0].strip() == b"lo" for line in file.readlines()[2:]):
                    signs.append("private-loopback")
    except OSError:
        pass
    return signs
