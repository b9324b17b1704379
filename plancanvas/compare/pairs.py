"""The pairs that marks are made from.

A comment must not land on its text's twin, so the alignment leaves twins unpaired. A mark must not stand on
text that is as it was, and for that any twin will do.
"""

from collections import Counter, defaultdict
from itertools import pairwise

from plancanvas.compare.align import DISTINCTIVE_CHARS, SIMILAR_IN_PLACE, Alignment, in_order, names_above
from plancanvas.compare.segments import Segment
from plancanvas.compare.words import WordMatcher, common_pairs


class Pairs:
    """Of all segments but those that are only syntax. `forward` and `backward` index `old` and `new`."""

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
        """What kept its document, and its order there. A document is never out of order: its name decides that."""
        old_names, new_names = names_above(self.old), names_above(self.new)
        by_document: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for old, new in self.forward.items():
            if self.forward.get(old_names[old], -1) == new_names[new]:
                by_document[old_names[old]][old] = new
        return {old for pairs in by_document.values() for old, _ in in_order(pairs)}

    def _pair_untouched_ends(self) -> None:
        """Before the first difference and after the last, each segment is itself, whatever it resembles."""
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
        if _looks(self.old[old]) != _looks(self.new[new]):
            return False
        # Where an added section starts with the same words as the next, the alignment knows which is the new one.
        chosen = self.forward.get(old, new)
        return chosen == new or _looks(self.new[chosen]) != _looks(self.old[old]) or len(self.old) == len(self.new)

    def _pair_in_place(self) -> None:
        taken = set(self.forward.values())
        for before, after in pairwise([(-1, -1), *in_order(self.forward), (len(self.old), len(self.new))]):
            olds = [old for old in range(before[0] + 1, after[0]) if old not in self.forward]
            news = [new for new in range(before[1] + 1, after[1]) if new not in taken] if olds else []
            if len(olds) == len(news) == 1 and _is_short_replacement(self.old[olds[0]], self.new[news[0]]):
                self.forward[olds[0]] = news[0]
            elif news:
                twins = common_pairs([_looks(self.old[old]) for old in olds], [_looks(self.new[new]) for new in news])
                self.forward |= {olds[old]: news[new] for old, new in twins}

    def _pair_short_moves(self) -> None:
        """Too short for the alignment, but if each revision has it once, it was not written anew."""
        taken = set(self.forward.values())
        arrived = {_looks(segment): new for new, segment in enumerate(self.new) if new not in taken and segment.key}
        counts = Counter(segment.key for segment in self.old + self.new) if arrived else Counter()
        for old, segment in enumerate(self.old if arrived else ()):
            if old not in self.forward and counts[segment.key] == 2 and _looks(segment) in arrived:
                self.forward[old] = arrived[_looks(segment)]

    def _pair_rewrites(self) -> None:
        """Text that is rewritten where it stands keeps its remaining words, also when more is added below it."""
        taken, wording = set(self.forward.values()), WordMatcher()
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
                and wording.likeness(before.key, after.key) >= SIMILAR_IN_PLACE
            ):
                self.forward[old] = new
                taken.add(new)


def _meaningful(segments: list[Segment]) -> dict[int, int]:
    """From each one's index among all segments, to its index among these."""
    indexes = (index for index, segment in enumerate(segments) if segment.kind != "syntax")
    return {index: position for position, index in enumerate(indexes)}


def _is_short_replacement(before: Segment, after: Segment) -> bool:
    """A few words in the place of a few others need have none in common."""
    is_alike = (before.kind, before.unit.shape) == (after.kind, after.unit.shape)
    return is_alike and max(len(before.key), len(after.key)) < DISTINCTIVE_CHARS


def _looks(segment: Segment) -> tuple[str, str]:
    return segment.unit.shape, segment.key
