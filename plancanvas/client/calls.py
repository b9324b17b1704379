"""Sends requests to the daemon. An outdated daemon is replaced first, and a missing one is started."""

from __future__ import annotations

import os
import signal
import time

from plancanvas.client import diagnosis
from plancanvas.client.connection import Connection, Disconnected
from plancanvas.client.greeting import greet
from plancanvas.errors import Json
from plancanvas.host.lock import daemon_is_running
from plancanvas.host.settings import ATTEMPTS, Settings

# Daemons of every build answer these methods, so they need no greeting.
_PUBLIC_METHODS = ("hello", "stop")


def ask_if_running(
    settings: Settings, method: str, params: Json | None = None, timeout: float = 10, may_replace: bool = True
) -> Json | None:
    """Return the daemon's answer, or None if no daemon runs. A daemon that systemd lets sleep is not woken.

    An outdated daemon is replaced. Without `may_replace`, it counts as not running.
    """
    deadline = time.monotonic() + timeout
    while daemon_is_running(settings):
        if method in _PUBLIC_METHODS:
            connection, must_replace = Connection.open(settings), False
        else:
            connection, must_replace = greet(settings, timeout)
        if connection and must_replace:
            connection.close()
            if not may_replace:
                return None
            connection = connect(settings)
        if connection:
            try:
                result = connection.call(method, params, timeout)
                if method == "stop":
                    connection.wait_until_closed()
                return result
            except Disconnected:
                pass
            finally:
                connection.close()
        if time.monotonic() > deadline:
            raise diagnosis.unresponsive(settings)
        time.sleep(0.01)  # The daemon is starting or stopping.
    return None


def ask(settings: Settings, method: str, params: Json) -> Json:
    """Return the daemon's answer, starting a daemon if none runs.

    A request is sent again if the daemon dies. That is safe, because every request that adds something carries an
    id.
    """
    for _ in range(ATTEMPTS):
        connection = connect(settings)
        try:
            return connection.call(method, params)
        except Disconnected:
            continue
        finally:
            connection.close()
    raise diagnosis.keeps_crashing(settings)


def connect(settings: Settings) -> Connection:
    """Return a connection to a daemon that serves this command."""
    connection, must_replace = greet(settings)
    if connection and not must_replace:
        return connection
    if connection:
        connection.close()
    from plancanvas.client.launch import start_daemon  # A warm command does not pay for `subprocess`.

    return start_daemon(settings)


def identity(session: str = "") -> Json:
    """Return the parameters by which the daemon finds the agent behind this command.

    Under `nohup` there is no pid, since the command is meant to outlive its parent.
    """
    from plancanvas.host.sessions import sessions_in  # The hooks load this module too, and have no need of that one.

    process = {} if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else {"pid": os.getpid()}
    return process | {"sessions": [session] if session else sessions_in(os.environ)}


def request_id() -> str:
    return os.urandom(8).hex()
