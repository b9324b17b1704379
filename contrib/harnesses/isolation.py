"""Namespaces in which a harness reaches nothing but loopback, and which end every process in them."""

import ctypes
import fcntl
import os
import shutil
import socket
import struct
import subprocess

# Not as root, whom some harnesses treat differently. The capabilities are kept only to bring loopback up.
_UNSHARE = ["unshare", "--map-user=1000", "--map-group=1000", "--keep-caps"]
_UNSHARE += ["--net", "--pid", "--mount-proc", "--fork", "--kill-child"]
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1
_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_CLEAR_ALL = 47, 4


def isolated(command: list[str]) -> list[str]:
    return [*_UNSHARE, *command]


def obstacle() -> str:
    """Why the namespaces cannot be made here, if they cannot."""
    if not shutil.which("unshare"):
        return "there is no `unshare`, which Linux has in util-linux"
    attempt = subprocess.run(isolated(["true"]), capture_output=True, text=True)
    return (attempt.stderr.strip() or "`unshare` failed") if attempt.returncode else ""


def settle_in() -> None:
    """The first thing to call inside. It refuses to go on anywhere else."""
    if os.getpid() != 1 or [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise SystemExit("This runs only in the namespaces that `python -m contrib.harnesses` makes.")
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    # No program started from here inherits them.
    if ctypes.CDLL(None).prctl(_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0):
        raise SystemExit("The capabilities could not be dropped.")
