"""What rendering produces.

Each block is one element. Inside it, lines count from the block's own first line, so that a block
that only moved keeps its HTML: `data-l="first-last"` marks what can be pointed at, `data-c` adds
columns, and `data-p="line:column"` says where a run of text starts (`data-w` is its width in the
source, where that is not the text itself). `data-m` is what a run means when revisions are compared,
where that is not its text.
"""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from plancanvas.render.units import Unit, units_of
from plancanvas.review.source import Part, Source
from plancanvas.review.tasks import Task


class Heading(NamedTuple):
    line: int
    level: int
    text: str


@dataclass(frozen=True)
class Rendered:
    """A block apart from its place. Lines count from 0."""

    id: str
    html: str
    headings: tuple[Heading, ...] = ()
    tasks: tuple[Task, ...] = ()
    # Whether it can change how other blocks parse: a definition, raw HTML, or a piece of a table.
    reaches_out: bool = False
    # The lines that it was read with, besides its own: for a piece of a long table, the heading.
    context: str = ""

    @classmethod
    def of(cls, html: str, headings: tuple[Heading, ...] = (), tasks: tuple[Task, ...] = ()) -> "Rendered":
        return cls(hashlib.blake2b(html.encode(), digest_size=9).hexdigest(), html, headings, tasks)

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """Cut when first compared, and kept for as long as revisions share the block."""
        return units_of(self.html)


class Block(NamedTuple):
    first: int
    last: int
    content: Rendered

    def shifted(self, lines: int) -> "Block":
        return Block(self.first + lines, self.last + lines, self.content)


@dataclass
class Document:
    source: Source
    blocks: list[Block]
    # Shown as raw lines, since it was too slow to format.
    is_unformatted: bool = False
    declared_title: str = ""
    # The link and footnote definitions that the blocks were rendered with.
    definitions: dict[str, Any] = field(default_factory=dict)
    # Of a folder: each of its documents by itself, whose blocks stand here too.
    members: dict[Part, "Document"] = field(default_factory=dict)
    # What `compare/segments.py` made of it, for as long as revisions of a folder share it.
    segments: list[Any] | None = field(default=None, compare=False, repr=False)

    def member(self, part: Part) -> "Document":
        return self.members.get(part, self)

    @cached_property
    def headings(self) -> list[Heading]:
        return [
            Heading(block.first + line, level, text)
            for block in self.blocks
            for line, level, text in block.content.headings
        ]

    @cached_property
    def tasks(self) -> list[Task]:
        return [Task(block.first + line, state) for block in self.blocks for line, state in block.content.tasks]

    @property
    def title(self) -> str:
        """A folder has none: its first heading is only that of its first document."""
        if self.members:
            return ""
        return self.declared_title or next((heading.text for heading in self.headings if heading.level == 1), "")

    @cached_property
    def heading_ids(self) -> list[str]:
        """The ids that GitHub gives the headings, so that a document's own table of contents works."""
        seen: Counter[str] = Counter()
        ids: dict[str, None] = {}
        for heading in self.headings:
            name = slug = re.sub(r"[^\w\- ]", "", heading.text.lower()).replace(" ", "-") or "section"
            while name in ids:
                seen[slug] += 1
                name = f"{slug}-{seen[slug]}"
            ids[name] = None
        return list(ids)

    def headings_above(self, line: int) -> list[str]:
        trail: list[Heading] = []
        for heading in self.headings:
            if heading.line > line:
                break
            trail = [*(outer for outer in trail if outer.level < heading.level), heading]
        return [heading.text for heading in trail]
