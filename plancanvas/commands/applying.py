"""`apply`: the only code that writes to a plan."""

from __future__ import annotations

import fcntl
import os
import stat

from plancanvas.client import calls
from plancanvas.commands.guidance import ANSWER_AND_WAIT, with_flags
from plancanvas.commands.invocation import Invocation
from plancanvas.errors import Failure, Json
from plancanvas.files import write_atomically
from plancanvas.planfile import read_plan
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.splices import Splice, documents_in, spliced

_ATTEMPTS = 3
_REASONS = {"changed": "Its text has changed since the person edited it.", "overlaps": "It overlaps another edit."}


def apply_edits(call: Invocation) -> Json:
    asked = {"file": call.file, "ids": call.arguments.get("ids") or []}
    for _ in range(_ATTEMPTS):
        planned = calls.ask(call.settings, "edits", asked)
        call.file = planned["file"]
        if not planned["splices"] or _written(call.file, planned):
            break
    else:
        raise Failure("stale", "The plan keeps changing, so no edit was made.", "Run `{cli} apply {file}` again.")
    is_approved = calls.ask(call.settings, "saved", {"file": call.file})["isApproved"]
    conflicts = [{"id": name, "reason": _REASONS[trouble]} for name, trouble in planned["troubles"].items()]
    status = "conflicts" if conflicts else "applied" if planned["made"] else "nothing"
    result = {"status": status, "applied": planned["made"], "conflicts": conflicts}
    result |= {name: planned[name] for name in ("already", "left") if planned[name]}
    return result | {"next_step": _next_step(result, is_approved)}


def _written(plan: str, planned: Json) -> bool:
    """False if the plan is no longer what the edits were fitted to."""
    try:
        folder = os.open(os.path.dirname(plan), os.O_RDONLY)
        try:
            # Against another `apply`. The folder's lock, since the file is replaced.
            fcntl.flock(folder, fcntl.LOCK_EX)
            content = read_plan(plan)
            if Snapshot.of(content).sha256 != planned["sha256"]:
                return False
            _replace(plan, content, spliced(content, tuple(Splice(*each) for each in planned["splices"])))
        finally:
            os.close(folder)
    except OSError as error:
        advice = "Run `{cli} apply {file}` again once it can be written."
        raise Failure("unwritable", f"{error.filename or plan} cannot be written: {error.strerror}.", advice) from None
    return True


def _replace(plan: str, old: bytes, new: bytes) -> None:
    before = documents_in(old)
    changed = {
        os.path.realpath(f"{plan}/{path}" if path else plan): text
        for path, text in documents_in(new).items()
        if text != before[path]
    }
    # Before any is replaced. A rename would not ask whether the file itself may be written.
    for file in changed:
        os.close(os.open(file, os.O_WRONLY))
    for file, text in changed.items():
        write_atomically(file, text, stat.S_IMODE(os.stat(file).st_mode))


def _next_step(result: Json, is_approved: bool) -> str:
    if is_approved:
        left = "The approval does not cover the edits in `left`: take them as comments. " * ("left" in result)
        return (
            f"The plan is what the person approved. {left}"
            "Run `{cli} end {file}` and `{cli} check {file}`; then implement it."
        )
    steps = ["Read the plan again before you edit it."] * bool(result["applied"])
    steps += ["Make each conflict's edit by hand, or ask under it."] * bool(result["conflicts"])
    steps += ["Those in `left` have been answered under: name one to make it."] * ("left" in result)
    return " ".join([*steps, f"Answer any other comments and wait: run {with_flags(ANSWER_AND_WAIT, '--compact')}."])
