"""Compares two versions of a source file line by line, as a unified diff does."""

from collections import Counter
from collections.abc import Iterator

from rapidfuzz.distance import LCSseq

CONTEXT_LINES = 3
# The exact comparison takes one bit of memory for each pair of an old and a new line.
MAX_PAIRS = 100_000_000

# A line's number in the old version and in the new. It is 0 in the version that lacks the line.
Numbers = tuple[int, int]


def diff_lines(old: list[str], new: list[str]) -> list[Numbers]:
    """Return the removed and added lines in order, with the unchanged lines that are near them."""
    rows: list[Numbers] = []
    last_old = last_new = 0
    for old_index, new_index in [*_common_lines(old, new, 0, 0), (len(old), len(new))]:
        rows += [(index + 1, 0) for index in range(last_old, old_index)]
        rows += [(0, index + 1) for index in range(last_new, new_index)]
        last_old, last_new = old_index + 1, new_index + 1
        rows.append((last_old, last_new))
    # The last row stands for the end of both versions.
    rows.pop()
    is_changed = [0 in row for row in rows]
    return [row for at, row in enumerate(rows) if any(is_changed[max(at - CONTEXT_LINES, 0) : at + CONTEXT_LINES + 1])]


def _common_lines(old: list[str], new: list[str], old_start: int, new_start: int) -> Iterator[tuple[int, int]]:
    """Yield the two indexes of each line that stays. Long versions are cut in two, and compared half by half."""
    if len(old) * len(new) <= MAX_PAIRS:
        for block in LCSseq.editops(old, new).as_matching_blocks():
            yield from ((old_start + block.a + step, new_start + block.b + step) for step in range(block.size))
        return
    old_cut, new_cut = _cut(old, new)
    yield from _common_lines(old[:old_cut], new[:new_cut], old_start, new_start)
    yield from _common_lines(old[old_cut:], new[new_cut:], old_start + old_cut, new_start + new_cut)


def _cut(old: list[str], new: list[str]) -> tuple[int, int]:
    """Return where to cut: at the middle one of the lines that each version has once, or else at the middles."""
    old_counts, new_counts = Counter(old), Counter(new)
    unique = [line for line in old if old_counts[line] == new_counts[line] == 1]
    if len(unique) < 2:
        return len(old) // 2, len(new) // 2
    middle = unique[len(unique) // 2]
    return old.index(middle), new.index(middle)
