"""Holds one plan's texts where its jobs run."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from plancanvas.review.snapshot import Snapshot

if TYPE_CHECKING:
    from plancanvas.jobs.parsed_plan import ParsedPlan, Shared

_KEPT_COMPARISONS = 16


class Order(NamedTuple):
    """The job is called with an ParsedPlan for each of `texts`."""

    job: Callable[..., Any]
    texts: list[str]
    # Those that the shelf lacks, each with its format.
    new: list[tuple[Snapshot, str]]
    # All others are dropped.
    kept: set[str]
    newest: str


class ParseCache:
    def __init__(self) -> None:
        self._parsed_plans: dict[str, ParsedPlan] = {}

    @cached_property
    def _shared(self) -> "Shared":
        from plancanvas.jobs.parsed_plan import Shared

        return Shared()

    def fill(self, order: Order) -> Any:
        from plancanvas.jobs.parsed_plan import ParsedPlan

        shared = self._shared
        shared.newest = order.newest
        for snapshot, format in order.new:
            self._parsed_plans[snapshot.sha256] = ParsedPlan(shared, snapshot, format)
        parsed_plans = [self._parsed_plans[sha256] for sha256 in order.texts]
        try:
            return order.job(*parsed_plans)
        finally:
            self._parsed_plans = {sha256: each for sha256, each in self._parsed_plans.items() if sha256 in order.kept}
            recent = list(shared.comparisons.items())[-_KEPT_COMPARISONS:]
            shared.comparisons = {pair: each for pair, each in recent if order.kept.issuperset(pair)}
