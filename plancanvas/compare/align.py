"""Decides which segment of one revision became which segment of the next.

Both `carry.py` and the marks on the page build on this alignment. A comment in the wrong place is worse than a detached
one, so a segment stays unpaired where two candidates are about equally good.

The strongest evidence is used first, and each pass builds on the pairs of earlier passes: text that is unique on both
sides, equal text beside a pair, clearly similar text anywhere, and last whatever stands in the same gap between two
pairs.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from plancanvas.compare.columns import column_pairs
from plancanvas.compare.segments import Segment
from plancanvas.compare.words import WordMatcher, common_pairs
from plancanvas.render.units import cell_keys

# A pair needs this much similarity. The more its position supports it, the less it needs.
SIMILAR_ANYWHERE = 0.7
SIMILAR_IN_GAP = 0.42
SIMILAR_IN_PLACE = 0.25
# The best candidate must be this much more similar than the next.
CLEAR_LEAD = 0.08
# The similarity of two segments of different kinds, such as a paragraph and an item, is multiplied by this.
OTHER_KIND_FACTOR = 0.8
# Shorter text ("Notes", "Yes") is too common to be recognised without its surroundings.
DISTINCTIVE_CHARS = 24
# These two limits keep a full rewrite of a huge plan from taking quadratic time.
MAX_GAP_PAIRS = 2_500
MAX_WORD_SPREAD = 40
_TITLES = ("heading", "name")


class Alignment(NamedTuple):
    """The segments of two revisions. `forward` maps an index in `old` to one in `new`, and `backward` the reverse."""

    old: list[Segment]
    new: list[Segment]
    forward: dict[int, int]
    backward: dict[int, int]


class Aligner:
    """Runs all the passes when it is created. `given` holds the pairs that are already known."""

    def __init__(self, old: list[Segment], new: list[Segment], given: dict[int, int], matcher: WordMatcher) -> None:
        self.old = old
        self.new = new
        self.forward = dict(given)
        self.backward = {new: old for old, new in given.items()}
        self._given = given
        self._matcher = matcher
        self._pair_unique()
        self._pair_renamed_documents()
        self._pair_equal_in_gaps()
        self._pair_rows_across_columns()
        self._pair_similar_anywhere()
        self._pair_equal_in_gaps()
        self._pair_similar_in_gaps()
        self._pair_equal_neighbours()
        self._pair_replacements()

    def _pair(self, old: int, new: int) -> None:
        self.forward[old] = new
        self.backward[new] = old

    def _unpaired_old(self) -> list[int]:
        return [index for index in range(len(self.old)) if index not in self.forward]

    def _unpaired_new(self) -> list[int]:
        return [index for index in range(len(self.new)) if index not in self.backward]

    def _equal_groups(self, olds: list[int], news: list[int]) -> Iterator[tuple[list[int], list[int]]]:
        """Yield the old and the new indexes for each key that both sides have."""
        groups: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for old in olds:
            groups[self.old[old].key][0].append(old)
        for new in news:
            groups[self.new[new].key][1].append(new)
        return (group for group in groups.values() if group[0] and group[1])

    def _pair_unique(self) -> None:
        for olds, news in self._equal_groups(self._unpaired_old(), self._unpaired_new()):
            if len(olds) == len(news) == 1:
                self._pair(olds[0], news[0])
        # A short line that turns up alone in other surroundings is a coincidence, not a move.
        for old in self.forward.keys() - self._given.keys() - {old for old, _ in in_order(self.forward)}:
            if len(self.old[old].key) < DISTINCTIVE_CHARS and not self._is_supported_by_context(old):
                del self.backward[self.forward.pop(old)]

    def _pair_renamed_documents(self) -> None:
        """Pair a removed document with a new one, if most of the text of each is paired with text of the other."""
        old_names, new_names = names_above(self.old), names_above(self.new)
        moves = Counter((old_names[old], new_names[new]) for old, new in self.forward.items())
        given, taken = Counter(old_names[old] for old in self.forward), Counter(new_names[new] for new in self.backward)
        for (old, new), count in moves.items():
            if self._both_unpaired(old, new) and 2 * count > max(given[old], taken[new]):
                self._pair(old, new)

    def _is_supported_by_context(self, old: int) -> bool:
        """Return whether the segment is a title, or has a neighbour that is still nearby in the new revision."""
        new = self.forward[old]
        return self.old[old].kind in _TITLES or any(
            0 < (self.forward.get(old + step, new) - new) * step <= 4 for step in (-2, -1, 1, 2)
        )

    def _gaps(self) -> Iterator[tuple[list[int], list[int]]]:
        """Yield the unpaired old and new segments between each two pairs, inside moved sections too."""
        start, end = (-1, -1), (len(self.old), len(self.new))
        within_moves = [
            (before, after)
            for before, after in pairwise(sorted(self.forward.items()))
            if after[0] - before[0] > 1
            and before[1] < after[1]
            and not any(new in self.backward for new in range(before[1] + 1, after[1]))
        ]
        for before, after in dict.fromkeys([*within_moves, *pairwise([start, *in_order(self.forward), end])]):
            olds = [old for old in range(before[0] + 1, after[0]) if old not in self.forward]
            if not olds:
                continue
            news = [new for new in range(before[1] + 1, after[1]) if new not in self.backward]
            if news:
                yield olds, news

    def _pair_equal_in_gaps(self) -> None:
        for olds, news in self._gaps():
            for same_old, same_new in self._equal_groups(olds, news):
                if len(same_old) == len(same_new):
                    for old, new in zip(same_old, same_new, strict=True):
                        if self._belong_together(old, new):
                            self._pair(old, new)

    def _pair_rows_across_columns(self) -> None:
        """Pair the rows of a table that gained or lost columns, by their cells in the columns that stayed."""
        for olds, news in self._gaps():
            new_tables = _tables(self.new, news)
            old_tables = _tables(self.old, olds) if new_tables else []
            if len(old_tables) * len(new_tables) > MAX_GAP_PAIRS:
                continue
            for old_rows in old_tables:
                for new_rows in new_tables:
                    if new_rows[0] not in self.backward and self._pair_rows(old_rows, new_rows):
                        break

    def _pair_rows(self, olds: list[int], news: list[int]) -> bool:
        """Pair the rows of two tables whose columns differ, and return whether they are the same table."""
        before, after = self.old[olds[0]].unit.columns, self.new[news[0]].unit.columns
        shared = [(old, new) for old, new in column_pairs(before, after) if before[old] == after[new]]
        if before == after or 2 * len(shared) < min(len(before), len(after)):
            return False
        old_cells = [cell_keys(self.old[old].unit.html) for old in olds]
        new_cells = [cell_keys(self.new[new].unit.html) for new in news]
        rows = common_pairs(
            [tuple(cells[column] for column, _ in shared) for cells in old_cells],
            [tuple(cells[column] for _, column in shared) for cells in new_cells],
        )
        # A matching header row alone does not make it the same table.
        if len(rows) < min(2, len(olds), len(news)):
            return False
        for old, new in rows:
            self._pair(olds[old], news[new])
        return True

    def _belong_together(self, old: int, new: int) -> bool:
        """Return False if the headings above the two segments show that they are in different sections."""
        old_heading, new_heading = self._old_headings[old], self._new_headings[new]
        if old_heading < 0 or new_heading < 0 or self.old[old].kind in _TITLES:
            return True
        return (
            old_heading not in self.forward
            or new_heading not in self.backward
            or (self.forward[old_heading] == new_heading)
        )

    @cached_property
    def _old_headings(self) -> list[int]:
        return _headings_above(self.old)

    @cached_property
    def _new_headings(self) -> list[int]:
        return _headings_above(self.new)

    def _pair_equal_neighbours(self) -> None:
        for step in (1, -1):
            for old, new in sorted(self.forward.items()):
                old, new = old + step, new + step
                while self._both_unpaired(old, new) and self.old[old].key == self.new[new].key:
                    # A heading belongs with what follows it, not with what it follows.
                    if self.old[old if step == 1 else old + 1].kind == "heading":
                        break
                    self._pair(old, new)
                    old, new = old + step, new + step

    def _both_unpaired(self, old: int, new: int) -> bool:
        in_range = 0 <= old < len(self.old) and 0 <= new < len(self.new)
        return in_range and old not in self.forward and new not in self.backward

    def _pair_similar_anywhere(self) -> None:
        """Pair segments that are clearly similar. Only the few candidates that share the rarest words are scored."""
        olds = [old for old in self._unpaired_old() if len(self.old[old].key) >= DISTINCTIVE_CHARS]
        if not olds:
            return
        segments_with_word: defaultdict[str, list[int]] = defaultdict(list)
        for new in self._unpaired_new():
            for word in self._matcher.word_set(self.new[new].key):
                segments_with_word[word].append(new)
        scores = {}
        for old in olds:
            shared: defaultdict[int, float] = defaultdict(float)
            for word in self._matcher.word_set(self.old[old].key):
                news = segments_with_word.get(word, [])
                if len(news) <= MAX_WORD_SPREAD:
                    for new in news:
                        shared[new] += 1 / len(news)
            for new in sorted(shared, key=shared.__getitem__, reverse=True)[:6]:
                scores[old, new] = self._similarity(old, new)
        self._pair_clear_winners(scores, SIMILAR_ANYWHERE)

    def _pair_clear_winners(self, scores: dict[tuple[int, int], float], minimum: float) -> None:
        by_old: defaultdict[int, list[float]] = defaultdict(list)
        by_new: defaultdict[int, list[float]] = defaultdict(list)
        for (old, new), score in scores.items():
            by_old[old].append(score)
            by_new[new].append(score)
        for (old, new), score in scores.items():
            if score >= minimum:
                rivals = sum(other > score - CLEAR_LEAD for other in by_old[old] + by_new[new])
                # The pair itself is counted once from each side.
                if rivals == 2:
                    self._pair(old, new)

    def _pair_similar_in_gaps(self) -> None:
        for olds, news in self._gaps():
            if len(olds) * len(news) <= MAX_GAP_PAIRS:
                for old, new in self._best_in_order(olds, news):
                    self._pair(old, new)

    def _best_in_order(self, olds: list[int], news: list[int]) -> list[tuple[int, int]]:
        """Return the pairing that keeps the order and has the highest total similarity."""
        Best = tuple[float, tuple[tuple[int, int], ...]]
        row: list[Best] = [(0.0, ())] * (len(news) + 1)
        for old in olds:
            above, row = row, [(0.0, ())]
            for column, new in enumerate(news):
                options = [row[-1], above[column + 1]]
                score = self._gap_score(old, new)
                if score >= SIMILAR_IN_GAP:
                    options.append((above[column][0] + score, (*above[column][1], (old, new))))
                row.append(max(options, key=lambda option: option[0]))
        return list(row[-1][1])

    def _gap_score(self, old: int, new: int) -> float:
        before, after = self.old[old], self.new[new]
        if (before.kind == "heading") != (after.kind == "heading") or not self._belong_together(old, new):
            return 0
        return self._similarity(old, new)

    def _similarity(self, old: int, new: int) -> float:
        before, after = self.old[old], self.new[new]
        if (before.kind == "name") != (after.kind == "name"):
            return 0
        return self._matcher.similarity(before.key, after.key) * (1 if before.kind == after.kind else OTHER_KIND_FACTOR)

    def _pair_replacements(self) -> None:
        """Pair a segment with the one that stands exactly in its place, if the two have even a little in common."""
        self._pair_equal_in_gaps()
        last = (len(self.old), len(self.new))
        for old in self._unpaired_old():
            new = self.forward.get(old - 1, -2) + 1 if old else 0
            closed = self.forward.get(old + 1) == new + 1 or (old + 1, new + 1) == last
            if not (closed and self._both_unpaired(old, new) and self.old[old].kind == self.new[new].kind):
                continue
            # A heading is known by its section, whatever it is renamed to.
            if self.old[old].kind in _TITLES or self._similarity(old, new) >= SIMILAR_IN_PLACE:
                self._pair(old, new)


def in_order(forward: dict[int, int]) -> list[tuple[int, int]]:
    """Return the largest set of pairs that kept their order: the longest increasing subsequence."""
    pairs = sorted(forward.items())
    news = [new for _, new in pairs]
    if news == sorted(news):
        return pairs
    tails: list[int] = []
    tail_pairs: list[int] = []
    previous: list[int] = []
    for index, (_, new) in enumerate(pairs):
        length = bisect_left(tails, new)
        previous.append(tail_pairs[length - 1] if length else -1)
        tails[length : length + 1] = [new]
        tail_pairs[length : length + 1] = [index]
    chain = []
    index = tail_pairs[-1] if pairs else -1
    while index >= 0:
        chain.append(pairs[index])
        index = previous[index]
    return chain[::-1]


def _tables(segments: list[Segment], indexes: list[int]) -> list[list[int]]:
    """Return the indexes of the table rows among `indexes`, grouped by table."""
    tables: defaultdict[int, list[int]] = defaultdict(list)
    for index in indexes:
        segment = segments[index]
        if segment.kind == "row":
            tables[segment.origin + segment.unit.containers[-1].first].append(index)
    return list(tables.values())


def names_above(segments: list[Segment]) -> list[int]:
    """Return, for each segment, the index of its document's name, or -1 in a one-file plan."""
    return list(accumulate((index if each.kind == "name" else -1 for index, each in enumerate(segments)), max))


def _headings_above(segments: list[Segment]) -> list[int]:
    """Return, for each segment, the index of the last title before it, or -1 if there is none."""
    above, latest = [], -1
    for index, segment in enumerate(segments):
        above.append(latest)
        if segment.kind in _TITLES:
            latest = index
    return above
