"""Finds the edit of the source after which the page reads as before, with just the selected words changed.

It tries the plainest spelling first, and renders each: an edit is given only if the page then is as it should be.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile, groupby, pairwise, product
from string import punctuation

from plancanvas.edits.edit import Edit, without_lines
from plancanvas.edits.pieces import HARD_BREAK, Container, Piece, Row, Style, shared
from plancanvas.edits.retyping import retyped
from plancanvas.edits.spacing import CONTEXT_CHARS, leaves_no_space
from plancanvas.render.document import Document
from plancanvas.render.plan import render_plan
from plancanvas.review.source import Source

# Of a longer selection, the source is edited.
MAX_SELECTED_CHARS = 20_000
_ESCAPED = ("", "\\`*_[]<~&$", punctuation)
_CELLS = ("td", "th")
# They come and go with a blank line between items, or with a table's last row.
_UNSEEN = ("p", "tbody")


def reworded(document: Document, start: int, end: int, words: str) -> Edit | None:
    """Of one document. None where no edit does that."""
    source = document.source
    first, last = source.position(start)[0], source.position(end)[0]
    touched = [index for index, block in enumerate(document.blocks) if block.first <= last and first <= block.last]
    if not touched or end - start > MAX_SELECTED_CHARS:
        return None
    ahead, behind = document.blocks[: touched[0]], document.blocks[touched[-1] + 1 :]
    row = Row(source, document.blocks[touched[0] : touched[-1] + 1])
    pieces = row.pieces
    inside = [i for i, each in enumerate(pieces) if each.kind == "letter" and start <= each.start and each.end <= end]
    if not inside:
        return None
    low, high = inside[0], inside[-1] + 1
    middle = retyped(pieces[low:high], words)
    if "".join("".join(piece.shown for piece in middle if piece.kind != "edge").split()) != "".join(words.split()):
        return None
    before, following = pieces[:low], pieces[high:]
    is_deletion = not words.strip() and not pieces[low].is_in_listing
    if is_deletion and not middle:
        before, following = _closed_up(before, pieces[low:high], following)
    tried = set()
    for closes_gap, escaped in product((is_deletion, not is_deletion), _ESCAPED):
        wanted = _wanted(before, middle, following, closes_gap)
        emptied = _emptied(pieces, wanted)
        edit = _edit(source, pieces, wanted, emptied, escaped, Edit(pieces[low].start, pieces[high - 1].end, ""))
        if edit in tried:
            continue
        tried.add(edit)
        after = render_plan(Source(edit.made_in(source.text), source.format), document)
        stop = len(after.blocks) - len(behind)
        others = after.blocks[: len(ahead)] + after.blocks[stop:]
        if stop < len(ahead) or [each.content.id for each in others] != [each.content.id for each in ahead + behind]:
            continue
        found = Row(after.source, after.blocks[len(ahead) : stop])
        staying = [parts for parts in row.outline if emptied.isdisjoint(parts)]
        if _reading(found.pieces, found.outline) == _reading(wanted, staying):
            return edit
    return None


def _closed_up(before: list[Piece], deleted: list[Piece], after: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """Drop the space that a deletion would leave before a full stop, inside a bracket, or within Chinese text."""

    def shown(pieces: list[Piece]) -> str:
        return "".join("\n" if piece.kind == "edge" else piece.shown for piece in pieces)

    if not leaves_no_space(shown(before[-CONTEXT_CHARS:]), shown(deleted), shown(after[:CONTEXT_CHARS])):
        return before, after
    return list(dropwhile(_is_gap, before[::-1]))[::-1], list(dropwhile(_is_gap, after))


def _wanted(before: list[Piece], middle: list[Piece], after: list[Piece], closes_gap: bool) -> list[Piece]:
    """A marker cannot have a space on its inner side, so the spaces around the edit leave the styles that end there."""
    pieces = [*before, *middle, *after]
    low, high = len(before), len(before) + len(middle)
    while low > 0 and _is_gap(pieces[low - 1]):
        low -= 1
    while high < len(pieces) and _is_gap(pieces[high]):
        high += 1
    result = pieces[:low]
    for is_gap, group in groupby(range(low, high), key=lambda index: _is_gap(pieces[index])):
        indexes = list(group)
        run, left, right = [pieces[index] for index in indexes], pieces[indexes[0] - 1], pieces[indexes[-1] + 1]
        if is_gap and closes_gap:
            widest = max(run, key=lambda piece: (HARD_BREAK in piece.shown, "\n" in piece.spelled))
            run = [] if "edge" in (left.kind, right.kind) else [widest]
        result += [piece._replace(styles=shared(left.styles, right.styles)) for piece in run] if is_gap else run
    return result + pieces[high:]


def _is_gap(piece: Piece) -> bool:
    return piece.kind != "edge" and piece.is_space and not piece.is_in_listing


def _emptied(before: list[Piece], after: list[Piece]) -> set[Container]:
    """The parts that go with their last words. A cell stays, and so does a table's heading."""

    def filled(pieces: list[Piece]) -> set[tuple[Container, ...]]:
        return {piece.parts for piece in pieces if not piece.is_space}

    left = {part for parts in filled(after) for part in parts}
    outermost = (
        next(((part, parts) for part in parts if part not in left and part.first), None) for parts in filled(before)
    )
    return {
        part
        for part, parts in filter(None, outermost)
        if part.tag not in _CELLS and not (part.tag == "tr" and parts[-1].tag == "th")
    }


