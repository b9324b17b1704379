"""Stops work that takes too much processor time or memory, wherever it is, even inside a regular expression.

The renderer puts a budget around each block, and a worker puts one around each job. A timer's signal checks the
budgets every few milliseconds. Python delivers signals only to the main thread, so work on any other thread runs
without a budget. The daemon's own process never uses one.
"""

import gc
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import TypeVar

from plancanvas.host.system import peak_memory

T = TypeVar("T")

MAX_BYTES = 2**30
_CHECK_SECONDS = 0.004
# Stopped work has this long to unwind. If something has swallowed the exception, it is then raised again.
_GRACE_SECONDS = 0.02


class OverBudget(Exception):
    pass


@dataclass(eq=False)
class _Budget:
    seconds: float
    began_at: float
    max_bytes: int
    should_stop: Callable[[], bool] | None

    def is_spent(self, now: float) -> bool:
        return now - self.began_at > self.seconds or bool(self.should_stop and self.should_stop())


class _Stop(BaseException):
    """Unwinds the work. It is no `Exception`, because libraries catch those."""


# The budgets that are in force, the outermost first.
_budgets: list[_Budget] = []
# The processor time and the number of full garbage collections at the last check.
_checked_at = 0.0
_collections = 0


def within(seconds: float, work: Callable[[], T], should_stop: Callable[[], bool] | None = None) -> T:
    """Return the work's result, or raise OverBudget once it has used `seconds` or `should_stop` returns true.

    Imports, `loading` and full garbage collections are not counted, since their cost is not the work's fault.
    """
    global _checked_at, _collections
    if threading.current_thread() is not threading.main_thread():
        return work()
    depth, now = len(_budgets), time.thread_time()
    # The process's peak memory never falls, so only work that raises it can be blamed.
    own = _Budget(seconds, now, max(MAX_BYTES, peak_memory()), should_stop)
    try:
        try:
            _budgets.append(own)
            if not depth:
                _checked_at, _collections = now, _full_collections()
                signal.signal(signal.SIGPROF, _check)
                signal.setitimer(signal.ITIMER_PROF, _CHECK_SECONDS, _CHECK_SECONDS)
            return work()
        finally:
            del _budgets[depth:]
    except _Stop as stop:
        if stop.args[0] is not own:
            raise
        raise OverBudget from None
    except MemoryError:
        raise OverBudget from None
    finally:
        # The signal may have interrupted the inner `finally`.
        del _budgets[depth:]
        if not depth:
            signal.setitimer(signal.ITIMER_PROF, 0)


def loading(work: Callable[[], T]) -> T:
    """Run work that happens once, costs the same for every plan, and must not be left half done."""
    return work()


def _check(_: int, frame: FrameType | None) -> None:
    global _checked_at, _collections
    now, collections = time.thread_time(), _full_collections()
    is_excused = collections != _collections or _is_loading(frame)
    elapsed = now - _checked_at
    _checked_at, _collections = now, collections
    if is_excused:
        for budget in _budgets:
            budget.began_at += elapsed
        return
    peak = peak_memory()
    out_of_time = [budget for budget in _budgets if budget.is_spent(now)]
    # For memory the innermost budget is blamed first, since its work is the one that is growing.
    out_of_memory = [budget for budget in reversed(_budgets) if peak > budget.max_bytes]
    if out_of_time or out_of_memory:
        spent = (out_of_time or out_of_memory)[0]
        for budget in _budgets:
            budget.max_bytes = max(budget.max_bytes, peak)
        spent.seconds, spent.began_at, spent.should_stop = _GRACE_SECONDS, now, None
        raise _Stop(spent)


def _full_collections() -> int:
    return int(gc.get_stats()[-1]["collections"])


def _is_loading(frame: FrameType | None) -> bool:
    """Return whether the frame is inside an import, `loading` or an earlier check, below the innermost budget."""
    while frame and frame.f_code is not within.__code__:
        if frame.f_code in (loading.__code__, _check.__code__) or frame.f_code.co_filename.startswith("<frozen import"):
            return True
        frame = frame.f_back
    return False
