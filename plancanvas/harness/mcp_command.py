"""`mcp`, which needs an extra that may not be installed."""

from plancanvas.commands.invocation import Invocation
from plancanvas.errors import Failure


def mcp(call: Invocation) -> None:
    try:
        from plancanvas.harness.mcp_server import build_server
    except ImportError as error:
        raise Failure(
            "missing-extra",
            f"The MCP server cannot start: {error}.",
            "In the clone, run: pipx install --force '.[mcp]'",
        ) from None
    build_server().run()
