"""Finds the words that the page strikes and underlines within one segment."""

from collections.abc import Iterator
from itertools import pairwise

from plancanvas.compare.change import ShownEdit
from plancanvas.compare.columns import column_pairs
from plancanvas.compare.meaning import CELL, SPACE, Token, meanings, tokens_of
from plancanvas.compare.segments import Segment
from plancanvas.compare.words import token_edits
from plancanvas.review.source import Source, Span

MAX_MARKUP_CHARS = 300


def shown_edits(old: Source, before: Segment, new: Source, after: Segment) -> list[ShownEdit]:
    was, now = tokens_of(old, before), tokens_of(new, after)
    start = new.offsets(after.span)[0]
    if before.kind == after.kind == "row":
        edits = list(_edits_in_cells(new, before, _cells(was), after, _cells(now)))
    else:
        edits = list(_edits_between(new, was, now, start))
    if before.unit.shape != after.unit.shape:
        place = _place(now, 0, start)
        edits.insert(0, markup_edit(new.span(place, place), before.unit.shape, after.unit.shape))
    return edits


def markup_edit(span: Span, was: str, now: str) -> ShownEdit:
    return {"span": span, "deleted": "", "markup": (_shortened(was), _shortened(now))}


def _shortened(markup: str) -> str:
    return markup if len(markup) <= MAX_MARKUP_CHARS else markup[:MAX_MARKUP_CHARS] + "…"


def _cells(tokens: list[Token]) -> list[list[Token]]:
    starts = [index for index, token in enumerate(tokens) if token.is_markup and token.meaning.startswith(CELL)]
    return [tokens[start:stop] for start, stop in pairwise([*starts, len(tokens)])]


def _edits_in_cells(
    new: Source, before: Segment, old_cells: list[list[Token]], after: Segment, new_cells: list[list[Token]]
) -> Iterator[ShownEdit]:
    row_start = new.offsets(after.span)[0]
    old_next = new_next = 0
    pairs = column_pairs(before.unit.columns, after.unit.columns)
    for old_index, new_index in [*pairs, (len(old_cells), len(new_cells))]:
        for cell in old_cells[old_next:old_index]:
            span = new.span(row_start, row_start)
            yield {"span": span, "deleted": _shown(cell[1:]), "cell": new_next, "isOwnCell": True}
        for index in range(new_next, new_index):
            for edit in _edits_between(new, [], new_cells[index][1:], row_start):
                yield edit | {"cell": index}
        if new_index < len(new_cells):
            for edit in _edits_between(new, old_cells[old_index], new_cells[new_index], row_start):
                yield edit | {"cell": new_index}
        old_next, new_next = old_index + 1, new_index + 1


def _edits_between(new: Source, was: list[Token], now: list[Token], fallback: int) -> Iterator[ShownEdit]:
    for edit in token_edits(meanings(was), meanings(now)):
        removed, added = was[edit.old_start : edit.old_end], now[edit.new_start : edit.new_end]
        place = _place(now, edit.new_start, fallback)
        first, *others = _stretches(added) or [(place, place)]
        shown = ShownEdit(span=new.span(*first), deleted=_shown(removed) if _has_text(removed) else "")
        old_markup, new_markup = _markup(removed), _markup(added)
        # Markup that is added or removed together with its words shows by itself, and needs no note.
        needs_note = (
            (old_markup and new_markup) or not (_has_text(removed) or _has_text(added)) or _has_picture(removed + added)
        )
        if old_markup != new_markup and needs_note:
            shown["markup"] = (_shortened(old_markup), _shortened(new_markup))
        yield shown
        for stretch in others:
            yield ShownEdit(span=new.span(*stretch), deleted="")


def _place(tokens: list[Token], index: int, fallback: int) -> int:
    """Return the source offset at which to show text that was removed before `tokens[index]`."""
    previous = next((tokens[at] for at in reversed(range(index)) if not tokens[at].is_markup), None)
    following = next((tokens[at] for at in range(index, len(tokens)) if not tokens[at].is_markup), None)
    ends_markup = index < len(tokens) and tokens[index].is_markup and previous and previous.shown != SPACE
    if following and not ends_markup:
        return following.start
    return previous.end if previous else fallback


def _stretches(tokens: list[Token]) -> list[tuple[int, int]]:
    """Return the source ranges that hold just these words. There can be several: a task's fields are reordered."""
    stretches: list[tuple[int, int]] = []
    reach = -1
    for token in tokens:
        if token.is_markup:
            reach = max(reach, token.end)
            continue
        if stretches and stretches[-1][1] <= token.start <= reach:
            stretches[-1] = (stretches[-1][0], token.end)
        else:
            stretches.append((token.start, token.end))
        reach = token.end
    return stretches


def _shown(tokens: list[Token]) -> str:
    return "".join(token.shown for token in tokens)


def _markup(tokens: list[Token]) -> str:
    return "".join(token.meaning for token in tokens if token.is_markup)


def _has_text(tokens: list[Token]) -> bool:
    return any(not token.is_markup for token in tokens)


def _has_picture(tokens: list[Token]) -> bool:
    return any(token.is_markup and token.meaning.startswith("<img") for token in tokens)
