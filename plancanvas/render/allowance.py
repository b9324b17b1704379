"""The budgets of processor time for rendering. Each is several times what the slowest real text needs."""

from collections.abc import Callable
from typing import TypeVar

from plancanvas.host.budget import within

T = TypeVar("T")

COLOURING_SECONDS = 0.5
BLOCK_SECONDS = 1.0
DOCUMENT_SECONDS = 20.0
SECONDS_A_CHARACTER = 15e-6


def as_block(characters: int, work: Callable[[], T]) -> T:
    """Run the work on one block of that many characters. Raise OverBudget if it takes too long."""
    return within(BLOCK_SECONDS + characters * SECONDS_A_CHARACTER, work)


def as_document(characters: int, work: Callable[[], T]) -> T:
    """Run the work on a whole document of that many characters. Raise OverBudget if it takes too long."""
    return within(DOCUMENT_SECONDS + characters * SECONDS_A_CHARACTER, work)
