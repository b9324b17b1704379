"""Makes an agent that picks a plan up the one whom the plan's gate binds."""

from plancanvas.commands.invocation import Invocation
from plancanvas.errors import Failure
from plancanvas.host.output import progress
from plancanvas.host.sessions import is_run_by_agent


def adopt(call: Invocation) -> None:
    """Offer to take the plan. A person at a terminal only looks, and the daemon keeps it for an agent at work."""
    if not call.session and not is_run_by_agent():
        return
    from plancanvas.client import calls

    try:
        calls.ask(call.settings, "adopt", {"file": call.file} | calls.identity(call.session))
    except Failure as failure:
        progress(f"The person cannot pause this work or write to you: {failure}")
