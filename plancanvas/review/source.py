"""One revision's text, and ranges in it."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple, TypeVar

from plancanvas.review.folder_text import NAME_SIGN
from plancanvas.review.formats import format_of

END_OF_LINE = 10**9
# Comparing slices is far quicker than a loop over entries.
_STRIDES = (16384, 128, 1)

_OFFSET = attrgetter("offset")

T = TypeVar("T")


class Span(NamedTuple):
    """A range of text. Lines count from 1. Columns count code points from 0, and the end column is exclusive."""

    start_line: int
    start_column: int
    end_line: int
    end_column: int

    @classmethod
    def of_lines(cls, start: int, end: int) -> "Span":
        return cls(start, 0, end, END_OF_LINE)

    def shifted(self, lines: int) -> "Span":
        return self._replace(start_line=self.start_line + lines, end_line=self.end_line + lines)


class Part(NamedTuple):
    """Where one document stands in a plan's text. The document's line 1 is the plan's line `offset + 1`."""

    # The path is from the plan's folder, and is empty in a one-file plan.
    path: str
    format: str
    # In a folder, the offset is also the number of the line that holds the document's name.
    offset: int
    last: int

    def file_in(self, plan: str) -> str:
        return f"{plan}/{self.path}" if self.path else plan

    def own_lines(self, span: Span) -> tuple[int, int]:
        """Return the span's first and last line within the document. A span on its name means the whole document."""
        last = self.last if span.end_line == self.offset else min(span.end_line, self.last)
        return max(span.start_line - self.offset, 1), max(last - self.offset, 1)


class Source:
    """A text with its lines and documents. It converts between spans and offsets, which count code points."""

    def __init__(self, text: str, format: str = "markdown") -> None:
        self.text = text
        self.format = format

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    @classmethod
    def of_plan(cls, text: str, format: str) -> "Source":
        """Return a plan's source. `format` comes from the plan's name, and is ignored if the text is a folder's."""
        return cls(text, "folder" if text.startswith(NAME_SIGN) else format)

    @cached_property
    def parts(self) -> list[Part]:
        if self.format != "folder":
            return [Part("", self.format, 0, len(self.lines))]
        line_counts = (text.count("\n") for text in self._documents[:-1])
        name_lines = list(accumulate(line_counts, initial=1))[1:]
        parts = []
        for offset, following in pairwise([*name_lines, len(self.lines) + 1]):
            path = self.lines[offset - 1].removeprefix(NAME_SIGN)
            ends_in_newline = following - offset > 2 and not self.lines[following - 2]
            last = following - 2 if ends_in_newline else following - 1
            parts.append(Part(path, format_of(path) or "text", offset, last))
        return parts

    def part_at(self, line: int) -> Part:
        return self.parts[max(bisect_right(self.parts, line, key=_OFFSET) - 1, 0)]

    def part_named(self, path: str) -> Part | None:
        return next((part for part in self.parts if part.path == path), None)

    def source_of(self, part: Part) -> "Source":
        """Return one document as a source of its own."""
        if not part.path:
            return self
        _, _, text = self._documents[bisect_right(self.parts, part.offset, key=_OFFSET)].partition("\n")
        return Source(text.removesuffix("\n"), part.format)

    @cached_property
    def _documents(self) -> list[str]:
        """Return a folder's text in pieces: what stands before the first name, then each name with its document."""
        return self.text.split(NAME_SIGN)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def offsets(self, span: Span) -> tuple[int, int]:
        return self._offset(span.start_line, span.start_column), self._offset(span.end_line, span.end_column)

    def span(self, start: int, end: int) -> Span:
        return Span(*self.position(start), *self.position(end))

    def position(self, offset: int) -> tuple[int, int]:
        line = min(bisect_right(self.line_starts, offset), len(self.lines))
        return line, offset - self.line_starts[line - 1]

    def quote(self, span: Span) -> str:
        start, end = self.offsets(span)
        return self.text[start:end]

    def trimmed(self, start: int, end: int) -> tuple[int, int]:
        """Return the same range without white space at either end."""
        text = self.text[start:end]
        start += len(text) - len(text.lstrip())
        return start, start + len(text.strip())

    def _offset(self, line: int, column: int) -> int:
        return self.line_starts[line - 1] + min(column, len(self.lines[line - 1]))


def common_ends(old: Sequence[T], new: Sequence[T]) -> tuple[int, int]:
    """Return how many entries are the same at the start, and how many more at the end."""
    head = _common_length(old, new)
    return head, _common_length(old[head:][::-1], new[head:][::-1])


def _common_length(first: Sequence[T], second: Sequence[T]) -> int:
    length, most = 0, min(len(first), len(second))
    for stride in _STRIDES:
        while length + stride <= most and first[length : length + stride] == second[length : length + stride]:
            length += stride
    return length
