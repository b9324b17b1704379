"""The parsed texts that a worker keeps between jobs. The daemon says with each request which of them to keep."""

from dataclasses import dataclass, field
from typing import Any

from plancanvas.jobs.parsed_plan import ParsedPlan, Shared
from plancanvas.jobs.worker import Request

_KEPT_COMPARISONS = 16


@dataclass
class _QueueCache:
    """The texts of one plan, by their hashes."""

    parsed: dict[str, ParsedPlan] = field(default_factory=dict)
    shared: Shared = field(default_factory=Shared)

    def keep_only(self, hashes: set[str]) -> None:
        self.parsed = {sha256: parsed for sha256, parsed in self.parsed.items() if sha256 in hashes}
        recent = list(self.shared.comparisons.items())[-_KEPT_COMPARISONS:]
        self.shared.comparisons = {pair: comparison for pair, comparison in recent if hashes.issuperset(pair)}


class ParseCache:
    def __init__(self) -> None:
        self._by_queue: dict[int, _QueueCache] = {}

    def run(self, request: Request) -> Any:
        """Call the request's job with its texts, and return the result."""
        self._by_queue = {queue: cache for queue, cache in self._by_queue.items() if queue in request.kept_queues}
        if not request.texts:
            return request.job()
        cache = self._by_queue.setdefault(request.queue, _QueueCache())
        cache.shared.newest = request.newest
        for snapshot, format in request.new_texts:
            cache.parsed[snapshot.sha256] = ParsedPlan(cache.shared, snapshot, format)
        try:
            return request.job(*(cache.parsed[sha256] for sha256 in request.texts))
        finally:
            cache.keep_only(request.kept_texts)
