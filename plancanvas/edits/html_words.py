"""Changes words in an HTML plan. Its tags stay, but for those of an element that has lost all its text."""

import re
from html import escape, unescape

from plancanvas.edits.edit import Edit
from plancanvas.edits.pieces import Piece
from plancanvas.edits.retyping import retyped

_PIECE = re.compile(r"(?P<tags><!--.*?-->|<(script|style)\b.*?</\2>|<[^>]*>)|&#?\w+;|.", re.S | re.I)
_EMPTY = re.compile(r"<(a|b|i|em|strong|code|span|mark|li|[uo]l|p|h[1-6])\b[^>]*>(\s*)</\1>", re.I)
_OPENING_TAGS = re.compile(r"(?:<\w[^<>]*>)*\Z")
_CLOSING_TAGS = re.compile(r"(?:</\w+>)*")
_LOOK_BACK = 500


def reworded_html(text: str, start: int, end: int, words: str) -> Edit | None:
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
    opening, closing = _OPENING_TAGS.search(text, max(start - _LOOK_BACK, 0), start), _CLOSING_TAGS.match(text, end)
    assert opening
    assert closing
    whole = Edit(opening.start(), closing.end(), opening[0] + new + closing[0])
    old = text[whole.start : whole.end]
    while (shorter := _EMPTY.sub(lambda empty: empty[0] if empty[0] in old else empty[2], whole.new)) != whole.new:
        whole = whole._replace(new=shorter)
    return Edit(start, end, new) if whole.new == opening[0] + new + closing[0] else whole
