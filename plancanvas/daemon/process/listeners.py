"""The two listening sockets: taken over from systemd, or bound here."""

import errno
import os
import socket
from contextlib import suppress
from dataclasses import dataclass

from plancanvas.errors import Failure
from plancanvas.files import write_atomically
from plancanvas.settings import DEFAULT_PORT, Settings, is_loopback

_FIRST_PASSED_DESCRIPTOR = 3
_BACKLOG = 512


@dataclass
class Listeners:
    control: socket.socket
    web: socket.socket
    # Set where the socket's file is ours to remove.
    socket_file: str | None
    run_by_systemd: bool

    @property
    def port(self) -> int:
        return int(self.web.getsockname()[1])

    @property
    def origin(self) -> str:
        host = self.web.getsockname()[0]
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    def close(self) -> None:
        self.web.close()
        self.control.close()
        if self.socket_file:
            with suppress(FileNotFoundError):
                os.unlink(self.socket_file)


def listen(settings: Settings, host: str) -> Listeners:
    """The caller holds the daemon's lock, so a socket file that is already there is a dead one's."""
    pid = str(os.getpid())
    count = int(os.environ.get("LISTEN_FDS", 0)) if os.environ.get("LISTEN_PID") == pid else 0
    passed = [socket.socket(fileno=_FIRST_PASSED_DESCRIPTOR + index) for index in range(count)]
    # Once its file has been deleted, nobody can reach the one that systemd holds.
    control = next(
        (each for each in passed if each.family == socket.AF_UNIX and os.path.exists(each.getsockname())), None
    )
    web = next((each for each in passed if each.family != socket.AF_UNIX), None)
    _require_loopback(web.getsockname()[0] if web else host)
    web = web or _bind_web(settings, "127.0.0.1" if host == "localhost" else host)
    web.setblocking(False)
    run_by_systemd = bool(passed) or os.environ.get("SYSTEMD_EXEC_PID") == pid
    listeners = Listeners(control or _bind_control(settings), web, None if control else settings.socket, run_by_systemd)
    keep_port(settings, listeners.port)
    return listeners


def keep_port(settings: Settings, port: int) -> None:
    if port != settings.kept_port():
        write_atomically(settings.path("port"), str(port).encode())


def _require_loopback(host: str) -> None:
    if not is_loopback(host):
        raise Failure(
            "bad-setting",
            f"{host} is not a loopback address.",
            "Use 127.0.0.1, and reach it from another machine with `ssh -L`.",
        )


def _bind_web(settings: Settings, host: str) -> socket.socket:
    usual = [DEFAULT_PORT] if settings.port is None else []
    ports = [settings.port] if settings.port else [*filter(None, [settings.kept_port()]), *usual, 0]
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            return socket.create_server((host, port), family=family, backlog=_BACKLOG)
        except OSError as error:
            cause = error
    if cause.errno == errno.EADDRINUSE:
        raise Failure(
            "port-in-use",
            f"Port {port} was asked for, but another program is using it.",
            "Stop that program, choose another port, or unset PLANCANVAS_PORT to have a free one picked.",
        )
    raise Failure(
        "cannot-listen",
        f"The daemon cannot listen on {host}, port {port}: {os.strerror(cause.errno or 0)}.",
        "Choose another port. If a sandbox forbids listening, run `{cli} doctor` for the remedy.",
    )


def _bind_control(settings: Settings) -> socket.socket:
    os.makedirs(os.path.dirname(settings.socket), 0o700, exist_ok=True)
    settings.require_private_socket_folder()
    with suppress(FileNotFoundError):
        os.unlink(settings.socket)
    control = socket.socket(socket.AF_UNIX)
    # Born 0600, rather than changed after others could have connected.
    usual_mask = os.umask(0o177)
    try:
        control.bind(settings.socket)
    finally:
        os.umask(usual_mask)
    control.listen(_BACKLOG)
    return control
