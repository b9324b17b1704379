"""The checks of `doctor` for the gate. A gate that fails decides nothing, so nobody would notice otherwise."""

import json
import os
import shlex
import subprocess
import tempfile
import time
from contextlib import suppress

from plancanvas.errors import Failure
from plancanvas.harness.gate import FAILURE_FILE
from plancanvas.host.in_play import Play, keys_in_play, write_play
from plancanvas.host.settings import Settings

RECENT_SECONDS = 24 * 3600
_HOOK_SECONDS = 10


def recent_failure(settings: Settings) -> str:
    path = settings.path(FAILURE_FILE)
    with suppress(OSError, ValueError, KeyError), open(path, encoding="ascii") as file:
        failure = json.load(file)
        if time.time() - failure["at"] < RECENT_SECONDS:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(failure["at"]))
            raise Failure(
                "doctor",
                f"The hook around tool calls failed at {when}, and may have let a call through: {failure['error']}",
                f"Mend the cause, and then run: rm {shlex.quote(path)}",
            )
    with suppress(OSError):
        return f"No failure in the last day. Plans in play: {len(keys_in_play(settings.state_dir))}."
    return "No failure in the last day."


def refuses_early_edit(command: str) -> bool:
    """Run a harness's hook on an edit under a made-up review, in a state folder of its own."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = os.path.realpath(temporary)
        plan = os.path.join(folder, "plan.md")
        write_play(folder, Play("trial", plan, folder, session="doctor:trial", hold="review", updated=time.time()))
        edit = {"session_id": "trial", "cwd": folder, "tool_name": "Write", "tool_input": {"file_path": "a.py"}}
        try:
            done = subprocess.run(
                ["/bin/sh", "-c", command],
                input=json.dumps(edit).encode(),
                env=os.environ | {"PLANCANVAS_STATE_DIR": folder},
                capture_output=True,
                timeout=_HOOK_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return False
    return b'"deny"' in done.stdout
