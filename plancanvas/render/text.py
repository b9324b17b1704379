"""Writes source text as HTML that knows its position, with invisible characters made visible."""

import re
import unicodedata
from collections.abc import Iterator
from html import escape, unescape

_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2028-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# The flags of England, Scotland and Wales are the only emoji that are spelled with tag characters.
_FLAG = re.compile(
    "|".join(
        "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in region) + "\U000e007f"
        for region in ("gbeng", "gbsct", "gbwls")
    )
)
_ENTITY = re.compile(r"(&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});)")
# This break is only a guess that a line end in the source was meant to show.
WRAP_BREAK = "<br data-wrap>"
# These are Chinese and Japanese characters and punctuation. A line end between two is a SEAM, which shows as nothing.
UNSPACED = re.compile("[\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff60]")
SEAM = '<span class="seam">\n</span>'


def run(text: str, line: int, column: int, css: str = "") -> str:
    """Return the HTML of a run: text that stands exactly so on one line of the source."""
    styled = f' class="{css}"' if css else ""
    parts, done = [], 0
    for index in (*_hidden_offsets(text), len(text)):
        if index > done:
            parts.append(f'<span data-p="{line}:{column + done}"{styled}>{escape(text[done:index], False)}</span>')
        if index < len(text):
            parts.append(stand_in(text[index], line, column + index, 1))
        done = index + 1
    return "".join(parts)


def stand_in(text: str, line: int, column: int, width: int, means: str | None = None) -> str:
    """Return the HTML of text that the source spells another way, in `width` characters.

    If `means` is given, revisions are compared by that instead of the text.
    """
    meaning = "" if means is None else f' data-m="{escape(means)}"'
    return f'<span data-p="{line}:{column}" data-w="{width}"{meaning}>{visible(text)}</span>'


def code_point(char: str, line: int, column: int) -> str:
    """Return the HTML that shows one character of the source as its code point."""
    return f'<span data-p="{line}:{column}" data-w="1">{_code_point_label(char)}</span>'


def _code_point_label(char: str) -> str:
    return f'<span class="invisible">U+{ord(char):04X}</span>'


def visible(text: str) -> str:
    """Return the HTML of text that has no position in the source."""
    parts, done = [], 0
    for index in _hidden_offsets(text):
        parts += [escape(text[done:index], False), _code_point_label(text[index])]
        done = index + 1
    return "".join(parts) + escape(text[done:], False)


def html_text(raw: str, line: int, column: int) -> str:
    """Return the HTML of one line of text from an HTML source, with its entities decoded."""
    parts = []
    for index, part in enumerate(_ENTITY.split(raw)):
        parts.append(stand_in(unescape(part), line, column, len(part)) if index % 2 else run(part, line, column))
        column += len(part)
    return "".join(parts)


def lines_attribute(first: int, last: int) -> str:
    return f'data-l="{first}-{last}"'


def has_hidden(text: str) -> bool:
    return next(_hidden_offsets(text), None) is not None


def _hidden_offsets(text: str) -> Iterator[int]:
    """Yield the offsets of the invisible characters that could hide or disguise words."""
    if not _INVISIBLE.search(text):
        return
    flags = {index for flag in _FLAG.finditer(text) for index in range(*flag.span())}
    right_to_left = any(unicodedata.bidirectional(char) in ("R", "AL") for char in set(_INVISIBLE.sub("", text)))
    for invisible in _INVISIBLE.finditer(text):
        index = invisible.start()
        if index not in flags and not _is_spelling(text, index, right_to_left):
            yield index


def _is_spelling(text: str, index: int, right_to_left: bool) -> bool:
    """Return whether the character is an ordinary part of an emoji, or of a script that needs it."""
    char, before, after = text[index], text[index - 1 : index], text[index + 1 : index + 2]
    if char in "\u200e\u200f\u061c":
        return right_to_left and not _INVISIBLE.match(before)
    if char in "\u200c\u200d":
        joins_emoji = char == "\u200d" and _is_pictorial(after) and (before == "\ufe0f" or _is_pictorial(before))
        return joins_emoji or ("\u0600" <= before <= "\u0dff" and not _INVISIBLE.match(before))
    if char in "\ufe0e\ufe0f":
        return _is_pictorial(before) or after == "\u20e3"
    return "\U000e0100" <= char <= "\U000e01ef" and "\u3400" <= before <= "\u9fff"


def _is_pictorial(char: str) -> bool:
    # Emoji that are newer than this Python's tables are unassigned in them, hence the range.
    return char > "\x7f" and (
        unicodedata.category(char)[0] == "S" or "\U0001f000" <= char <= "\U0001faff" or char in "‼⁉ℹ〰〽"
    )
