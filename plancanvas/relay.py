"""Joins stdin and stdout to the daemon's port: `python -m plancanvas.relay PORT`.

A published port does not reach a container's loopback, but this module does when `docker exec` runs it.
"""

import os
import socket
import sys
from contextlib import suppress
from threading import Thread

_CHUNK_BYTES = 1 << 16


def _send_input(daemon: socket.socket) -> None:
    with suppress(OSError):
        while chunk := os.read(0, _CHUNK_BYTES):
            daemon.sendall(chunk)
        daemon.shutdown(socket.SHUT_WR)


def relay(port: int) -> None:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as daemon:
        Thread(target=_send_input, args=[daemon], daemon=True).start()
        while chunk := daemon.recv(_CHUNK_BYTES):
            sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    relay(int(sys.argv[1]))
