"""Extends the alignment to the pairs that marks are made from.

A comment must not land on another copy of its text, so the alignment leaves repeated text unpaired. A mark must not
stand on unchanged text, and for that purpose any copy will do. So this module pairs more than the alignment does.
"""

from collections import Counter, defaultdict
from itertools import pairwise

from plancanvas.compare.align import DISTINCTIVE_CHARS, SIMILAR_IN_PLACE, Alignment, in_order, names_above
from plancanvas.compare.segments import Segment
from plancanvas.compare.words import WordMatcher, common_pairs


class Pairs:
    """Pairs all segments except those that are only syntax.

    `forward` maps an index in `old` to one in `new`, and `backward` the reverse. `moved` holds indexes in `old`.
    """

    def __init__(self, alignment: Alignment) -> None:
        old_indexes, new_indexes = _meaningful(alignment.old), _meaningful(alignment.new)
        self.old = [alignment.old[index] for index in old_indexes]
        self.new = [alignment.new[index] for index in new_indexes]
        self.forward = {
            old_indexes[old]: new_indexes[new]
            for old, new in alignment.forward.items()
            if old in old_indexes and new in new_indexes
        }
        self._pair_untouched_ends()
        self._pair_in_place()
        self._pair_short_moves()
        self._pair_rewrites()
        self.backward = {new: old for old, new in self.forward.items()}
        self.moved = self.forward.keys() - self._in_place()

    def _in_place(self) -> set[int]:
        """Return the old segments that stayed in their document, and in order there.

        Documents are sorted by name, so a whole document never counts as moved.
        """
        old_names, new_names = names_above(self.old), names_above(self.new)
        by_document: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for old, new in self.forward.items():
            if self.forward.get(old_names[old], -1) == new_names[new]:
                by_document[old_names[old]][old] = new
        return {old for pairs in by_document.values() for old, _ in in_order(pairs)}

    def _pair_untouched_ends(self) -> None:
        """Pair the segments before the first difference and after the last by position, whatever they resemble."""
        same: dict[int, int] = {}
        shorter = min(len(self.old), len(self.new))
        while len(same) < shorter and self._stays(len(same), len(same)):
            same[len(same)] = len(same)
        old, new = len(self.old) - 1, len(self.new) - 1
        while len(same) < shorter and self._stays(old, new):
            same[old] = new
            old, new = old - 1, new - 1
        taken = set(same.values())
        self.forward = {old: new for old, new in self.forward.items() if new not in taken} | same

    def _stays(self, old: int, new: int) -> bool:
        if _shape_and_key(self.old[old]) != _shape_and_key(self.new[new]):
            return False
        # Where an added section starts with the same words as the next, the alignment knows which is the new one.
        chosen = self.forward.get(old, new)
        return (
            chosen == new
            or _shape_and_key(self.new[chosen]) != _shape_and_key(self.old[old])
            or len(self.old) == len(self.new)
        )

    def _pair_in_place(self) -> None:
        taken = set(self.forward.values())
        for before, after in pairwise([(-1, -1), *in_order(self.forward), (len(self.old), len(self.new))]):
            olds = [old for old in range(before[0] + 1, after[0]) if old not in self.forward]
            news = [new for new in range(before[1] + 1, after[1]) if new not in taken] if olds else []
            if len(olds) == len(news) == 1 and _is_short_replacement(self.old[olds[0]], self.new[news[0]]):
                self.forward[olds[0]] = news[0]
            elif news:
                copies = common_pairs(
                    [_shape_and_key(self.old[old]) for old in olds], [_shape_and_key(self.new[new]) for new in news]
                )
                self.forward |= {olds[old]: news[new] for old, new in copies}

    def _pair_short_moves(self) -> None:
        """Pair moved text that was too short for the alignment, if each revision has it exactly once."""
        taken = set(self.forward.values())
        arrived = {
            _shape_and_key(segment): new for new, segment in enumerate(self.new) if new not in taken and segment.key
        }
        if not arrived:
            return
        counts = Counter(segment.key for segment in self.old + self.new)
        for old, segment in enumerate(self.old):
            if old not in self.forward and counts[segment.key] == 2 and _shape_and_key(segment) in arrived:
                self.forward[old] = arrived[_shape_and_key(segment)]

    def _pair_rewrites(self) -> None:
        """Pair text that was rewritten in place, even if more was added below, so its remaining words get no mark."""
        taken, matcher = set(self.forward.values()), WordMatcher()
        for old, before in enumerate(self.old):
            if old in self.forward or old - 1 not in self.forward:
                continue
            new = self.forward[old - 1] + 1
            if new in taken or new == len(self.new):
                continue
            after = self.new[new]
            is_alike = (before.kind, before.unit.shape) == (after.kind, after.unit.shape)
            if (
                is_alike
                and before.kind in ("text", "item")
                and matcher.similarity(before.key, after.key) >= SIMILAR_IN_PLACE
            ):
                self.forward[old] = new
                taken.add(new)


def _meaningful(segments: list[Segment]) -> dict[int, int]:
    """Map the index of each segment that is not syntax to its index among such segments."""
    indexes = (index for index, segment in enumerate(segments) if segment.kind != "syntax")
    return {index: position for position, index in enumerate(indexes)}


def _is_short_replacement(before: Segment, after: Segment) -> bool:
    """Return whether both are short and of one kind. Such segments are paired even with no word in common."""
    is_alike = (before.kind, before.unit.shape) == (after.kind, after.unit.shape)
    return is_alike and max(len(before.key), len(after.key)) < DISTINCTIVE_CHARS


def _shape_and_key(segment: Segment) -> tuple[str, str]:
    return segment.unit.shape, segment.key
