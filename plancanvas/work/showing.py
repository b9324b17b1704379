"""Jobs that make what a page shows."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from plancanvas.review.source import Part, Source, common_ends

if TYPE_CHECKING:
    from plancanvas.work.edition import Edition

T = TypeVar("T")

# More at once would hold up the daemon's loop, and then the page's.
MAX_PIECE_CHARS = 250_000


class Showing(NamedTuple):
    """A text, for a page that has an earlier one. See `PlanPush` and `PiecePush`."""

    documents: list[tuple[Part, bool]]
    blocks: list[tuple[str, int]]
    outline: list[tuple[int, int, str, str]]
    tasks: list[str]
    title: str
    head: int
    tail: int
    # As JSON, what comes before `lines` and `html`.
    pieces: list[bytes]
    lines: list[str]
    html: dict[str, str]


def showing(edition: Edition, earlier: Edition | None = None, *, as_source: bool, known: set[str]) -> Showing:
    document, blocks, lines = edition.document, edition.blocks(as_source), edition.source.lines
    head, tail = common_ends(earlier.source.lines if earlier else [], lines)
    unknown = {block.content.id: block.content.html for block in blocks if block.content.id not in known}
    *early_lines, last_lines = _in_pieces((line, len(line)) for line in lines[head : len(lines) - tail])
    *early_html, last_html = _in_pieces((entry, len(entry[1])) for entry in unknown.items())
    pieces = [{"type": "piece", "lines": each, "html": {}} for each in early_lines]
    pieces += [{"type": "piece", "lines": [], "html": dict(each)} for each in early_html]
    return Showing(
        documents=[(part, document.member(part).is_unformatted) for part in document.source.parts],
        blocks=[(block.content.id, block.first) for block in blocks],
        outline=[(*heading, name) for heading, name in zip(document.headings, document.heading_ids(), strict=True)],
        tasks=[task.state for task in document.tasks],
        title=document.title,
        head=head,
        tail=tail,
        pieces=[json.dumps(piece, ensure_ascii=False).encode() for piece in pieces],
        lines=last_lines,
        html=dict(last_html),
    )


def glimpse(start: Source) -> list[tuple[str, int]]:
    """The HTML and first line of each block of a plan's start."""
    from plancanvas.render.plan import render_plan

    return [(block.content.html, block.first) for block in render_plan(start).blocks]


def own_page(edition: Edition, part: Part, layer: str) -> bytes:
    from plancanvas.render.html_plan import annotated_page

    return annotated_page(edition.source.source_of(part), layer, part.offset).encode()


def messages(texts: list[str]) -> list[str]:
    from plancanvas.render.chat import render_message

    return list(map(render_message, texts))


def repository_file(path: str, text: str, line: int, is_markdown: bool) -> tuple[list[list[tuple[str, str]]], str]:
    from plancanvas.render.chat import render_outside_document
    from plancanvas.render.code import coloured_around, language_of

    return coloured_around(text, language_of(path), line), render_outside_document(text) if is_markdown else ""


def _in_pieces(sized: Iterable[tuple[T, int]]) -> Iterator[list[T]]:
    piece: list[T] = []
    total = 0
    for entry, size in sized:
        if piece and total + size > MAX_PIECE_CHARS:
            yield piece
            piece, total = [], 0
        piece.append(entry)
        total += size + 1
    yield piece
