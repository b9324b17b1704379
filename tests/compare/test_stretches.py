"""Leaving out what is unchanged gives the alignment that looking at everything gives."""

import random

import pytest

from contrib.bench.plans import plan_of
from plancanvas.compare import stretches
from plancanvas.compare.carry import Comparison
from plancanvas.compare.changes import list_changes
from plancanvas.compare.segments import Segmented


@pytest.mark.parametrize("seed", range(30))
def test_a_long_plan_aligns_as_it_would_whole(seed, monkeypatch):
    chance, text = random.Random(seed), plan_of(kilobytes=30)
    blocks = text.split("\n\n")
    for _ in range(4):
        at, to = chance.randrange(len(blocks) - 3), chance.randrange(len(blocks) - 3)
        match chance.choice(["reword", "delete", "stress", "add", "move"]):
            case "reword":
                blocks[at] = blocks[at].replace(" the ", " each ", 1)
            case "stress":
                blocks[at] = blocks[at].replace(" the ", " **the** ", 1)
            case "delete":
                del blocks[at : at + 2]
            case "add":
                blocks.insert(at, f"Something new, {chance.random()}.")
            case "move":
                blocks.insert(to, blocks.pop(at))
    old, new = Segmented(text), Segmented("\n\n".join(blocks))
    assert sum(each.length for each in stretches._stretches(old, new)) > len(old.segments) / 2
    quick = Comparison(old, new)
    monkeypatch.setattr(stretches, "MIN_SEGMENTS", 10**9)
    whole = Comparison(old, new)
    assert quick.alignment == whole.alignment
    assert list_changes(quick) == list_changes(whole)
