"""Puts typed words in place of selected pieces. Those that were typed again as they were stay, with their styles."""

import re
from collections.abc import Iterator
from functools import reduce

from plancanvas.compare.words import WORD, common_pairs
from plancanvas.edits.pieces import Piece, shared

_TOKEN = re.compile(rf"{WORD.pattern}|\s+|.", re.S)
_SPACED_TOKEN = re.compile(rf"{WORD.pattern}|.", re.S)


def retyped(selected: list[Piece], words: str) -> list[Piece]:
    """Edges always stay: what is typed goes into the parts that there are."""
    keeps_spacing = selected[0].is_in_listing and selected[-1].is_in_listing
    pattern = _SPACED_TOKEN if keeps_spacing else _TOKEN
    shown = list(_as_selected(selected, words))
    owners = [index for index, text in enumerate(shown) for _ in text] + [len(selected)]
    before, after = list(pattern.finditer("".join(shown))), pattern.findall(words)
    starts = [owners[token.start()] for token in before] + [len(selected)]

    def key(token: str) -> str:
        return token if keeps_spacing or token.strip() else "\n" if "\n" in token else " "

    pairs = common_pairs([key(each[0]) for each in before], list(map(key, after)))
    beside_words = {(old + by, new + by) for old, new in pairs if after[new].strip() for by in (-1, 0, 1)}
    # Any two phrases have a space in common. That is no reason to give the second word the second's style.
    pairs = [pair for pair in pairs if keeps_spacing or pair in beside_words or _is_border(selected[starts[pair[0]]])]
    result: list[Piece] = []
    old = new = 0
    for old_end, new_end in [*pairs, (-1, -1)]:
        is_last = old_end < 0
        old_end, new_end = (len(before), len(after)) if is_last else (old_end, new_end)
        typed = "".join(after[new:new_end])
        result += _replaced(
            selected, starts[old], starts[old_end], typed if keeps_spacing else re.sub(r"\s+", " ", typed)
        )
        result += [] if is_last else selected[starts[old_end] : starts[old_end + 1]]
        old, new = old_end + 1, new_end + 1
    return result


def _is_border(piece: Piece) -> bool:
    return piece.kind == "edge" or "\n" in piece.shown


def _as_selected(selected: list[Piece], words: str) -> Iterator[str]:
    """A cell's edge is a space on the page, but not any space of a longer text may stand for it."""
    shown = "".join(" " if piece.kind == "edge" else piece.shown for piece in selected)
    between_cells = " " if len(shown.split()) == len(words.split()) else "\0"
    for piece in selected:
        yield piece.shown if piece.kind != "edge" else "\n" if "\n" in piece.spelled else between_cells


def _replaced(selected: list[Piece], start: int, stop: int, typed: str) -> list[Piece]:
    gone = [index for index in range(start, stop) if selected[index].kind != "edge" and not selected[index].is_space]
    at = gone[0] if gone else start
    letters = [index for index, piece in enumerate(selected) if piece.kind == "letter"]
    neighbours = [index for index in letters if index < start][-1:] + [index for index in letters if index >= stop][:1]
    models = gone or (neighbours if len(neighbours) == 2 else letters)
    is_after_edge = at > 0 and selected[at - 1].kind == "edge"
    home = selected[gone[0] if gone else neighbours[-1] if is_after_edge else (neighbours or letters)[0]]
    styles = reduce(shared, (selected[index].styles for index in models))
    made = [Piece("typed", char, char, home.start, home.start, styles, home.parts) for char in typed]
    edges = [(index, selected[index]) for index in range(start, stop) if selected[index].kind == "edge"]
    return [*(edge for index, edge in edges if index < at), *made, *(edge for index, edge in edges if index >= at)]
