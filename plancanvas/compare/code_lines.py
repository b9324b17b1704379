"""Finds what one line of a code block or diagram became, by its text alone, wherever in the block it now stands."""

import re

from plancanvas.compare.align import CLEAR_LEAD, MAX_GAP_PAIRS, SIMILAR_ANYWHERE
from plancanvas.compare.words import WORD, WordMatcher

# A label is the text that Mermaid draws on a node or an edge: in brackets, quotes or bars, inside an arrow, or after a
# colon.
_LABEL = re.compile(r'"[^"]*"|\[[^\]]*\]|\([^)]*\)|\{[^}]*\}|\|[^|]*\||(?<= )(?:--|==) [^>]*? (?=--|==)|:.*')


def successor_of(line: str, old: list[str], new: list[str], matcher: WordMatcher) -> int | None:
    """Return the index in `new` of what `line` became, or None if only its position could tell.

    `old` and `new` are the lines of the block, with its fence and without their indentation.
    """
    if line in new:
        return new.index(line) if old.count(line) == new.count(line) == 1 else None
    old_set, new_set = set(old), set(new)
    removed = [each for each in old if each not in new_set]
    added = [each for each in new if each not in old_set]
    if len(removed) * len(added) > MAX_GAP_PAIRS:
        return None
    found = _with_same_names(line, removed, added) if _has_named_parts(old) else None
    found = found or _most_similar(line, removed, added, matcher)
    return new.index(found) if found else None


def _has_named_parts(block: list[str]) -> bool:
    """Return whether names identify a line. In a sequence diagram they do not: many messages have the same two."""
    return "mermaid" in block[0] and "sequenceDiagram" not in block


def _with_same_names(line: str, removed: list[str], added: list[str]) -> str | None:
    """Return the one added line with the same names. A node keeps its name and an edge its ends, whatever the label."""
    names = _names_in(line)
    before, after = ([each for each in side if _names_in(each) == names] for side in (removed, added))
    return after[0] if names and len(before) == len(after) == 1 else None


def _names_in(line: str) -> list[str]:
    return WORD.findall(_LABEL.sub(" ", line))


def _most_similar(line: str, removed: list[str], added: list[str], matcher: WordMatcher) -> str | None:
    """Return the added line that is clearly the most similar, or None if there is no clear winner."""
    best = max(added, key=lambda each: matcher.similarity(line, each), default=None)
    if best is None or matcher.similarity(line, best) < SIMILAR_ANYWHERE:
        return None
    scores = [matcher.similarity(line, each) for each in added] + [matcher.similarity(each, best) for each in removed]
    close = [score for score in scores if score > matcher.similarity(line, best) - CLEAR_LEAD]
    # The pair itself is counted once from each side.
    return best if len(close) == 2 else None
