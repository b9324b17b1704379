"""The first exchange with a daemon, which says whether it is to serve this command."""

from __future__ import annotations

from plancanvas import HOME, __version__
from plancanvas.client.connection import Connection, Disconnected
from plancanvas.errors import Json
from plancanvas.host.output import progress
from plancanvas.host.settings import START_SECONDS, Settings

GREETING = {"home": HOME, "version": __version__}


def greet(settings: Settings) -> tuple[Connection | None, bool]:
    """A connection to the running daemon, and whether that daemon is for us to replace."""
    connection = Connection.open(settings)
    if connection is None:
        return None, False
    try:
        hello = connection.call("hello", GREETING, patience=START_SECONDS)
    except Disconnected:
        connection.close()
        return None, False
    if is_outdated(hello) and hello["systemd"]:
        progress(
            f"The daemon is from an earlier installation (version {hello['version']}). "
            "To update it, restart the unit: systemctl --user restart plancanvas.service"
        )
    return connection, is_outdated(hello) and not hello["systemd"]


def is_outdated(hello: Json) -> bool:
    """Only the first release does not say."""
    return bool(hello.get("outdated", True))
