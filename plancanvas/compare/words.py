"""Compares two short texts word by word."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from plancanvas.review.source import common_ends

# Chinese and Japanese have no spaces, so each character counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
# Hiragana is mostly grammar, which any two Japanese sentences share.
_HIRAGANA = re.compile("[\u3040-\u309f]+")
_TOKEN = re.compile(rf"{_WORD.pattern}|\s+|.")
# The comparison is quadratic and holds the interpreter's lock throughout.
MAX_TOKENS = 12_000
STEM_CHARS = 5


class Edit(NamedTuple):
    """`old[old_start:old_end]` became `new[new_start:new_end]`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


@lru_cache(maxsize=512)
def _stems(text: str) -> tuple[str, ...]:
    words = _WORD.findall(_HIRAGANA.sub(" ", text.lower())) or _WORD.findall(text)
    return tuple(word[:STEM_CHARS] for word in words[:MAX_TOKENS])


def word_set(text: str) -> set[str]:
    return set(_stems(text))


def likeness(old: str, new: str) -> float:
    """From 0 to 1: the share of words in common and in order. Text that only grew or shrank scores well."""
    from rapidfuzz.distance import LCSseq

    if old == new:
        return 1.0
    before, after = _stems(old), _stems(new)
    if not before or not after:
        return 0.0
    common: int = LCSseq.similarity(before, after)
    of_both = 2 * common / (len(before) + len(after))
    shorter = min(len(before), len(after))
    return max(of_both, (of_both + common / shorter) / 2) if shorter >= 4 else of_both


def word_edits(old: str, new: str) -> list[Edit]:
    """The replacements that turn `old` into `new`, in whole words."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    old_at, new_at = [0, *accumulate(map(len, before))], [0, *accumulate(map(len, after))]
    edits: list[Edit] = []
    for tokens in _token_edits(before, after):
        edit = Edit(old_at[tokens[0]], old_at[tokens[1]], new_at[tokens[2]], new_at[tokens[3]])
        # A lone space in common would chop one rewritten phrase into confetti.
        if edits and old[edits[-1].old_end : edit.old_start] in ("", " "):
            edits[-1] = edits[-1]._replace(old_end=edit.old_end, new_end=edit.new_end)
        else:
            edits.append(edit)
    return edits


def _token_edits(before: list[str], after: list[str]) -> list[Edit]:
    from rapidfuzz.distance import LCSseq

    head, tail = common_ends(before, after)
    old, new = before[head : len(before) - tail], after[head : len(after) - tail]
    if max(len(old), len(new)) > MAX_TOKENS:
        return [Edit(head, head + len(old), head, head + len(new))]
    return [
        Edit(head + op.src_start, head + op.src_end, head + op.dest_start, head + op.dest_end)
        for op in LCSseq.opcodes(old, new)
        if op.tag != "equal"
    ]
