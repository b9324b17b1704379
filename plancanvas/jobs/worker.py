"""A process that does one plan's jobs. Killing it ends them, and gives all their memory back."""

import asyncio
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from plancanvas import HOME
from plancanvas.jobs.parse_cache import Order

# So that the daemon, the browser and the agent come first.
_NICENESS = 10


class WorkerDied(Exception):
    pass


class Worker:
    def __init__(self) -> None:
        # In the folder that holds this very package, whatever else is installed by its name.
        command, folder = [sys.executable, "-m", "plancanvas.jobs"], os.path.dirname(HOME)
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self._process = subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, stderr=nowhere)
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, self._process.pid, _NICENESS)
        self._thread = ThreadPoolExecutor(1)

    async def fill(self, order: Order) -> Any:
        result, error = await asyncio.wrap_future(self._thread.submit(self._exchange, order))
        if error:
            raise error
        return result

    def kill(self) -> None:
        self._process.kill()
        self._thread.submit(self._bury)
        self._thread.shutdown(wait=False)

    def _exchange(self, order: Order) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        try:
            pickle.dump(order, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise WorkerDied from None

    def _bury(self) -> None:
        # Leaving closes its pipes, and waits for it.
        with suppress(OSError), self._process:
            pass
