"""Finds the edit of a Markdown source after which the page reads as before, with just the selected words changed.

`proposals.py` calls this when the person retypes words on the page. Markdown has too many rules to predict what an edit
will render as. So this module spells the edit in a few ways, the plainest first, and renders each. It returns the first
that gives the wanted page, at the cost of a rendering for each try.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile, groupby, pairwise, product
from string import punctuation

from plancanvas.edits.edit import Edit, without_lines
from plancanvas.edits.pieces import HARD_BREAK, Container, Piece, PieceSequence, Style, common_styles
from plancanvas.edits.retyping import retyped
from plancanvas.edits.spacing import CONTEXT_CHARS, leaves_no_space
from plancanvas.render.document import Document
from plancanvas.render.plan import render_plan
from plancanvas.review.source import Source

# A longer selection has to be edited as source.
MAX_SELECTED_CHARS = 20_000
# The characters to put a backslash before, in the order in which they are tried.
_ESCAPE_SETS = ("", "\\`*_[]<~&$", punctuation)
_CELLS = ("td", "th")
# A `p` comes and goes with a blank line between list items, and a `tbody` with a table's last row. Neither counts as a
# difference on the page.
_IGNORED_TAGS = ("p", "tbody")


def reworded(document: Document, start: int, end: int, words: str) -> Edit | None:
    """Return the edit that makes a range of one document read as `words`, or None if no edit does just that."""
    source = document.source
    first, last = source.position(start)[0], source.position(end)[0]
    touched = [index for index, block in enumerate(document.blocks) if block.first <= last and first <= block.last]
    if not touched or end - start > MAX_SELECTED_CHARS:
        return None
    ahead, behind = document.blocks[: touched[0]], document.blocks[touched[-1] + 1 :]
    original = PieceSequence(source, document.blocks[touched[0] : touched[-1] + 1])
    pieces = original.pieces
    inside = [i for i, each in enumerate(pieces) if each.kind == "letter" and start <= each.start and each.end <= end]
    if not inside:
        return None
    low, high = inside[0], inside[-1] + 1
    middle = retyped(pieces[low:high], words)
    shown = "".join(piece.shown for piece in middle if piece.kind != "edge")
    if "".join(shown.split()) != "".join(words.split()):
        return None
    before, following = pieces[:low], pieces[high:]
    is_deletion = not words.strip() and not pieces[low].is_in_code_block
    if is_deletion and not middle:
        before, following = _closed_up(before, pieces[low:high], following)
    tried = set()
    for closes_gap, escaped in product((is_deletion, not is_deletion), _ESCAPE_SETS):
        wanted = _wanted_pieces(before, middle, following, closes_gap)
        emptied = _emptied_containers(pieces, wanted)
        edit = _source_edit(source, pieces, wanted, emptied, escaped, Edit(pieces[low].start, pieces[high - 1].end, ""))
        if edit in tried:
            continue
        tried.add(edit)
        after = render_plan(Source(edit.made_in(source.text), source.format), document)
        stop = len(after.blocks) - len(behind)
        others = after.blocks[: len(ahead)] + after.blocks[stop:]
        if stop < len(ahead) or [each.content.id for each in others] != [each.content.id for each in ahead + behind]:
            continue
        found = PieceSequence(after.source, after.blocks[len(ahead) : stop])
        staying = [containers for containers in original.container_paths if emptied.isdisjoint(containers)]
        if _appearance(found.pieces, found.container_paths) == _appearance(wanted, staying):
            return edit
    return None


def _closed_up(before: list[Piece], deleted: list[Piece], after: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """Drop the space that a deletion would leave before a full stop, inside a bracket, or within Chinese text."""

    def shown(pieces: list[Piece]) -> str:
        return "".join("\n" if piece.kind == "edge" else piece.shown for piece in pieces)

    if not leaves_no_space(shown(before[-CONTEXT_CHARS:]), shown(deleted), shown(after[:CONTEXT_CHARS])):
        return before, after
    return list(dropwhile(_is_gap, before[::-1]))[::-1], list(dropwhile(_is_gap, after))


def _wanted_pieces(before: list[Piece], middle: list[Piece], after: list[Piece], closes_gap: bool) -> list[Piece]:
    """Return the pieces that the page should have after the edit.

    A marker such as `**` cannot have a space on its inner side, so a space around the edit keeps only the styles that
    both its neighbours have. With `closes_gap`, each run of spaces there shrinks to one, or to none at an edge.
    """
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
        result += [piece._replace(styles=common_styles(left.styles, right.styles)) for piece in run] if is_gap else run
    return result + pieces[high:]


def _is_gap(piece: Piece) -> bool:
    """Return whether the piece is white space between words, outside a code block."""
    return piece.kind != "edge" and piece.is_space and not piece.is_in_code_block


def _emptied_containers(before: list[Piece], after: list[Piece]) -> set[Container]:
    """Return the containers that lose all their words, and so are removed. Cells and a table's header row stay."""

    def filled(pieces: list[Piece]) -> set[tuple[Container, ...]]:
        return {piece.containers for piece in pieces if not piece.is_space}

    still_filled = {container for containers in filled(after) for container in containers}
    emptied = set()
    for containers in filled(before):
        outermost = next((each for each in containers if each not in still_filled and each.first), None)
        if outermost is None:
            continue
        is_header_row = outermost.tag == "tr" and containers[-1].tag == "th"
        if outermost.tag not in _CELLS and not is_header_row:
            emptied.add(outermost)
    return emptied


