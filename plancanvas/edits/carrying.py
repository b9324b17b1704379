"""Finds an edit's text in a later revision. It must be there exactly, or the edit is not made."""

from plancanvas.edits.edit import Edit
from plancanvas.review.source import Source, Span


def carried(edit: Edit, then: Source, now: Source, place: Span | None) -> Edit | None:
    """`place` is where a comment on its range has gone, which leaves out white space and markers at the ends."""
    if then.text == now.text:
        return edit
    if place is None:
        return None
    old, (low, high) = then.text[edit.start : edit.end], now.trimmed(*now.offsets(place))
    start = now.text.find(old, max(high - len(old), 0), low + len(old))
    found = Edit(start, start + len(old), edit.new)
    return found if start >= 0 and _borders(then.text, edit) == _borders(now.text, found) else None


def overlapping(text: str, edits: dict[str, Edit]) -> set[str]:
    """Neither of two is preferred."""
    made = sorted((edit.as_made(text), name) for name, edit in edits.items())
    clashing = set()
    for index, (edit, name) in enumerate(made):
        for other, other_name in made[index + 1 :]:
            if other.start >= edit.end:
                break
            clashing |= {name, other_name} if edit.overlaps(other) else set()
    return clashing


def _borders(text: str, edit: Edit) -> tuple[bool, ...]:
    """Whether it ends within a word, and whether it is whole lines: the 2 of "2 days" is not that of "25 days"."""
    old, before, after = text[edit.start : edit.end], text[edit.start - 1 : edit.start], text[edit.end : edit.end + 1]
    in_word = [pair.isascii() and pair.isalnum() and len(pair) == 2 for pair in (before + old[:1], old[-1:] + after)]
    return *in_word, "\n" in edit.new + old and before in ("", "\n"), "\n" in edit.new and after in ("", "\n")
