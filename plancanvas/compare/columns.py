"""Decides which column of a table became which column in the next revision."""

from functools import lru_cache
from itertools import pairwise

from plancanvas.compare.words import common_pairs


@lru_cache(maxsize=64)
def column_pairs(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[tuple[int, int], ...]:
    """Pair the columns by their headings. Between two such pairs, the others count as renamed, from left to right."""
    kept = common_pairs(list(old), list(new))
    renamed = [
        pair
        for before, after in pairwise([(-1, -1), *kept, (len(old), len(new))])
        for pair in zip(
            (index for index in range(before[0] + 1, after[0]) if old[index] not in new),
            (index for index in range(before[1] + 1, after[1]) if new[index] not in old),
            strict=False,
        )
    ]
    return tuple(sorted(kept + renamed))
