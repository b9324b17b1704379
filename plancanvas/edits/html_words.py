"""Changes words in an HTML plan. All tags stay, except those of an element that has lost all its text."""

import re
from html import escape, unescape

from plancanvas.edits.edit import Edit
from plancanvas.edits.pieces import Piece
from plancanvas.edits.retyping import retyped

_PIECE = re.compile(r"(?P<tags><!--.*?-->|<(script|style)\b.*?</\2>|<[^>]*>)|&#?\w+;|.", re.S | re.I)
_EMPTY = re.compile(r"<(a|b|i|em|strong|code|span|mark|li|[uo]l|p|h[1-6])\b[^>]*>(\s*)</\1>", re.I)
_OPENING_TAGS = re.compile(r"(?:<\w[^<>]*>)*\Z")
_CLOSING_TAGS = re.compile(r"(?:</\w+>)*")
_LOOK_BACK_CHARS = 500


def reworded_html(text: str, start: int, end: int, words: str) -> Edit | None:
    """Return the edit that makes a range of the HTML read as `words`, or None if the range holds no text."""
    pieces = [
        Piece("edge", "", found[0], *found.span())
        if found["tags"]
        else Piece("letter", unescape(found[0]), found[0], *found.span())
        for found in _PIECE.finditer(text, start, end)
    ]
    if not any(piece.kind == "letter" for piece in pieces):
        return None
    new = "".join(
        escape(each.shown, False) if each.kind == "typed" else each.spelled for each in retyped(pieces, words)
    )
    opening = _OPENING_TAGS.search(text, max(start - _LOOK_BACK_CHARS, 0), start)
    closing = _CLOSING_TAGS.match(text, end)
    assert opening
    assert closing
    whole = Edit(opening.start(), closing.end(), opening[0] + new + closing[0])
    old = text[whole.start : whole.end]
    while True:
        # Removing an element may empty the one around it. An element that was empty before stays.
        shorter = _EMPTY.sub(lambda empty: empty[0] if empty[0] in old else empty[2], whole.new)
        if shorter == whole.new:
            break
        whole = whole._replace(new=shorter)
    return Edit(start, end, new) if whole.new == opening[0] + new + closing[0] else whole
