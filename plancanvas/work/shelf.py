"""One plan's texts where its jobs run, each with what has been worked out of it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from plancanvas.compare.carry import Comparison
from plancanvas.compare.segments import Segmented
from plancanvas.planfile import plan_text
from plancanvas.render.document import Block, Document
from plancanvas.render.plan import render_plan, source_blocks
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.source import Source
from plancanvas.work.annotator import Annotator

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
        self.newest = ""
        # The next save is an edit of the newest revision, whichever was rendered last.
        self.last_document: Document | None = None
        self.comparisons: dict[tuple[str, str], Comparison] = {}
        self._editions: dict[str, Edition] = {}

    def fill(self, order: Order) -> Any:
        self.newest = order.newest
        for snapshot, format in order.new:
            self._editions[snapshot.sha256] = Edition(self, snapshot, format)
        editions = [self._editions[sha256] for sha256 in order.texts]
        try:
            return order.job(*editions)
        finally:
            self._editions = {sha256: each for sha256, each in self._editions.items() if sha256 in order.kept}
            recent = list(self.comparisons.items())[-_KEPT_COMPARISONS:]
            self.comparisons = {pair: each for pair, each in recent if order.kept.issuperset(pair)}


class Edition:
    def __init__(self, shelf: Shelf, snapshot: Snapshot, format: str) -> None:
        self.snapshot = snapshot
        self.source = Source.of_plan(plan_text(snapshot.content), format)
        self._shelf = shelf

    @cached_property
    def document(self) -> Document:
        document = render_plan(self.source, self._shelf.last_document)
        if self.snapshot.sha256 == self._shelf.newest or not self._shelf.last_document:
            self._shelf.last_document = document
        return document

    @cached_property
    def segmented(self) -> Segmented:
        return Segmented(self.source.text, self.source.format, self.document if self.source.format != "html" else None)

    @cached_property
    def annotator(self) -> Annotator:
        return Annotator(self.document, self.snapshot)

    @cached_property
    def _raw_blocks(self) -> list[Block]:
        return source_blocks(self.source)

    def blocks(self, as_source: bool) -> list[Block]:
        return self._raw_blocks if as_source else self.document.blocks

    def compared_with(self, old: "Edition") -> Comparison:
        comparisons, pair = self._shelf.comparisons, (old.snapshot.sha256, self.snapshot.sha256)
        # This one first: the older is rendered from it.
        after = self.segmented
        comparisons[pair] = comparisons.pop(pair) if pair in comparisons else Comparison(old.segmented, after)
        return comparisons[pair]
