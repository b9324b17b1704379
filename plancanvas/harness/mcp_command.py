"""`mcp`, which needs an extra that may not be installed."""

from plancanvas.client.greeting import GREETING
from plancanvas.commands.invocation import Invocation
from plancanvas.errors import Failure
from plancanvas.host.builds import this_build


def mcp(call: Invocation) -> None:
    # The server may run for days before its first call, and the installation may be rewritten meanwhile.
    GREETING["build"] = this_build().digest
    try:
        from plancanvas.harness.mcp_server import build_server
    except ImportError as error:
        raise Failure(
            "missing-extra",
            f"The MCP server cannot start: {error}.",
            "In the clone, run: pipx install --force '.[mcp]'",
        ) from None
    build_server().run()
