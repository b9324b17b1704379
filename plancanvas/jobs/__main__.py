"""A worker: fills one plan's orders, pickled on stdin and stdout, until the daemon kills it or is gone."""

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
from plancanvas.jobs.parse_cache import Order, ParseCache

JOB_SECONDS = 300
# A large plan is millions of objects that all stay, which the collector would go through again and again.
_ALLOCATIONS_A_COLLECTION = 100_000


def serve() -> None:
    daemon, shelf = os.getppid(), ParseCache()
    # Ctrl-C in the daemon's terminal is for the daemon.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
    limit_address_space(4 * MAX_BYTES)
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(_answer(shelf, pickle.load(sys.stdin.buffer), daemon), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    os._exit(0)


def _answer(shelf: ParseCache, order: Order, daemon: int) -> tuple[object, Exception | None]:
    try:
        return within(JOB_SECONDS, partial(shelf.fill, order), must_yield=lambda _: os.getppid() != daemon), None
    except (Failure, OverBudget) as error:
        return None, error
    except Exception:
        return None, RuntimeError(traceback.format_exc())


serve()
