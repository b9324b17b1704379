"""Finds an edit's text in a later revision where only the numbers of its list items differ.

Applying one edit renumbers its list, and that must not make the other edits of the list impossible.
"""

import re

from plancanvas.edits.carrying import carried
from plancanvas.edits.edit import Edit
from plancanvas.review.source import Source, Span

_NUMBER = re.compile(r"^[ \t>]*\d+(?=[.)] )", re.M)


def carried_past_numbers(edit: Edit, then: Source, now: Source, place: Span | None) -> Edit | None:
    """Return the edit as it applies to `now`, with the numbers that its list items have there.

    `place` is where the edit's comment stands in `now`. The result is None if the edit spans no numbered item, or if
    more than the numbers has changed in its text.
    """
    old = then.text[edit.start : edit.end]
    if not _NUMBER.search(old):
        return None
    masked = [Source(_zeroed(source.text), source.format) for source in (then, now)]
    found = carried(edit._replace(new=_zeroed(edit.new)), masked[0], masked[1], place)
    if found is None:
        return None
    numbers = dict(zip(_NUMBER.findall(old), _NUMBER.findall(now.text[found.start : found.end]), strict=True))
    return found._replace(new=_NUMBER.sub(lambda number: numbers.get(number[0], number[0]), edit.new))


def _zeroed(text: str) -> str:
    """Replace each digit of a list number with 0, which keeps every offset the same."""
    return _NUMBER.sub(lambda number: re.sub(r"\d", "0", number[0]), text)
