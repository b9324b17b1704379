"""Stops work that takes too much processor time or memory, wherever it is, even inside a regular expression.

A timer's signal looks in every few milliseconds. Python hands signals to the main thread alone, so only work that
runs there can be stopped.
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
_LOOK_SECONDS = 0.004
# For work that has been stopped to unwind. If something has swallowed the exception, it is then raised again.
_GRACE_SECONDS = 0.02


class OverBudget(Exception):
    pass


@dataclass(eq=False)
class _Budget:
    seconds: float
    began_at: float
    max_bytes: int
    # The budgets inside it get this share of what they ask for, and to pass one of them is to pass this one.
    share: float
    must_yield: Callable[[float], bool] | None

    def is_passed(self, used: float) -> bool:
        return used > self.seconds or bool(self.must_yield and self.must_yield(used))


class _Stop(BaseException):
    """Libraries catch `Exception`."""


# The outermost first.
_budgets: list[_Budget] = []
_looked_at = 0.0


def within(
    seconds: float, work: Callable[[], T], share: float = 1, must_yield: Callable[[float], bool] | None = None
) -> T:
    """Raises OverBudget in place of the result. Imports, `loading` and full collections are not counted.

    `must_yield` is asked at each look, with the seconds that have been counted.
    """
    global _looked_at
    if threading.current_thread() is not threading.main_thread():
        return work()
    depth, now = len(_budgets), time.thread_time()
    # The peak never falls, so what counts is to raise it.
    max_bytes = max(MAX_BYTES, peak_memory())
    own = _Budget(seconds * (_budgets[0].share if depth else 1), now, max_bytes, share, must_yield)
    try:
        try:
            _budgets.append(own)
            if not depth:
                _looked_at = now
                signal.signal(signal.SIGPROF, _look)
                signal.setitimer(signal.ITIMER_PROF, _LOOK_SECONDS, _LOOK_SECONDS)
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
        del _budgets[depth:]
        if not depth:
            signal.setitimer(signal.ITIMER_PROF, 0)


def loading(work: Callable[[], T]) -> T:
    """For what is done once, costs the same whatever the plan says, and must not be left half done."""
    return work()


def _look(_: int, frame: FrameType | None) -> None:
    global _looked_at
    if _is_loading(frame):
        _excuse()
        return
    now = _looked_at = time.thread_time()
    peak = peak_memory()
    late = (each for each in _budgets if each.is_passed(now - each.began_at))
    # For memory the innermost is blamed first, since it is the one that is growing.
    if passed := next(late, None) or next((each for each in reversed(_budgets) if peak > each.max_bytes), None):
        passed = _budgets[0] if _budgets[0].share < 1 else passed
        for budget in _budgets:
            budget.max_bytes = max(budget.max_bytes, peak)
        passed.seconds, passed.began_at, passed.must_yield = _GRACE_SECONDS, now, None
        raise _Stop(passed)


def _excuse() -> None:
    """The time since the last look."""
    global _looked_at
    now = time.thread_time()
    spent, _looked_at = now - _looked_at, now
    for budget in _budgets:
        budget.began_at += spent


def _note_collection(phase: str, about: dict[str, int]) -> None:
    """A full one takes as long as the heap is large, whichever block it falls into."""
    if phase == "stop" and about["generation"] == 2 and threading.current_thread() is threading.main_thread():
        _excuse()


def _is_loading(frame: FrameType | None) -> bool:
    while frame and frame.f_code is not within.__code__:
        if frame.f_code in _EXCUSED or frame.f_code.co_filename.startswith("<frozen import"):
            return True
        frame = frame.f_back
    return False


_EXCUSED = (loading.__code__, _look.__code__, _note_collection.__code__)
gc.callbacks.insert(0, _note_collection)
