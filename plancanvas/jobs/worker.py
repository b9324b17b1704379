"""The daemon's handle on one worker process. Killing the process ends its job and frees all its memory."""

import asyncio
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple

from plancanvas import HOME
from plancanvas.review.snapshot import Snapshot

# A worker normally starts in a fraction of a second. One that takes longer than this is treated as stuck.
_START_SECONDS = 3


class Request(NamedTuple):
    """One job for a worker. Texts are named by their hashes."""

    job: Callable[..., Any]
    # The job is called with a `ParsedPlan` for each of these.
    texts: list[str]
    # The texts that the worker does not have yet, each with its format.
    new_texts: list[tuple[Snapshot, str]]
    newest: str
    # The id of the `JobQueue` that the texts belong to.
    queue: int
    # The worker drops this queue's other texts, and all texts of other queues than these.
    kept_texts: set[str]
    kept_queues: set[int]


class WorkerDied(Exception):
    pass


class Worker:
    def __init__(self) -> None:
        # Starting the process and using its pipes both block, so a thread of the worker's own does that.
        self._thread = ThreadPoolExecutor(1, "worker")
        self._process = self._thread.submit(_spawn)
        self._ready_at = time.monotonic() + _START_SECONDS
        self._ready = self._thread.submit(self._wait_until_ready)
        self._job_given_at = time.monotonic()

    @property
    def job_seconds(self) -> float:
        """How long ago the latest job began. The time that the process needed to start does not count."""
        return time.monotonic() - max(self._job_given_at, self._ready_at)

    async def run(self, request: Request) -> Any:
        self._job_given_at = time.monotonic()
        result, error = await asyncio.wrap_future(self._thread.submit(self._exchange, request))
        if error:
            raise error
        return result

    def kill(self) -> None:
        self._process.add_done_callback(_kill)
        self._thread.submit(self._reap)
        self._thread.shutdown(wait=False)

    def _wait_until_ready(self) -> None:
        self._receive()
        self._ready_at = time.monotonic()

    def _exchange(self, request: Request) -> Any:
        try:
            self._ready.result()
            stdin = self._process.result().stdin
            assert stdin
            pickle.dump(request, stdin)
            stdin.flush()
            return self._receive()
        except (OSError, EOFError, pickle.UnpicklingError):
            raise WorkerDied from None

    def _receive(self) -> Any:
        stdout = self._process.result().stdout
        assert stdout
        return pickle.load(stdout)

    def _reap(self) -> None:
        # Leaving the `with` block closes the pipes and waits for the process.
        with suppress(OSError), self._process.result():
            pass


def _spawn() -> subprocess.Popen[bytes]:
    # Starting in the folder above this package makes `-m` find this copy, whatever else is installed by its name.
    return subprocess.Popen(
        [sys.executable, "-m", "plancanvas.jobs"],
        cwd=os.path.dirname(HOME),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _kill(process: Future[subprocess.Popen[bytes]]) -> None:
    if not process.exception():
        process.result().kill()
