"""A mark if and only if the meaning changed, as another parser sees it."""

import random
from collections import Counter

import pytest

from plancanvas.compare.carry import Comparison
from plancanvas.compare.changes import list_changes
from plancanvas.compare.segments import Segmented
from tests.compare.mutations import COSMETIC, LOCAL, MUTATIONS, STRUCTURAL, generated_plan, mutated
from tests.compare.oracle import meaning, split
from tests.support import CORPUS, needs_corpus
from tests.support.rendering import document_of


def edited_lines(before, after):
    """The first and last line of `after` that differ. Around a deletion, its two neighbours."""
    old, new = before.split("\n"), after.split("\n")
    first = next((index for index, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), len(new))
    same_end = next((count for count in range(min(len(old), len(new))) if old[~count] != new[~count]), 0)
    return sorted([first + 1, len(new) - same_end])


def touches(change, before, after, with_children):
    if change["kind"] == "removed":
        (low, high), (first, last) = change["was"], edited_lines(after, before)
    else:
        (low, high), (first, last) = change["lines"], edited_lines(before, after)
        lines = after.split("\n")
        while with_children and last < len(lines) and lines[last][:1] in ("", " "):
            last += 1
    return low <= last and first <= high


def check(before, chance, rounds):
    """Counts the edits that were checked, by name and by whether they changed the meaning."""
    checked = Counter()
    document, meant = document_of(before), meaning(before)
    old = Segmented(before, document=document)
    for name in [*MUTATIONS] * rounds:
        after = mutated(chance, before, name)
        means = meaning(after)
        is_beyond_the_oracle = None in (meant[0], means[0]) and split(before)[0] != split(after)[0]
        if after == before or is_beyond_the_oracle:
            continue
        changes = list_changes(Comparison(old, Segmented(after, document=document_of(after, previous=document))))
        first, last = edited_lines(before, after)
        told = (name, *("\n".join(text.split("\n")[max(first - 3, 0) : last + 2]) for text in (before, after)), changes)
        assert bool(changes) == (means != meant), told
        at_the_edit = [touches(change, before, after, name in ("indentation", "nesting")) for change in changes]
        assert not changes or (all if name in LOCAL else any)(at_the_edit), told
        checked[name, bool(changes)] += 1
    return checked


@pytest.mark.parametrize("seed", range(6))
def test_on_generated_plans(seed):
    chance = random.Random(seed)
    checked = check(generated_plan(chance), chance, rounds=6)
    assert all(checked[name, True] for name in LOCAL | STRUCTURAL)
    assert all(checked[name, False] for name in COSMETIC)


@needs_corpus
@pytest.mark.parametrize("path", sorted(CORPUS.glob("plans/*.md")), ids=lambda path: path.stem)
def test_on_real_plans(path):
    checked = check(document_of(path.read_bytes()).source.text, random.Random(path.name), rounds=1)
    assert checked.total() >= 5
