"""Finds an edit's old text in a later revision. The text must be there exactly, or the edit is not made."""

import re
from collections import Counter
from difflib import SequenceMatcher

from plancanvas.edits.edit import Edit
from plancanvas.review.source import Source, Span

# A token is a word or a punctuation mark. Chinese and Japanese have no spaces, so each character is a word.
_TOKEN = re.compile(r"[^\W\u2e80-\u9fff]+|\S")
# This many characters on each side of an edit are compared between the two revisions.
_CONTEXT_CHARS = 1000
# The agent's own wording of an edit may be this many tokens longer.
_SLACK_TOKENS = 6


def carried(edit: Edit, then: Source, now: Source, place: Span | None) -> Edit | None:
    """Return the edit at its position in `now`, or None if it can no longer be made.

    `place` is where a comment on the edit's range would be in `now`. Such a place leaves out white space and markers at
    the ends of the range, so the old text is searched for around it.
    """
    if then.text == now.text:
        return edit
    if place is None:
        return None
    old, (low, high) = then.text[edit.start : edit.end], now.trimmed(*now.offsets(place))
    start = now.text.find(old, max(high - len(old), 0), low + len(old))
    found = Edit(start, start + len(old), edit.new)
    if start < 0 or _borders(then.text, edit) != _borders(now.text, found):
        return None
    return None if _would_double(then.text, edit, now.text, found) else found


def _would_double(then: str, edit: Edit, now: str, found: Edit) -> bool:
    """Return whether the agent has already written, beside the old text, at least half of what the edit adds.

    The "3 times" that is to become "at most 3 times" is still there in "at most 3 times, with backoff".
    """
    added = Counter(_tokens(edit.new)) - Counter(_tokens(then[edit.start : edit.end]))
    # Punctuation counts only in an edit that adds no words, such as one that makes words bold.
    added = Counter({token: count for token, count in added.items() if token.isalnum()}) or added
    if not added:
        return False
    reach = len(_tokens(edit.new)) + _SLACK_TOKENS
    gained: Counter[str] = Counter()
    for old_side, new_side in zip(_sides(then, edit), _sides(now, found), strict=True):
        inserted = _inserted(old_side, new_side)
        if 0 in inserted and new_side[0] in added:
            return True
        gained.update(new_side[index] for index in inserted if index < reach)
    return 2 * (gained & added).total() >= added.total()


def _sides(text: str, edit: Edit) -> tuple[list[str], list[str]]:
    """Return the tokens before the edit and those after it, each with the nearest first."""
    before = text[max(edit.start - _CONTEXT_CHARS, 0) : edit.start]
    return _tokens(before)[::-1], _tokens(text[edit.end : edit.end + _CONTEXT_CHARS])


def _inserted(old: list[str], new: list[str]) -> set[int]:
    """Return the indexes of the tokens in `new` that `old` lacks."""
    if old == new:
        return set()
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return {index for tag, _, _, start, end in opcodes if tag != "equal" for index in range(start, end)}


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.casefold())


def _borders(text: str, edit: Edit) -> tuple[bool, ...]:
    """Return, for each end of the edit, whether it is inside a word and whether it is at a line break.

    A match must agree in these: the 2 of "2 days" is not the 2 of "25 days".
    """
    old, before, after = text[edit.start : edit.end], text[edit.start - 1 : edit.start], text[edit.end : edit.end + 1]
    in_word = [pair.isascii() and pair.isalnum() and len(pair) == 2 for pair in (before + old[:1], old[-1:] + after)]
    return *in_word, "\n" in edit.new + old and before in ("", "\n"), "\n" in edit.new and after in ("", "\n")
