"""One replacement in a text, and how several stand to each other."""

import re
from typing import NamedTuple

from plancanvas.review.messages import Swap
from plancanvas.review.source import Source, common_ends

_NUMBERED = re.compile(r"([\s>]*)(\d+)[.)] ")


class Edit(NamedTuple):
    start: int
    end: int
    new: str

    def made_in(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]

    def shifted(self, by: int) -> "Edit":
        return Edit(self.start + by, self.end + by, self.new)

    def narrowed(self, text: str, least: "Edit") -> "Edit":
        """Without what stays the same at its ends, as far as that lies outside `least`."""
        old = text[self.start : self.end]
        head = min(common_ends(list(old), list(self.new))[0], max(least.start - self.start, 0))
        tail = min(common_ends(list(old[head:][::-1]), list(self.new[head:][::-1]))[0], max(self.end - least.end, 0))
        return Edit(self.start + head, self.end - tail, self.new[head : len(self.new) - tail])

    def as_made(self, text: str) -> "Edit":
        """Lines that are added below a block leave the block free for another edit."""
        old = text[self.start : self.end]
        return Edit(self.end, self.end, self.new[len(old) :]) if self.new.startswith(f"{old}\n") else self

    def overlaps(self, other: "Edit") -> bool:
        return self.start < other.end and other.start < self.end

    @classmethod
    def joined(cls, text: str, edits: list["Edit"], least: "Edit") -> "Edit":
        start, end = min(each.start for each in [*edits, least]), max(each.end for each in [*edits, least])
        return cls(start, end, with_edits(text[start:end], [each.shifted(-start) for each in edits]))


class Proposal(NamedTuple):
    edit: Edit
    # Set if the edit is a move. Its lines count from the edit's first.
    swap: Swap | None = None


class Combined(NamedTuple):
    # Replacements in the plan's text that make all proposals but those that clash.
    edits: list[Edit]
    clashing: set[str]


def in_order(edits: list[Edit]) -> list[Edit]:
    """Two insertions at one place keep the order that they were made in."""
    return sorted(edits, key=lambda edit: edit[:2])


def with_edits(text: str, edits: list[Edit]) -> str:
    for edit in reversed(in_order(edits)):
        text = edit.made_in(text)
    return text


def without_lines(source: Source, ranges: list[tuple[int, int]]) -> list[Edit]:
    """Each range goes with its line end. Of the blank lines on both its sides, one is enough."""

    def blank(line: int) -> str | None:
        text = source.lines[line - 1].rstrip() if 1 <= line <= len(source.lines) else "" if line < 1 else None
        return None if text is None or text.strip("> ") else text

    merged: list[tuple[int, int]] = []
    for first, last in sorted(ranges):
        if merged and all(blank(line) is not None for line in range(merged[-1][1] + 1, first)):
            first, last = merged[-1][0], max(last, merged.pop()[1])
        merged.append((first, last))
    edits = []
    for first, last in merged:
        last += blank(last + 1) is not None and blank(last + 1) == blank(first - 1)
        # Right under a line of text, only a 1 starts a list. After a blank line any number does.
        own, following = (_NUMBERED.match(line) for line in (source.lines[first - 1], "".join(source.lines[last:][:1])))
        needs_gap = own and following and own[2] == "1" != following[2] and blank(first - 1) is None
        gap = f"{own[1].rstrip()}\n" if own and needs_gap else ""
        edits.append(Edit(source.line_starts[first - 1], min(source.line_starts[last], len(source.text)), gap))
    return edits
