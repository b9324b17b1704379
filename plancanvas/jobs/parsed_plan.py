"""One text of a plan in a worker, parsed on demand and cached. Jobs are given these as their arguments."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from plancanvas.compare.carry import Comparison
from plancanvas.compare.segments import Segmented
from plancanvas.jobs.annotator import Annotator
from plancanvas.jobs.listing import NOTHING, Listing
from plancanvas.plan.file import plan_text
from plancanvas.render.document import Block, Document
from plancanvas.render.plan import render_plan, source_blocks
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.source import Source

if TYPE_CHECKING:
    from plancanvas.checks.mentions import Mention, MentionCache


@dataclass
class Shared:
    """What the texts of one plan share, so that the work on one revision speeds up the next."""

    # The hash of the newest revision.
    newest: str = ""
    # Rendering reuses this document's blocks. It is the newest revision's, since the next save is an edit of that.
    last_document: Document | None = None
    comparisons: dict[tuple[str, str], Comparison] = field(default_factory=dict)
    passages: "MentionCache" = field(default_factory=dict)


class ParsedPlan:
    def __init__(self, shared: Shared, snapshot: Snapshot, format: str) -> None:
        self.snapshot = snapshot
        self.source = Source.of_plan(plan_text(snapshot.content), format)
        self._shared = shared
        self._listings: dict[bool, Listing] = {}

    @cached_property
    def document(self) -> Document:
        document = render_plan(self.source, self._shared.last_document)
        if self.snapshot.sha256 == self._shared.newest or not self._shared.last_document:
            self._shared.last_document = document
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

    def variant(self, snapshot: Snapshot) -> "ParsedPlan":
        """Return another text of the same plan."""
        return ParsedPlan(self._shared, snapshot, self.source.format)

    def blocks(self, as_source: bool) -> list[Block]:
        return self._raw_blocks if as_source else self.document.blocks

    def mentions(self) -> list["Mention"]:
        # Only a plan in a repository needs this module, and `check` imports this file too.
        from plancanvas.checks.mentions import mentions_in

        return mentions_in(self.segmented, self._shared.passages)

    def listing(self, as_source: bool) -> Listing:
        if as_source not in self._listings:
            self._listings[as_source] = Listing.of(self.document, self.blocks(as_source))
        return self._listings[as_source]

    def listing_named(self, name: str) -> Listing:
        """Return the listing with this name, or an empty one if another worker made it."""
        return next((listing for listing in self._listings.values() if listing.name == name), NOTHING)

    def compared_with(self, old: "ParsedPlan") -> Comparison:
        comparisons, pair = self._shared.comparisons, (old.snapshot.sha256, self.snapshot.sha256)
        # The newer text is rendered first, so that the older one can reuse its blocks.
        after = self.segmented
        comparisons[pair] = comparisons.pop(pair) if pair in comparisons else Comparison(old.segmented, after)
        return comparisons[pair]
