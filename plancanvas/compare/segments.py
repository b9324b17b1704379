"""Cuts one revision into segments. A segment is one of the renderer's units, at its place in the source."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from plancanvas.compare.words import WordMatcher
from plancanvas.host.budget import OverBudget
from plancanvas.render.allowance import as_document
from plancanvas.render.document import Block, Document
from plancanvas.render.elements import Tree
from plancanvas.render.html_units import html_units
from plancanvas.render.plan import name_block, render_plan, source_blocks
from plancanvas.render.units import Kind, Unit
from plancanvas.review.folder_text import NAME_SIGN
from plancanvas.review.source import Source, Span


class Segment(NamedTuple):
    """A paragraph, heading, list item, table row or the like, on the lines from `first` to `last`.

    `key` is the text by which it is aligned. In a folder plan, each document starts with a segment of the kind `name`.
    """

    first: int
    last: int
    kind: Kind
    key: str
    unit: Unit
    # The unit's own line numbers count from this line.
    origin: int

    @property
    def span(self) -> Span:
        return Span(self.first, self.unit.start_column, self.last, self.unit.end_column)


class Segmented(Source):
    """A revision's text with its segments."""

    def __init__(self, text: str, format: str = "markdown", document: Document | None = None) -> None:
        """Pass the text's rendering as `document` if it is at hand, so that the text is not rendered again."""
        super().__init__(text, format)
        self._document = document
        self.matcher = WordMatcher()

    @cached_property
    def segments(self) -> list[Segment]:
        if self.format == "folder":
            return list(self._folder_segments(self._document or render_plan(self)))
        if self.format == "html":
            with suppress(OverBudget):
                units = as_document(len(self.text), lambda: html_units(Tree(self.text)))
                return [Segment(unit.first + 1, unit.last + 1, unit.kind, unit.key, unit, 1) for unit in units]
            return list(self._block_segments(source_blocks(self)))
        return list(self._block_segments((self._document or render_plan(self)).blocks))

    @cached_property
    def keys(self) -> list[str]:
        return [segment.key for segment in self.segments]

    @cached_property
    def units(self) -> list[Unit]:
        return [segment.unit for segment in self.segments]

    @cached_property
    def unique(self) -> dict[str, int]:
        """The index of each key that occurs exactly once."""
        counts = Counter(self.keys)
        return {key: index for index, key in enumerate(self.keys) if counts[key] == 1}

    def titles_above(self, index: int) -> list[int]:
        """Return the indexes of the last heading and the last document name before the segment."""
        found = []
        for titles in self._titles:
            count = bisect_left(titles, index)
            if count:
                found.append(titles[count - 1])
        return found

    @cached_property
    def _titles(self) -> list[list[int]]:
        return [
            [index for index, each in enumerate(self.segments) if each.kind == kind] for kind in ("heading", "name")
        ]

    def extent(self, segment: Segment) -> tuple[int, int]:
        return self.offsets(segment.span)

    def reaching_into(self, start: int, end: int) -> range:
        """Return the indexes of the segments that lie at least partly between those offsets."""
        # Narrow the search by lines first, which is quicker than by offsets.
        low = bisect_left(self.segments, self.position(start)[0], key=attrgetter("last"))
        high = max(bisect_right(self.segments, self.position(end)[0], key=attrgetter("first")), low)
        low = bisect_right(self.segments, start, low, high, key=lambda segment: self.extent(segment)[1])
        return range(low, bisect_right(self.segments, end - 1, low, high, key=lambda segment: self.extent(segment)[0]))

    def is_syntax(self, line: int) -> bool:
        index = bisect_right(self.segments, line, key=lambda segment: segment.first) - 1
        return index >= 0 and (self.segments[index].first, self.segments[index].kind) == (line, "syntax")

    def _folder_segments(self, folder: Document) -> Iterator[Segment]:
        for part, member in folder.members.items():
            # The sign in the key keeps a document's name from matching a paragraph with the same text.
            yield Segment(
                part.offset, part.offset, "name", NAME_SIGN + part.path, name_block(part).content.units[0], part.offset
            )
            if member.segments is None:
                member.segments = Segmented(member.source.text, part.format, member).segments
            for first, last, kind, key, unit, origin in member.segments:
                yield Segment(first + part.offset, last + part.offset, kind, key, unit, origin + part.offset)

    def _block_segments(self, blocks: list[Block]) -> Iterator[Segment]:
        for origin, block_last, content in blocks:
            line = origin
            for unit in content.units:
                first, last = origin + unit.first, origin + unit.last
                while first < last and self._is_blank(first):
                    first += 1
                while first < last and self._is_blank(last) and not unit.keeps_spacing:
                    last -= 1
                if line < first:
                    yield from self._syntax_segments(line, first)
                yield Segment(first, last, unit.kind, unit.key, unit, origin)
                line = last + 1
            if line <= block_last:
                yield from self._syntax_segments(line, block_last + 1)

    def _syntax_segments(self, start: int, stop: int) -> Iterator[Segment]:
        """Yield a segment for each line that the page does not show, since the source view can comment on it."""
        for line in range(start, stop):
            if not self._is_blank(line):
                key = "".join(self.lines[line - 1].split())
                yield Segment(line, line, "syntax", key, Unit(0, 0, "syntax", key), line)

    def _is_blank(self, line: int) -> bool:
        return not self.lines[line - 1].strip(" \t>")
