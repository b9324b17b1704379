"""Finds what one line of a code block or diagram became, where the line itself shows that, wherever it now stands."""

import re

from plancanvas.compare.align import CLEAR_LEAD, MAX_GAP_PAIRS, SIMILAR_ANYWHERE
from plancanvas.compare.words import WORD, WordMatcher

# The text that Mermaid draws on a node or an edge: in brackets, quotes or bars, inside an arrow, or after a colon.
_LABEL = re.compile(r'"[^"]*"|\[[^\]]*\]|\([^)]*\)|\{[^}]*\}|\|[^|]*\||(?<= )(?:--|==) [^>]*? (?=--|==)|:.*')


def successor_of(line: str, old: list[str], new: list[str], wording: WordMatcher) -> int | None:
    """Return the index in `new` of what `line` became, or None if only its position could tell.

    `old` and `new` are the lines of the block, with its fence and without their indentation.
    """
    if line in new:
        return new.index(line) if old.count(line) == new.count(line) == 1 else None
    old_set, new_set = set(old), set(new)
    gone = [each for each in old if each not in new_set]
    fresh = [each for each in new if each not in old_set]
    if len(gone) * len(fresh) > MAX_GAP_PAIRS:
        return None
    found = _with_same_names(line, gone, fresh) if _has_named_parts(old) else None
    found = found or _most_alike(line, gone, fresh, wording)
    return new.index(found) if found else None


def _has_named_parts(block: list[str]) -> bool:
    """In a sequence, many messages pass between the same two names, so those do not identify one."""
    return "mermaid" in block[0] and "sequenceDiagram" not in block


def _with_same_names(line: str, gone: list[str], fresh: list[str]) -> str | None:
    """A node is known by its name and an edge by its ends, whatever their labels say."""
    names = _names_in(line)
    before, after = ([each for each in side if _names_in(each) == names] for side in (gone, fresh))
    return after[0] if names and len(before) == len(after) == 1 else None


def _names_in(line: str) -> list[str]:
    return WORD.findall(_LABEL.sub(" ", line))


def _most_alike(line: str, gone: list[str], fresh: list[str], wording: WordMatcher) -> str | None:
    best = max(fresh, key=lambda each: wording.likeness(line, each), default=None)
    if best is None or wording.likeness(line, best) < SIMILAR_ANYWHERE:
        return None
    scores = [wording.likeness(line, each) for each in fresh] + [wording.likeness(each, best) for each in gone]
    close = [score for score in scores if score > wording.likeness(line, best) - CLEAR_LEAD]
    # The pair itself is counted once from each side.
    return best if len(close) == 2 else None
