"""Replaces selected pieces with typed words. Words that were typed again unchanged keep their pieces and styles."""

import re
from collections.abc import Iterator
from functools import reduce

from plancanvas.compare.words import WORD, common_pairs
from plancanvas.edits.pieces import Piece, common_styles

_TOKEN = re.compile(rf"{WORD.pattern}|\s+|.", re.S)
_CODE_TOKEN = re.compile(rf"{WORD.pattern}|.", re.S)


def retyped(selected: list[Piece], words: str) -> list[Piece]:
    """Return the pieces that show `words` in place of the selection.

    Every edge stays, so the typed words go into the paragraphs, items and cells that are already there.
    """
    keeps_spacing = selected[0].is_in_code_block and selected[-1].is_in_code_block
    pattern = _CODE_TOKEN if keeps_spacing else _TOKEN
    shown = list(_selected_texts(selected, words))
    piece_of_char = [index for index, text in enumerate(shown) for _ in text] + [len(selected)]
    before, after = list(pattern.finditer("".join(shown))), pattern.findall(words)
    starts = [piece_of_char[token.start()] for token in before] + [len(selected)]

    def key(token: str) -> str:
        """Outside code, white space differs only in whether it holds a line break."""
        if keeps_spacing or token.strip():
            return token
        return "\n" if "\n" in token else " "

    pairs = common_pairs([key(each[0]) for each in before], list(map(key, after)))
    beside_words = {(old + by, new + by) for old, new in pairs if after[new].strip() for by in (-1, 0, 1)}
    # Any two phrases have a space in common. Pairing that space would give the second new word the style of the second
    # old one, so a space is paired only beside a paired word, or at a border.
    pairs = [pair for pair in pairs if keeps_spacing or pair in beside_words or _is_border(selected[starts[pair[0]]])]
    result: list[Piece] = []
    old = new = 0
    for old_end, new_end in [*pairs, (len(before), len(after))]:
        typed = "".join(after[new:new_end])
        if not keeps_spacing:
            typed = re.sub(r"\s+", " ", typed)
        result += _replaced(selected, starts[old], starts[old_end], typed)
        if old_end < len(before):
            result += selected[starts[old_end] : starts[old_end + 1]]
        old, new = old_end + 1, new_end + 1
    return result


def _is_border(piece: Piece) -> bool:
    return piece.kind == "edge" or "\n" in piece.shown


def _selected_texts(selected: list[Piece], words: str) -> Iterator[str]:
    """Yield the text of each piece as it appears in the browser's selection.

    The edge between two cells appears as a space. If the number of words has changed, no typed space can be told to be
    that edge, so the edge becomes a NUL, which matches nothing.
    """
    shown = "".join(" " if piece.kind == "edge" else piece.shown for piece in selected)
    between_cells = " " if len(shown.split()) == len(words.split()) else "\0"
    for piece in selected:
        if piece.kind != "edge":
            yield piece.shown
        else:
            yield "\n" if "\n" in piece.spelled else between_cells


def _replaced(selected: list[Piece], start: int, stop: int, typed: str) -> list[Piece]:
    """Return the pieces that replace `selected[start:stop]`: its edges, and one piece for each typed character.

    The typed text takes the styles that all removed letters share. An insertion takes those of its neighbours.
    """
    removed = [index for index in range(start, stop) if selected[index].kind != "edge" and not selected[index].is_space]
    at = removed[0] if removed else start
    letters = [index for index, piece in enumerate(selected) if piece.kind == "letter"]
    neighbours = [index for index in letters if index < start][-1:] + [index for index in letters if index >= stop][:1]
    style_sources = removed or (neighbours if len(neighbours) == 2 else letters)
    is_after_edge = at > 0 and selected[at - 1].kind == "edge"
    if removed:
        home = selected[removed[0]]
    elif is_after_edge:
        home = selected[neighbours[-1]]
    else:
        home = selected[(neighbours or letters)[0]]
    styles = reduce(common_styles, (selected[index].styles for index in style_sources))
    made = [Piece("typed", char, char, home.start, home.start, styles, home.containers) for char in typed]
    edges = [(index, selected[index]) for index in range(start, stop) if selected[index].kind == "edge"]
    return [*(edge for index, edge in edges if index < at), *made, *(edge for index, edge in edges if index >= at)]