def _edit(
    source: Source, before: list[Piece], after: list[Piece], emptied: set[Container], escaped: str, least: Edit
) -> Edit:
    """One edit, which takes in at least the selection, of those that each part needs."""
    edits = without_lines(source, [(part.first, part.last) for part in emptied])
    for (opening, old, closing), (_, new, _) in zip(_texts(before), _texts(after), strict=True):
        if old != new and emptied.isdisjoint(old[0].parts):
            edits.append(Edit(opening.end, closing.start, _spelled(source, new, escaped)).narrowed(source.text, least))
    return Edit.joined(source.text, edits, least)


def _texts(pieces: list[Piece]) -> Iterator[tuple[Piece, list[Piece], Piece]]:
    edges = [index for index, piece in enumerate(pieces) if piece.kind == "edge"]
    for low, high in pairwise(edges):
        yield pieces[low], pieces[low + 1 : high], pieces[high]


def _spelled(source: Source, pieces: list[Piece], escaped: str) -> str:
    text, opened = "", tuple[Style, ...]()
    for piece in [*pieces, Piece("edge", "", "", 0, 0)]:
        kept = len(shared(opened, piece.styles))
        text += "".join(style.closer for style in reversed(opened[kept:]))
        text += "".join(style.opener for style in piece.styles[kept:])
        text += _typed(source, piece, escaped) if piece.kind == "typed" else piece.spelled
        opened = piece.styles
    return text


def _typed(source: Source, piece: Piece, escaped: str) -> str:
    if piece.is_in_listing:
        figure = next(part for part in reversed(piece.parts) if part.first)
        margin = re.match(r"[ \t>]*", source.lines[figure.last - 1])
        return piece.shown.replace("\n", "\n" + (margin[0] if margin else ""))
    is_code = any(style.tag == "code" for style in piece.styles)
    ends_cell = piece.shown == "|" and piece.parts[-1].tag in _CELLS
    return "\\" * (ends_cell or (piece.shown in escaped and not is_code)) + piece.shown


def _reading(pieces: list[Piece], outline: list[tuple[Container, ...]]) -> object:
    """All that a person sees, but for the numbers of a list and how wide a space is."""
    shapes = [
        [part.tag for part in parts if part.tag not in _UNSEEN] for parts in outline if parts[-1].tag not in _UNSEEN
    ]
    order = {parts[-1]: index for index, parts in enumerate(each for each in outline if each[-1].tag not in _UNSEEN)}
    texts = []
    for opening, text, _ in _texts(pieces):
        if any(not piece.is_space for piece in text):
            home = [order.get(part) for part in text[0].parts if part.tag not in _UNSEEN]
            texts.append((opening.shown.strip(), home, _letters(text)))
    return shapes, texts


def _letters(text: list[Piece]) -> list[tuple[str, list[str]]]:
    letters: list[tuple[str, list[str]]] = []
    for is_gap, run in groupby(text, key=_is_gap):
        if is_gap:
            letters.append((HARD_BREAK if any(HARD_BREAK in piece.shown for piece in run) else " ", []))
            continue
        for piece in run:
            # An address that is its own text is a link wherever it is typed.
            styles = [each.tag + each.address for each in piece.styles if not _is_bare_link(each)]
            letters += [(char, sorted(set(styles))) for char in piece.shown]
    return letters[_is_gap(text[0]) : len(letters) - _is_gap(text[-1])]


def _is_bare_link(style: Style) -> bool:
    return style.tag == "a" and not style.closer.startswith(("]", "</"))
