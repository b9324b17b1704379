"""Quotes a range without the spacing that means nothing, so that two quotes differ only where the plan does."""

import re

from plancanvas.compare.segments import Segment, Segmented
from plancanvas.render.text import UNSPACED
from plancanvas.render.units import FRONT_MATTER
from plancanvas.review.source import Span

_UNSPACED_LINE_BREAK = re.compile(rf"(?<={UNSPACED.pattern})\n[ \t]*(?={UNSPACED.pattern})")
_QUOTATION_MARKS = re.compile(r"\n[ \t>]*")
# The spaces in a code span count, and so does the indentation that nests an item.
_SPACING = re.compile(r"(?P<kept>`[^`\n]*`|\A[ \t]+)|[ \t\n]+")


def unwrapped_quote(source: Segmented, span: Span) -> str:
    """Return the text of the range with each paragraph, item or row on one line. Code stays as it is."""
    start, end = source.offsets(span)
    parts, done = [], start
    for index in source.reaching_into(start, end):
        segment = source.segments[index]
        low, high = source.extent(segment)
        low, high = max(low, done), min(high, end)
        if low < high:
            parts += [source.text[done:low], _unwrapped(source.text[low:high], segment)]
            done = high
    return "".join(parts) + source.text[done:end]


def _unwrapped(text: str, segment: Segment) -> str:
    if segment.unit.keeps_spacing or segment.unit.shape.startswith(FRONT_MATTER):
        return text
    if "> " in segment.unit.shape:
        text = _QUOTATION_MARKS.sub("\n", text)
    return _SPACING.sub(lambda found: found["kept"] or " ", _UNSPACED_LINE_BREAK.sub("", text))
