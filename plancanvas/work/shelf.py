"""Holds one plan's texts where its jobs run."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from plancanvas.review.snapshot import Snapshot

if TYPE_CHECKING:
    from plancanvas.work.edition import Edition, Shared

_KEPT_COMPARISONS = 16


class Order(NamedTuple):
    """The job is called with an Edition for each of `texts`."""

    job: Callable[..., Any]
    texts: list[str]
    # Those that the shelf lacks, each with its format.
    new: list[tuple[Snapshot, str]]
    # All others are dropped.
    kept: set[str]
    newest: str


class Shelf:
    def __init__(self) -> None:
        self._editions: dict[str, Edition] = {}

    @cached_property
    def _shared(self) -> "Shared":
        from plancanvas.work.edition import Shared

        return Shared()

    def fill(self, order: Order) -> Any:
        from plancanvas.work.edition import Edition

        shared = self._shared
        shared.newest = order.newest
        for snapshot, format in order.new:
            self._editions[snapshot.sha256] = Edition(shared, snapshot, format)
        editions = [self._editions[sha256] for sha256 in order.texts]
        try:
            return order.job(*editions)
        finally:
            self._editions = {sha256: each for sha256, each in self._editions.items() if sha256 in order.kept}
            recent = list(shared.comparisons.items())[-_KEPT_COMPARISONS:]
            shared.comparisons = {pair: each for pair, each in recent if order.kept.issuperset(pair)}
