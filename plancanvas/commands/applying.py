"""`apply`: writes the person's edits into the plan. No other command writes to a plan."""

import fcntl
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from plancanvas.client import calls
from plancanvas.commands.guidance import ANSWER_AND_WAIT, KEEP_CONDITIONS, with_flags, work_advice
from plancanvas.commands.invocation import Invocation
from plancanvas.commands.replacing import remove_leftover, replace_if_unchanged
from plancanvas.errors import Failure, Json
from plancanvas.plan.file import read_plan
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.splices import Splice, documents_in, spliced

_ATTEMPTS = 3
_INTERRUPTS = {signal.SIGHUP, signal.SIGINT, signal.SIGTERM}
_REASONS = {"changed": "Its text has changed since the person edited it.", "overlaps": "It overlaps another edit."}


def apply_edits(call: Invocation) -> Json:
    asked = {"file": call.file, "ids": call.arguments.get("ids") or []}
    for _ in range(_ATTEMPTS):
        planned = calls.ask(call.settings, "edits", asked)
        call.file = planned["file"]
        if _write(call, planned):
            break
    else:
        raise Failure("stale", "The plan keeps changing, so no edit was made.", "Run `{cli} apply {file}` again.")
    saved = {"file": call.file, "sha256": planned["editedSha256"] if planned["splices"] else ""}
    terms = calls.ask(call.settings, "saved", saved)
    is_approved, work = terms.pop("isApproved"), terms.pop("work")
    conflicts = [{"id": name, "reason": _REASONS[cause]} for name, cause in planned["conflicts"].items()]
    if conflicts:
        status = "conflicts"
    elif planned["made"]:
        status = "applied"
    else:
        status = "nothing"
    result = {"status": status, "applied": planned["made"], "conflicts": conflicts}
    result |= {name: planned[name] for name in ("already", "left") if planned[name]}
    result |= terms
    return result | {"next_step": _next_step(result, is_approved, work)}


def _write(call: Invocation, planned: Json) -> bool:
    """Write the planned edits. Return False if the plan is no longer the text that they were fitted to."""
    plan = call.file
    try:
        with _locked(os.path.dirname(plan)):
            content = read_plan(plan)
            before = _files(plan, content)
            for file in before:
                remove_leftover(file)
            if not planned["splices"]:
                return True
            if Snapshot.of(content).sha256 != planned["sha256"]:
                return False
            after = _files(plan, spliced(content, tuple(Splice(*each) for each in planned["splices"])))
            with _uninterrupted():
                is_written = _replace_all(before, after)
            if not is_written:
                calls.ask(call.settings, "unsaved", {"file": plan, "ids": planned["made"]})
            return is_written
    except FileNotFoundError:
        # An editor has moved the file aside in order to save it.
        return False
    except OSError as error:
        advice = "Run `{cli} apply {file}` again once it can be written."
        raise Failure("unwritable", f"{error.filename or plan} cannot be written: {error.strerror}.", advice) from None


@contextmanager
def _locked(folder: str) -> Iterator[None]:
    """Keep out any other `apply`. The lock is on the folder, since the file is replaced."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl+C and a harness's timeout, which would leave a copy behind or a folder half edited."""
    blocked_before = signal.pthread_sigmask(signal.SIG_BLOCK, _INTERRUPTS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked_before)


def _files(plan: str, content: bytes) -> dict[str, bytes]:
    """Return the content of each of the plan's documents by its real path."""
    return {os.path.realpath(f"{plan}/{path}" if path else plan): text for path, text in documents_in(content).items()}


def _replace_all(before: dict[str, bytes], after: dict[str, bytes]) -> bool:
    """Replace every file that differs, or none if one of them has been saved meanwhile."""
    changed = {}
    for file in before:
        if after[file] != before[file]:
            # A swap would not ask whether the file itself may be written.
            os.close(os.open(file, os.O_WRONLY))
            # Hard links to one file are written once.
            info = os.stat(file)
            changed[info.st_dev, info.st_ino] = file
    replaced: list[str] = []
    try:
        for file in changed.values():
            if not replace_if_unchanged(file, before[file], after[file]):
                return False
            replaced.append(file)
        return True
    finally:
        if len(replaced) < len(changed):
            for file in replaced:
                replace_if_unchanged(file, after[file], before[file])


def _next_step(result: Json, is_approved: bool, work: str) -> str:
    steps = []
    if work == "paused":
        return work_advice(work, result)
    if is_approved:
        steps.append("The plan is what the person approved.")
        if "left" in result:
            steps.append("The approval does not cover the edits in `left`: take them as comments.")
        steps.append("Run `{cli} end {file}` and `{cli} check {file}`; then implement it.")
        return " ".join([*steps, KEEP_CONDITIONS] if "conditions" in result else steps)
    if result["applied"]:
        steps.append("Read the plan again before you edit it.")
    if result["conflicts"]:
        steps.append("Make each conflict's edit by hand unless the plan says it already, or ask under it.")
    if "left" in result:
        steps.append("You may have declined those in `left`. To make one, run `{cli} apply {file} ID`.")
    if work in ("part", "amended", "declined"):
        return " ".join([*steps, "Answer any other comments with `{cli} reply {file}`.", work_advice(work, result)])
    return " ".join([*steps, f"Answer any other comments and wait: run {with_flags(ANSWER_AND_WAIT, '--compact')}."])
