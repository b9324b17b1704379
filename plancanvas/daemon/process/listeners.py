"""Opens the listening sockets for commands and for pages, or takes them over from systemd."""

import errno
import os
import socket
from contextlib import suppress
from dataclasses import dataclass

from plancanvas.errors import Failure
from plancanvas.host.files import write_atomically
from plancanvas.host.settings import DEFAULT_PORT, Settings, is_loopback

_FIRST_PASSED_DESCRIPTOR = 3
_BACKLOG = 512


@dataclass
class Listeners:
    control: socket.socket
    host: str
    # The ports to serve at: the usual one, and one that stands in while another program holds the usual one.
    # A browser keeps its tabs and its buffer of unsent text by port, so the daemon answers at both when it can.
    ports: list[int]
    web: dict[int, socket.socket]
    # The control socket's path if the daemon must remove it at exit, or None if systemd owns it.
    socket_file: str | None
    run_by_systemd: bool

    @property
    def port(self) -> int:
        return next(port for port in self.ports if port in self.web)

    @property
    def origin(self) -> str:
        return f"http://[{self.host}]:{self.port}" if ":" in self.host else f"http://{self.host}:{self.port}"

    @property
    def port_warning(self) -> str:
        if self.port == self.ports[0]:
            return ""
        return (
            f"The page has moved to port {self.port}, since another program holds port {self.ports[0]}. "
            "Give the person the new url, where their drafts are. Earlier tabs connect again once that port is free."
        )

    def bind_freed_ports(self) -> list[socket.socket]:
        """Listen at each of our ports that has become free, and return the new sockets."""
        freed = _bind_each(self.host, [port for port in self.ports if port not in self.web])
        self.web |= freed
        return list(freed.values())

    def close(self) -> None:
        for listener in (*self.web.values(), self.control):
            listener.close()
        if self.socket_file:
            with suppress(FileNotFoundError):
                os.unlink(self.socket_file)


def listen(settings: Settings, host: str) -> Listeners:
    """Open the sockets. The caller holds the daemon's lock, so an existing socket file is a dead daemon's."""
    pid = str(os.getpid())
    count = int(os.environ.get("LISTEN_FDS", 0)) if os.environ.get("LISTEN_PID") == pid else 0
    passed = [socket.socket(fileno=_FIRST_PASSED_DESCRIPTOR + index) for index in range(count)]
    # systemd's control socket is of no use once its file has been deleted, since nobody can reach it.
    control = next(
        (each for each in passed if each.family == socket.AF_UNIX and os.path.exists(each.getsockname())), None
    )
    passed_web = next((each for each in passed if each.family != socket.AF_UNIX), None)
    host = passed_web.getsockname()[0] if passed_web else host.replace("localhost", "127.0.0.1")
    _require_loopback(host)
    if passed_web:
        passed_web.setblocking(False)
        ports, web = [_port_of(passed_web)], {_port_of(passed_web): passed_web}
    else:
        ports, web = _bind_web(settings, host)
    run_by_systemd = bool(passed) or os.environ.get("SYSTEMD_EXEC_PID") == pid
    socket_file = None if control else settings.socket
    listeners = Listeners(control or _bind_control(settings), host, ports, web, socket_file, run_by_systemd)
    if ports != settings.kept_ports():
        write_atomically(settings.path("port"), " ".join(map(str, ports)).encode())
    return listeners


def _require_loopback(host: str) -> None:
    if not is_loopback(host):
        raise Failure(
            "bad-setting",
            f"{host} is not a loopback address.",
            "Use 127.0.0.1, and reach it from another machine with `ssh -L`.",
        )


def _bind_web(settings: Settings, host: str) -> tuple[list[int], dict[int, socket.socket]]:
    """Return the ports to keep, the usual one first, and a socket for each of them that is free."""
    kept = [] if settings.port else settings.kept_ports()
    web = _bind_each(host, kept)
    if web:
        return kept, web
    if settings.port is None:
        web = _bind_each(host, [DEFAULT_PORT])
    if not web:
        listener = _bind_or_explain(host, settings.port or 0)
        web = {_port_of(listener): listener}
    return [*kept[:1], *web], web


def _port_of(listener: socket.socket) -> int:
    return int(listener.getsockname()[1])


def _bind(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    listener.setblocking(False)
    return listener


def _bind_each(host: str, ports: list[int]) -> dict[int, socket.socket]:
    bound = {}
    for port in ports:
        with suppress(OSError):
            bound[port] = _bind(host, port)
    return bound


def _bind_or_explain(host: str, port: int) -> socket.socket:
    try:
        return _bind(host, port)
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
    # The socket is created with mode 0600. Changing the mode afterwards would give others time to connect.
    usual_mask = os.umask(0o177)
    try:
        control.bind(settings.socket)
    finally:
        os.umask(usual_mask)
    control.listen(_BACKLOG)
    return control
