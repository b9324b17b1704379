"""Describes a rendered plan as the lists that a page holds, and finds the entries that an edit leaves unchanged."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, NamedTuple

from plancanvas.review.source import common_ends

# The daemon's own process must not load the renderer.
if TYPE_CHECKING:
    from plancanvas.render.document import Block, Document


class Listing(NamedTuple):
    # The name is random, and not the text's hash: under a time budget, the same text may render differently.
    name: str
    lines: list[str]
    blocks: list[tuple[int, str]]
    outline: list[tuple[int, int, str, str]]
    tasks: list[str]

    @classmethod
    def of(cls, document: Document, blocks: list[Block]) -> Listing:
        outline, tasks = [], []
        for part in document.source.parts:
            member = document.member(part)
            named = zip(member.headings, member.heading_ids, strict=True)
            outline += [(line + part.offset, level, text, name) for (line, level, text), name in named]
            tasks += [task.state for task in member.tasks]
        placed = [(first, content.id) for first, _, content in blocks]
        return cls(os.urandom(8).hex(), document.source.lines, placed, outline, tasks)

    def kept_of(self, earlier: Listing) -> dict[str, tuple[int, int]]:
        """Return, for each list, how many entries at its start and at its end the page has already."""
        shift = len(self.lines) - len(earlier.lines)
        return {
            "lines": common_ends(earlier.lines, self.lines),
            "blocks": _ends_but_for_shift(earlier.blocks, self.blocks, shift),
            "outline": _ends_but_for_shift(earlier.outline, self.outline, shift),
            "tasks": common_ends(earlier.tasks, self.tasks),
        }


NOTHING = Listing("", [], [], [], [])


def _ends_but_for_shift(old: list[Any], new: list[Any], shift: int) -> tuple[int, int]:
    """Count the common entries at each end. An entry starts with its line, which at the end has moved by `shift`."""
    head, _ = common_ends(old, new)
    moved = [(entry[0] + shift, *entry[1:]) for entry in old[head:]] if shift else old[head:]
    return head, common_ends(moved[::-1], new[head:][::-1])[0]
