"""Starts the daemon or the browser, detached from the command."""

from __future__ import annotations

import json
import os
import select
import subprocess
import sys
import time
from contextlib import closing, suppress

from plancanvas import HOME, __version__
from plancanvas.client import diagnosis
from plancanvas.client.connection import Connection, Disconnected
from plancanvas.client.greeting import GREETING, greet
from plancanvas.errors import Failure
from plancanvas.host import lock
from plancanvas.host.settings import ATTEMPTS, START_SECONDS, Settings
from plancanvas.host.system import launcher_path

QUICK_FAILURE_SECONDS = 0.2


def start_daemon(settings: Settings) -> Connection:
    """Return a connection to a daemon that serves this command, after replacing or starting one if necessary."""
    diagnosis.refuse_start_in_sandbox(settings)
    lock.prepare_state_dir(settings)
    # Commands take turns, so of twenty at once one starts a daemon and the others find it.
    turn = lock.acquire(settings, "start.lock", 2 * START_SECONDS)
    if turn is None:
        raise diagnosis.unresponsive(settings)
    try:
        deadline, starts = time.monotonic() + START_SECONDS, 0
        while time.monotonic() < deadline:
            connection, must_replace = greet(settings)
            if connection and not must_replace:
                return connection
            if connection:
                with closing(connection), suppress(Disconnected):
                    _require_unchanged_installation()
                    connection.call("stop", {"replacing": True})
            if lock.daemon_is_running(settings):
                time.sleep(0.005)
            elif starts == ATTEMPTS:
                raise diagnosis.keeps_crashing(settings)
            else:
                starts += 1
                _require_unchanged_installation()
                _spawn(settings)
                _update_launcher()
        raise diagnosis.unresponsive(settings)
    finally:
        os.close(turn)


def start_detached(command: list[str]) -> int | None:
    """Start a program, and return its exit status if it ends at once. A browser may run for days."""
    reading, writing = os.pipe()
    _detach('("$@" >/dev/null 2>&1; echo $?)', command, dict(os.environ), writing)
    with open(reading, "rb", buffering=0) as pipe:
        status = pipe.read(16).strip() if _becomes_readable(reading, QUICK_FAILURE_SECONDS) else b""
    return int(status) if status.isdigit() else None


def _becomes_readable(descriptor: int, seconds: float) -> bool:
    readable, _, _ = select.select([descriptor], [], [], seconds)
    return bool(readable)


def _detach(script: str, command: list[str], environment: dict[str, str], output: int) -> None:
    """Run the shell script in a session of its own, holding none of our streams, and close `output`.

    The shell in between exits at once, so a harness that kills the command's process tree does not reach the script.
    """
    try:
        subprocess.run(
            ["/bin/sh", "-c", f"{script} &", "sh", *command],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    finally:
        os.close(output)


def _require_unchanged_installation() -> None:
    """Fail if the installation no longer holds the code that this process runs. Its daemon would refuse us."""
    if "build" not in GREETING:
        return
    # Imported here, so that a cold `open` does not pay for it.
    from plancanvas.host.builds import Build

    if Build.at(HOME, __version__).digest != GREETING["build"]:
        raise Failure(
            "other-build",
            "plancanvas has been installed anew or moved since this process started. No feedback is lost.",
            "Run the command again. If it had been waiting, leave out its replies, which are posted. "
            "An MCP server must be restarted first.",
        )


def _update_launcher() -> None:
    if os.path.exists(launcher_path()):
        from plancanvas.host.launcher import follow_this_installation  # Only needed after `setup`.

        follow_this_installation()


def _spawn(settings: Settings) -> None:
    """Start a daemon, and wait until it is ready or has exited. Raise the failure that it reports, if any."""
    reading, writing = os.pipe()
    # -P keeps Python from importing a folder named plancanvas from the agent's working directory.
    command = [sys.executable, "-P", "-m", "plancanvas.daemon"]
    _detach('"$@"', command, os.environ | {"PLANCANVAS_STATE_DIR": settings.state_dir}, writing)
    output = b""
    with open(reading, "rb", buffering=0) as pipe:
        while _becomes_readable(reading, START_SECONDS) and (chunk := pipe.read(1 << 16)):
            output += chunk
    last_line = output.decode(errors="replace").strip().rpartition("\n")[2]
    if last_line.startswith("{"):
        report = json.loads(last_line)
        if "error" in report and report["code"] != "already-running":
            raise Failure.from_json(report)
    elif last_line:
        raise Failure(
            "daemon-failed", f"The daemon could not start: {last_line}", "Run `{cli} server` to see it fail in full."
        )
