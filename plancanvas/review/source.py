"""One revision's text, and ranges in it."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, TypeVar

END_OF_LINE = 10**9

T = TypeVar("T")


class Span(NamedTuple):
    """Lines count from 1. Columns count code points from 0, and the end column is exclusive."""

    start_line: int
    start_column: int
    end_line: int
    end_column: int

    @classmethod
    def of_lines(cls, start: int, end: int) -> "Span":
        return cls(start, 0, end, END_OF_LINE)


class Source:
    def __init__(self, text: str, format: str = "markdown") -> None:
        self.text = text
        self.format = format
        self.lines = text.removesuffix("\n").split("\n")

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
        """The same range without white space at either end."""
        text = self.text[start:end]
        start += len(text) - len(text.lstrip())
        return start, start + len(text.strip())

    def _offset(self, line: int, column: int) -> int:
        return self.line_starts[line - 1] + min(column, len(self.lines[line - 1]))


def common_ends(old: list[T], new: list[T]) -> tuple[int, int]:
    """How many entries are the same at the start, and how many more at the end."""
    head = _common_length(old, new)
    return head, _common_length(old[head:][::-1], new[head:][::-1])


def _common_length(first: list[T], second: list[T]) -> int:
    differences = (index for index, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differences, min(len(first), len(second)))