def _source_edit(
    source: Source, before: list[Piece], after: list[Piece], emptied: set[Container], escaped: str, selection: Edit
) -> Edit:
    """Return one edit that turns the pieces `before` into `after`, and covers at least the selection."""
    edits = without_lines(source, [(container.first, container.last) for container in emptied])
    for (opening, old, closing), (_, new, _) in zip(
        _texts_between_edges(before), _texts_between_edges(after), strict=True
    ):
        if old != new and emptied.isdisjoint(old[0].containers):
            edits.append(
                Edit(opening.end, closing.start, _spelled(source, new, escaped)).narrowed(source.text, selection)
            )
    return Edit.joined(source.text, edits, selection)


def _texts_between_edges(pieces: list[Piece]) -> Iterator[tuple[Piece, list[Piece], Piece]]:
    """Yield each stretch of text as its opening edge, its pieces and its closing edge."""
    edges = [index for index, piece in enumerate(pieces) if piece.kind == "edge"]
    for low, high in pairwise(edges):
        yield pieces[low], pieces[low + 1 : high], pieces[high]


def _spelled(source: Source, pieces: list[Piece], escaped: str) -> str:
    """Return the Markdown for the pieces, with the markers that open and close their styles."""
    text, opened = "", tuple[Style, ...]()
    for piece in [*pieces, Piece("edge", "", "", 0, 0)]:
        kept = len(common_styles(opened, piece.styles))
        text += "".join(style.closer for style in reversed(opened[kept:]))
        text += "".join(style.opener for style in piece.styles[kept:])
        text += _spelled_char(source, piece, escaped) if piece.kind == "typed" else piece.spelled
        opened = piece.styles
    return text


def _spelled_char(source: Source, piece: Piece, escaped: str) -> str:
    """Return the Markdown for one typed character."""
    if piece.is_in_code_block:
        figure = next(container for container in reversed(piece.containers) if container.first)
        margin = re.match(r"[ \t>]*", source.lines[figure.last - 1])
        return piece.shown.replace("\n", "\n" + (margin[0] if margin else ""))
    is_code = any(style.tag == "code" for style in piece.styles)
    ends_cell = piece.shown == "|" and piece.containers[-1].tag in _CELLS
    needs_escape = ends_cell or (piece.shown in escaped and not is_code)
    return f"\\{piece.shown}" if needs_escape else piece.shown


def _appearance(pieces: list[Piece], container_paths: list[tuple[Container, ...]]) -> object:
    """Return a value that is equal for two pages that look alike, apart from list numbers and the width of spaces."""
    paths = [path for path in container_paths if path[-1].tag not in _IGNORED_TAGS]
    shapes = [[container.tag for container in path if container.tag not in _IGNORED_TAGS] for path in paths]
    order = {path[-1]: index for index, path in enumerate(paths)}
    texts = []
    for opening, text, _ in _texts_between_edges(pieces):
        if any(not piece.is_space for piece in text):
            home = [order.get(container) for container in text[0].containers if container.tag not in _IGNORED_TAGS]
            texts.append((opening.shown.strip(), home, _letters(text)))
    return shapes, texts


def _letters(text: list[Piece]) -> list[tuple[str, list[str]]]:
    """Return each character with its styles. A run of spaces counts as one, and as none at either end."""
    letters: list[tuple[str, list[str]]] = []
    for is_gap, run in groupby(text, key=_is_gap):
        if is_gap:
            letters.append((HARD_BREAK if any(HARD_BREAK in piece.shown for piece in run) else " ", []))
            continue
        for piece in run:
            # A bare URL becomes a link wherever it is typed, so that link is not compared.
            styles = [each.tag + each.address for each in piece.styles if not _is_bare_link(each)]
            letters += [(char, sorted(set(styles))) for char in piece.shown]
    start = 1 if _is_gap(text[0]) else 0
    stop = len(letters) - 1 if _is_gap(text[-1]) else len(letters)
    return letters[start:stop]


def _is_bare_link(style: Style) -> bool:
    return style.tag == "a" and not style.closer.startswith(("]", "</"))
