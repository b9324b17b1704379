"""Identifies processes by pid and start time, since a bare pid may have been given to another process."""

import os
from typing import NamedTuple

import psutil

from plancanvas.host.system import IS_MAC, WRAPPER_PROGRAMS

# An orphan's adoptive parent says nothing about who started it.
_ADOPTERS = {"systemd", "launchd", "init", "tini", "docker-init", "dumb-init"}
# A stored start time may have been rounded the other way.
_START_TOLERANCE_SECONDS = 0.05


class Process(NamedTuple):
    pid: int
    started: float

    @classmethod
    def of(cls, process: psutil.Process) -> "Process":
        return cls(process.pid, _start_time(process))

    def is_alive(self) -> bool:
        try:
            process = psutil.Process(self.pid)
            is_same = abs(Process.of(process).started - self.started) < _START_TOLERANCE_SECONDS
            return is_same and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False
        except psutil.AccessDenied:
            return True


def this_process() -> Process:
    return Process.of(psutil.Process())


def process_with(pid: int) -> Process | None:
    """Return the process that has this pid now, if there is one."""
    try:
        return Process.of(psutil.Process(pid))
    except (psutil.Error, ValueError, OverflowError):
        return None


def agent_behind(pid: int) -> Process | None:
    """Return the lasting process that ran the command `pid`, or None if that cannot be told."""
    try:
        process = psutil.Process(pid).parent()
        while process and process.pid > 1 and process.name() not in _ADOPTERS:
            if not _is_wrapper(process):
                return Process.of(process)
            process = process.parent()
    except psutil.Error:
        pass
    return None


def are_siblings(one: Process, other: Process) -> bool:
    """Return whether both processes are helpers of one application, which has a name like theirs."""
    try:
        first, second = psutil.Process(one.pid), psutil.Process(other.pid)
        parent = first.parent()
        return bool(parent and parent == second.parent() and first.name().startswith(parent.name()))
    except psutil.Error:
        return False


def _start_time(process: psutil.Process) -> float:
    """Return the kernel's own record of when the process started, which stays the same when the clock is set."""
    if IS_MAC:
        # No public call serves here: `create_time` adds the size of a clock step, whichever way the clock went.
        return round(float(process._proc.create_time(monotonic=True)), 2)  # type: ignore[attr-defined]
    return round(process.create_time() - psutil.boot_time(), 2)


def _is_wrapper(process: psutil.Process) -> bool:
    # A shell script goes by its own name, so the program counts as well.
    program = os.path.basename(next(iter(process.cmdline()), "")).lstrip("-")
    return process.name() in WRAPPER_PROGRAMS or program in WRAPPER_PROGRAMS
