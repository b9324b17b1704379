"""Cuts a text into the units that are matched between revisions.

A line scanner rather than the Markdown parser: old revisions are compared far more often than shown.
"""

import re
from functools import cached_property
from typing import NamedTuple

from plancanvas.review.source import Source, Span

_FENCE = re.compile(r"[\s>]*(?:[-*+]\s+|\d+[.)]\s+)?(`{3,}(?=[^`]*$)|~{3,})")
_STARTS = re.compile(
    r"[\s>]*(?:(?P<heading>#{1,6}(?:\s|$))|(?P<row>\|)|(?P<rule>([-*_=])(?:\s*\4){2,}\s*$)"
    r"|(?P<item>(?:[-*+]|\d{1,9}[.)])(?:\s|$)))"
)
# Numbering, bullets, ticks and heading depth change without making a block another block.
_MARKER = re.compile(r"[\s>]*(?:#{1,6}\s+|(?:[-*+]|\d{1,9}[.)])\s+(?:\[[ xX~]\]\s+)?)?")
_SINGLE_LINE = {"heading", "row", "rule"}


class Segment(NamedTuple):
    first: int
    last: int
    kind: str
    key: str


class Segmented(Source):
    @cached_property
    def segments(self) -> list[Segment]:
        return split_segments(self.lines, self.format)

    def extent(self, segment: Segment) -> tuple[int, int]:
        return self.offsets(Span.of_lines(segment.first, segment.last))


def split_segments(lines: list[str], format: str) -> list[Segment]:
    if format == "html":
        keys = (" ".join(line.split()) for line in lines)
        return [Segment(number, number, "text", key) for number, key in enumerate(keys, 1) if key]
    segments = []
    index = 0
    while index < len(lines):
        if _is_blank(lines[index]):
            index += 1
            continue
        kind, end = _read_segment(lines, index)
        text = "\n".join(lines[index:end])
        segments.append(Segment(index + 1, end, kind, " ".join(_MARKER.sub("", text, count=1).split())))
        index = end
    return segments


def _is_blank(line: str) -> bool:
    return not line.strip(" \t>")


def _read_segment(lines: list[str], start: int) -> tuple[str, int]:
    end = start + 1
    if fence := _FENCE.match(lines[start]):
        marker = fence[1]
        while end < len(lines):
            closer = lines[end].strip(" \t>")
            end += 1
            if closer.startswith(marker) and not closer.strip(marker[0]):
                break
        return "code", end
    opener = _STARTS.match(lines[start])
    kind = (opener and opener.lastgroup) or "text"
    if kind not in _SINGLE_LINE:
        while end < len(lines) and not (_is_blank(lines[end]) or _STARTS.match(lines[end]) or _FENCE.match(lines[end])):
            end += 1
    return kind, end
