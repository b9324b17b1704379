"""Names the element that a range of the source is rendered as."""

import re
from bisect import bisect_left
from functools import cached_property

from plancanvas.render.document import Document
from plancanvas.render.elements import Element, Tree
from plancanvas.review.anchors import Anchor
from plancanvas.review.source import Span


class Describer:
    def __init__(self, document: Document) -> None:
        self.document = document

    def headings_above(self, line: int) -> tuple[str, ...]:
        part = self.document.source.part_at(line)
        return tuple(self.document.member(part).headings_above(line - part.offset))

    def describe(self, span: Span) -> Anchor:
        source = self.document.source
        if (part := source.part_at(span.start_line)).path:
            member = Describer(self.document.member(part))
            return (
                member.describe(span.shifted(-part.offset))
                if span.start_line > part.offset
                else Anchor(snippet=part.path)
            )
        found = None
        if not self.document.is_unformatted:
            found = self._in_page(span) if source.format == "html" else self._in_blocks(span)
        words = " ".join(source.quote(span).split())
        if found is None:
            return Anchor("body", "body", words)
        selector, element, tree, is_exact = found
        return Anchor(selector, element.tag, (is_exact and element.tag != "tr" and tree.text_of(element)) or words)

    @cached_property
    def _page(self) -> Tree:
        return Tree(self.document.source.text)

    @cached_property
    def _block_tags(self) -> list[str]:
        return [re.split(r"[\s>]", block.content.html[1:20])[0] for block in self.document.blocks]

    def _in_page(self, span: Span) -> tuple[str, Element, Tree, bool] | None:
        source = self.document.source
        start, end = source.trimmed(*source.offsets(span))
        around = [element for element in self._page.elements if element.start <= start and end <= element.end]
        if not around:
            return None
        element = around[-1]
        # Descendant steps, since a browser adds elements such as <tbody> that the source leaves out.
        selector = " ".join(_step(step) for step in element.lineage())
        return selector, element, self._page, source.trimmed(element.start, element.end) == (start, end)

    def _in_blocks(self, span: Span) -> tuple[str, Element, Tree, bool] | None:
        blocks = self.document.blocks
        index = bisect_left(blocks, span.start_line, key=lambda block: block.last)
        if index == len(blocks):
            return None
        block, tag = blocks[index], self._block_tags[index]
        tree = Tree(block.content.html)
        wanted = (span.start_line - block.first, span.end_line - block.first)
        best, best_lines = tree.elements[0], (0, block.last - block.first)
        for element in tree.elements:
            if (lines := element.attributes.get("data-l")) and element.tag not in ("td", "th"):
                first, last = map(int, lines.split("-"))
                if first <= wanted[0] and wanted[1] <= last:
                    best, best_lines = element, (first, last)
        top = f"main > {tag}:nth-of-type({self._block_tags[: index + 1].count(tag)})"
        return " > ".join([top, *map(_step, best.lineage()[1:])]), best, tree, best_lines == wanted


def _step(element: Element) -> str:
    return f"{element.tag}:nth-of-type({element.nth_of_type})"
