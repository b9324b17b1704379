"""The entry point of both command names."""

from __future__ import annotations

import os
import sys

from plancanvas import __version__
from plancanvas.cli.arguments import COMMANDS, overview, read_arguments
from plancanvas.commands.invocation import STDIN, Invocation
from plancanvas.errors import Failure, Json
from plancanvas.host.output import as_json, write_out
from plancanvas.host.system import require_unix_sockets

NAMES = ("plancanvas", "ecc-plan-canvas")
# These hooks run around every tool call, so they do not load the module of the others.
GATE_EVENTS = ("before-tool", "after-tool")


def run() -> None:
    invoked = os.path.basename(sys.argv[0])
    call = Invocation(invoked if invoked in NAMES else NAMES[0])
    try:
        output = run_command(call, sys.argv[1:])
        if output is not None:
            write_out(output if isinstance(output, str) else as_json(call.finished(output)))
    except OSError:  # Nobody reads our stdout.
        call.exit_code = 1
    # All output is written by now, and tearing the interpreter down would take milliseconds.
    os._exit(call.exit_code)


def run_command(call: Invocation, words: list[str]) -> Json | str | None:
    """Return the command's result or failure, or None if the command has printed its own output."""
    if words[:1] in (["--help"], ["-h"], ["help"]):
        return overview(call.program)
    if words[:1] == ["--version"]:
        return f"{call.program} {__version__}\n"
    try:
        name, call.arguments = read_arguments(call.program, words)
        require_unix_sockets()
        is_piped = name in ("open", "review") and call.arguments["file"] in STDIN
        if call.arguments.get("file") is not None and not is_piped:
            call.use_file(call.arguments["file"])
        is_gate = name == "hook" and call.arguments["event"] in GATE_EVENTS
        module, _, function = ("harness.gate:gate" if is_gate else COMMANDS[name][0]).partition(":")
        # Only this command's module is loaded, and without importlib, to keep the hot commands fast.
        command = getattr(__import__(f"plancanvas.{module}", fromlist=[function]), function)
        output: Json | str | None = command(call)
        return output
    except Failure as known:
        failure = known
    except KeyboardInterrupt:
        failure = Failure("interrupted", "The command was interrupted.", "Run it again.")
    except Exception as error:
        failure = Failure("internal", f"{type(error).__name__}: {error}", "Run `{cli} doctor`, and try again.")
    call.exit_code = 1
    return failure.to_json()
