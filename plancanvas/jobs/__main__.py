"""A worker's main loop. It reads pickled requests on stdin and answers on stdout, until it is killed or orphaned."""

import gc
import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from functools import partial

from plancanvas.errors import Failure
from plancanvas.host.budget import MAX_BYTES, OverBudget, within
from plancanvas.host.system import limit_address_space
from plancanvas.jobs.parse_cache import ParseCache
from plancanvas.jobs.worker import Request

JOB_SECONDS = 300
# A parsed plan is many objects that all stay alive, and the collector would go through them again and again.
_ALLOCATIONS_PER_COLLECTION = 20_000


def serve() -> None:
    daemon_pid = os.getppid()
    cache = ParseCache()
    # Ctrl-C in the daemon's terminal is meant for the daemon.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    limit_address_space(4 * MAX_BYTES)
    with suppress(EOFError, BrokenPipeError):
        _send("ready")
        while True:
            _send(_answer(cache, pickle.load(sys.stdin.buffer), daemon_pid))
    os._exit(0)


def _send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _answer(cache: ParseCache, request: Request, daemon_pid: int) -> tuple[object, Exception | None]:
    """Return the job's result and its error, one of which is None."""
    try:
        result = within(JOB_SECONDS, partial(cache.run, request), should_stop=lambda: os.getppid() != daemon_pid)
    except (Failure, OverBudget) as error:
        return None, error
    except Exception:
        return None, RuntimeError(traceback.format_exc())
    return result, None


serve()
