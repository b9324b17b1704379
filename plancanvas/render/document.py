"""The result of rendering: a document, which is a list of blocks of HTML.

Each block is one element. Its attributes lead back to the source. Their lines count from the block's own first line,
so that a block that has only moved keeps its HTML.

    data-l="first-last"    the lines of an element that can be pointed at
    data-c="start-end"     the columns of a table cell
    data-p="line:column"   where a run of text starts
    data-w                 the run's width in the source, if the source spells it another way
    data-m                 what the run means when revisions are compared, if that is not its text
"""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from plancanvas.render.units import Unit, units_of
from plancanvas.review.sections import Section, sections_in
from plancanvas.review.source import Part, Source
from plancanvas.review.tasks import Task

_QUOTE_OR_LIST = re.compile(r" {0,3}(?:>|(?:[-*+]|\d+[.)])(?:\s|$))")


class Heading(NamedTuple):
    line: int
    level: int
    text: str


@dataclass(frozen=True)
class Rendered:
    """A block's content, without its position in the plan. Lines count from 0, and `id` is the hash of `html`."""

    id: str
    html: str
    headings: tuple[Heading, ...] = ()
    tasks: tuple[Task, ...] = ()
    # True for a definition, raw HTML, a card or a piece of a table, which can change how other blocks parse.
    affects_others: bool = False
    # The lines besides its own that the block was parsed with. Only a piece of a long table has any: the heading.
    context: str = ""

    @classmethod
    def of(cls, html: str, headings: tuple[Heading, ...] = (), tasks: tuple[Task, ...] = ()) -> "Rendered":
        return cls(hashlib.blake2b(html.encode(), digest_size=9).hexdigest(), html, headings, tasks)

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """The block's units. They are cut at the first comparison, and shared by all revisions that have the block."""
        return units_of(self.html)


class Block(NamedTuple):
    """A block's content at its lines in the plan, which count from 1."""

    first: int
    last: int
    content: Rendered

    def shifted(self, lines: int) -> "Block":
        return Block(self.first + lines, self.last + lines, self.content)


@dataclass
class Document:
    source: Source
    blocks: list[Block]
    # True if formatting passed its budget, so that the blocks are the source's raw lines.
    is_unformatted: bool = False
    declared_title: str = ""
    # The link and footnote definitions that the blocks were rendered with.
    definitions: dict[str, Any] = field(default_factory=dict)
    # A folder has each of its documents here, rendered alone. Their blocks are also in `blocks`.
    members: dict[Part, "Document"] = field(default_factory=dict)
    # `compare/segments.py` caches its result here, since the revisions of a folder share unchanged documents.
    segments: list[Any] | None = field(default=None, compare=False, repr=False)

    def member(self, part: Part) -> "Document":
        """Return a folder's document for this part. A single file is its own only member."""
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

    @cached_property
    def sections(self) -> list[Section]:
        """The plan's sections. A heading in a quote or a list starts none, since the text after it is not under it."""
        nested = {
            block.first + heading.line
            for block in self.blocks
            if block.content.headings and _QUOTE_OR_LIST.match(self.source.lines[block.first - 1])
            for heading in block.content.headings
        }
        return sections_in(self.source.parts, (heading for heading in self.headings if heading.line not in nested))

    @property
    def title(self) -> str:
        """The declared title, or else the first top heading. A folder has '': its headings are its documents'."""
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
        """Return the headings of the sections that contain the line, outermost first."""
        trail: list[Heading] = []
        for heading in self.headings:
            if heading.line > line:
                break
            trail = [*(outer for outer in trail if outer.level < heading.level), heading]
        return [heading.text for heading in trail]
