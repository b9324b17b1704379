"""A plan as the passages that a person reads, each with what stands around it and the way back to its source."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from html import unescape

from plancanvas.compare.meaning import CELL, tokens_of
from plancanvas.compare.segments import Segment, Segmented
from plancanvas.review.source import Span

# A passage without any of these names no code, and is not worth reading closely.
_MAY_NAME = re.compile(r"[\w)\]]/|\w\.[A-Za-z]|\w\(|\.\w+ignore|[a-z]file\b|LICENSE")
_OWN_LINK = re.compile(r'<a\b[^>]*? href="([^"]*)"')
_OWN_CODE = re.compile(r"</?(?:code|tt|kbd)\b")


@dataclass
class Passage:
    segment: Segment
    # The path of its document, from the plan's folder.
    document: str
    heading: str
    # The item that it is nested in, and the paragraph above its list, table or code.
    lead_ins: tuple[str, ...]
    text: str = ""
    # Ranges of `text`.
    code: list[tuple[int, int]] = field(default_factory=list)
    links: list[tuple[int, int, str]] = field(default_factory=list)
    cell_starts: list[int] = field(default_factory=list)
    # For each word its start in `text`, and its range in the source.
    _starts: list[int] = field(default_factory=list)
    _places: list[tuple[int, int]] = field(default_factory=list)

    @property
    def is_listing(self) -> bool:
        return self.segment.kind == "code" or self.segment.unit.html.startswith("<pre")

    def identity(self, source: Segmented) -> Hashable:
        """All that reading it depends on, but for its place."""
        first, last, _, _, unit, origin = self.segment
        return unit, first - origin, self.document, self.heading, self.lead_ins, *source.lines[first - 1 : last]

    def span(self, source: Segmented, start: int, end: int) -> Span:
        first, last = (bisect_right(self._starts, at) - 1 for at in (start, end - 1))
        low = min(self._places[first][0] + start - self._starts[first], self._places[first][1])
        return source.span(low, min(self._places[last][0] + end - self._starts[last], self._places[last][1]))

    def read(self, source: Segmented) -> "Passage":
        words, length = [], 0
        code_start, link_start, address = None, 0, ""
        for token in tokens_of(source, self.segment):
            shown, markup = token.shown, token.meaning if token.is_markup else ""
            if markup == "`" or _OWN_CODE.match(markup):
                self.code += [] if code_start is None else [(code_start, length)]
                code_start = length if code_start is None else None
            elif markup == "[" or _OWN_LINK.match(markup):
                link_start, address = length, unescape("".join(_OWN_LINK.findall(markup)))
            elif markup.startswith(("](", "</a>")):
                self.links.append((link_start, length, markup[2:-1] if markup[0] == "]" else address))
            elif markup.startswith((CELL, "<td", "<th")):
                shown = " | "
                self.cell_starts.append(length)
            if shown:
                self._starts.append(length)
                self._places.append((token.start, token.end))
                words.append(shown)
                length += len(shown)
        self.text = "".join(words).replace("\xa0", " ")
        return self


def passages_of(source: Segmented) -> Iterator[Passage]:
    """Not yet read."""
    heading, paragraph, items = "", "", dict[int, str]()
    for segment in source.segments:
        depth = sum(container.name == "li" for container in segment.unit.containers)
        items = {level: words for level, words in items.items() if level < depth + (segment.kind != "item")}
        if segment.kind in ("heading", "name"):
            heading, paragraph = segment.key if segment.kind == "heading" else "", ""
        is_prose = segment.kind == "text" and not depth
        if segment.kind in ("text", "item", "heading", "row", "code") and _MAY_NAME.search(segment.key):
            lead_ins = (*reversed(items.values()), *([] if is_prose else [paragraph]))
            yield Passage(segment, source.part_at(segment.first).path, heading, lead_ins)
        if segment.kind == "item":
            items[depth] = segment.key
        elif is_prose:
            paragraph = segment.key
