"""The first exchange on each connection, in which the daemon says whether it serves this command.

A daemon serves only commands of its own build (`host/builds.py`). It accepts a command by naming that build, and
refuses an older one with an error. A daemon that does neither is to be replaced.
"""

from __future__ import annotations

from plancanvas import HOME, __version__
from plancanvas.client.connection import Connection, Disconnected
from plancanvas.errors import Failure
from plancanvas.host.settings import START_SECONDS, Settings

# What this process says of itself. `build` is added once it is known, because the files in `home` may be rewritten
# while a waiter or the MCP server goes on running the code that it loaded.
GREETING = {"home": HOME, "version": __version__}


def greet(settings: Settings, timeout: float = START_SECONDS) -> tuple[Connection | None, bool]:
    """Return a connection to the running daemon, if there is one, and whether this command must replace that daemon."""
    connection = Connection.open(settings)
    if connection is None:
        return None, False
    try:
        hello = connection.call("hello", GREETING, timeout)
        if "build" not in hello and hello["systemd"]:
            raise _unit_is_outdated(hello["version"])
    except Disconnected:
        connection.close()
        return None, False
    except Failure:
        connection.close()
        raise
    if "build" not in hello:
        return connection, True
    connection.build = GREETING["build"] = hello["build"]
    return connection, False


def _unit_is_outdated(version: str) -> Failure:
    return Failure(
        "other-build",
        f"systemd runs a daemon of another build of plancanvas (version {version}). No feedback is lost.",
        "Run `systemctl --user restart plancanvas.service`, and then the command again. "
        "If this error returns, the unit runs another installation: run `{cli} setup systemd` before the restart.",
    )
