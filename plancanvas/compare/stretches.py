"""Aligns two long revisions in time that depends on what differs, by leaving out long unchanged stretches.

A revision is a list of units, such as paragraphs, items and rows. Its `segments`, `units` and `keys` share one index:
a segment is a unit with its place in the source, and a key is what two equal units have in common.
"""

from collections.abc import Iterator
from typing import NamedTuple

from plancanvas.compare.align import Aligner, Alignment
from plancanvas.compare.segments import Segmented
from plancanvas.render.units import Unit

MIN_SEGMENTS = 32
# This many segments at each end of a stretch stay in, since the alignment judges a pair by its neighbours.
_CONTEXT = 3
# Equal units are compared in slices of these sizes, which is far faster than one at a time.
_STRIDES = (256, 16, 1)


class _Stretch(NamedTuple):
    """A run of equal units. Its first and last unit are unique in each revision, so no two stretches overlap."""

    old_start: int
    new_start: int
    length: int


def aligned(old: Segmented, new: Segmented) -> tuple[Alignment, Alignment]:
    """Return the alignment of all segments, and the abridged alignment of the segments that were not left out.

    Nothing has changed in what the abridged one leaves out, so a search for changes needs only that one.
    """
    stretches = list(_stretches(old, new))
    context = [_context(old, stretch) for stretch in stretches]
    olds = _kept(
        len(old.keys), [(each.old_start, each.length, kept) for each, kept in zip(stretches, context, strict=True)]
    )
    news = _kept(
        len(new.keys), [(each.new_start, each.length, kept) for each, kept in zip(stretches, context, strict=True)]
    )
    old_at, new_at = ({index: place for place, index in enumerate(indexes)} for indexes in (olds, news))
    fixed_pairs = {
        old_at[each.old_start + step]: new_at[each.new_start + step]
        for each, kept in zip(stretches, context, strict=True)
        for step in kept
    }
    abridged = Aligner(
        [old.segments[index] for index in olds], [new.segments[index] for index in news], fixed_pairs, new.matcher
    )
    forward = {olds[before]: news[after] for before, after in abridged.forward.items()}
    for start, successor, length in stretches:
        forward.update(zip(range(start, start + length), range(successor, successor + length), strict=True))
    whole = Alignment(old.segments, new.segments, forward, dict(zip(forward.values(), forward, strict=True)))
    return whole, Alignment(abridged.old, abridged.new, abridged.forward, abridged.backward)


def _stretches(old: Segmented, new: Segmented) -> Iterator[_Stretch]:
    def is_unique(index: int) -> bool:
        return old.keys[index] in old.unique and old.keys[index] in new.unique

    start = 0
    while start < len(old.keys):
        length = 1
        if is_unique(start):
            successor = new.unique[old.keys[start]]
            length = _equal_length(old.units, start, new.units, successor) or 1
            while not is_unique(start + length - 1):
                length -= 1
            if length >= MIN_SEGMENTS:
                yield _Stretch(start, successor, length)
        start += length


def _equal_length(old: list[Unit], start: int, new: list[Unit], successor: int) -> int:
    length, most = 0, min(len(old) - start, len(new) - successor)
    for stride in _STRIDES:
        while length + stride <= most and _are_equal(old, start + length, new, successor + length, stride):
            length += stride
    return length


def _are_equal(old: list[Unit], start: int, new: list[Unit], successor: int, count: int) -> bool:
    return old[start] == new[successor] and old[start : start + count] == new[successor : successor + count]


def _context(old: Segmented, stretch: _Stretch) -> list[int]:
    """Return the positions in the stretch that stay in: its ends, and its last heading and document name."""
    steps = {*range(_CONTEXT), *range(stretch.length - _CONTEXT, stretch.length)}
    for index in old.titles_above(stretch.old_start + stretch.length):
        if index >= stretch.old_start:
            steps.add(index - stretch.old_start)
    return sorted(steps)


def _kept(count: int, stretches: list[tuple[int, int, list[int]]]) -> list[int]:
    """Return the indexes that stay in. Each stretch is given as its start, its length and its kept positions."""
    kept: list[int] = []
    done = 0
    for start, length, steps in sorted(stretches):
        kept += [*range(done, start), *(start + step for step in steps)]
        done = start + length
    return [*kept, *range(done, count)]
