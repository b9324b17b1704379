"""The `Edit` type, which is one replacement in a text, and the functions that apply several together."""

import re
from typing import NamedTuple

from plancanvas.review.messages import Swap
from plancanvas.review.source import Source, common_ends

_NUMBERED = re.compile(r"([\s>]*)(\d+)[.)] ")


class Edit(NamedTuple):
    """A replacement of the characters from `start` up to `end` with `new`."""

    start: int
    end: int
    new: str

    def made_in(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]

    def shifted(self, by: int) -> "Edit":
        return Edit(self.start + by, self.end + by, self.new)

    def narrowed(self, text: str, least: "Edit") -> "Edit":
        """Return the edit without the text that stays the same at its ends, but still covering the range of `least`."""
        old = text[self.start : self.end]
        head = min(common_ends(list(old), list(self.new))[0], max(least.start - self.start, 0))
        tail = min(common_ends(list(old[head:][::-1]), list(self.new[head:][::-1]))[0], max(self.end - least.end, 0))
        return Edit(self.start + head, self.end - tail, self.new[head : len(self.new) - tail])

    def as_made(self, text: str) -> "Edit":
        """Return an edit that only adds lines below its old text as an insertion, which leaves that text free."""
        old = text[self.start : self.end]
        return Edit(self.end, self.end, self.new[len(old) :]) if self.new.startswith(f"{old}\n") else self

    def overlaps(self, other: "Edit") -> bool:
        return self.start < other.end and other.start < self.end

    @classmethod
    def joined(cls, text: str, edits: list["Edit"], least: "Edit") -> "Edit":
        """Return one edit that makes all the `edits`, and covers at least the range of `least`."""
        start, end = min(each.start for each in [*edits, least]), max(each.end for each in [*edits, least])
        return cls(start, end, with_edits(text[start:end], [each.shifted(-start) for each in edits]))


class Proposal(NamedTuple):
    edit: Edit
    # Only a move has a swap. Its lines count from the edit's first line.
    swap: Swap | None = None


class Combined(NamedTuple):
    # These edits of the plan's text make all the proposals that do not clash.
    edits: list[Edit]
    clashing: set[str]


def in_order(edits: list[Edit]) -> list[Edit]:
    """Sort the edits by position. Two insertions at one place keep the order that they were made in."""
    return sorted(edits, key=lambda edit: edit[:2])


def with_edits(text: str, edits: list[Edit]) -> str:
    for edit in reversed(in_order(edits)):
        text = edit.made_in(text)
    return text


def without_lines(source: Source, ranges: list[tuple[int, int]]) -> list[Edit]:
    """Return the edits that delete these ranges of lines. If a range has blank lines on both sides, one goes too."""

    def blank_text(line: int) -> str | None:
        """Return a blank line's quotation markers, or None if it is not blank. The document's start is blank."""
        if line > len(source.lines):
            return None
        text = source.lines[line - 1].rstrip() if line >= 1 else ""
        return None if text.strip("> ") else text

    merged: list[tuple[int, int]] = []
    for first, last in sorted(ranges):
        if merged and all(blank_text(line) is not None for line in range(merged[-1][1] + 1, first)):
            first, last = merged[-1][0], max(last, merged.pop()[1])
        merged.append((first, last))
    edits = []
    for first, last in merged:
        if blank_text(last + 1) is not None and blank_text(last + 1) == blank_text(first - 1):
            last += 1
        # Right under a line of text, only a 1 starts a list. After a blank line any number does.
        own = _NUMBERED.match(source.lines[first - 1])
        following = _NUMBERED.match(source.lines[last]) if last < len(source.lines) else None
        gap = ""
        if own and following and own[2] == "1" and following[2] != "1" and blank_text(first - 1) is None:
            gap = f"{own[1].rstrip()}\n"
        edits.append(Edit(source.line_starts[first - 1], min(source.line_starts[last], len(source.text)), gap))
    return edits
