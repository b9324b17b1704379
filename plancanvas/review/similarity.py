"""Judges from two texts alone whether they are one plan.

Two plans from one template can share their title and nearly all their lines, so no share of common lines proves
anything. But each has some line of its own that the other lacks. `is_same_plan` therefore allows lines to be added,
and none to be lost. The looser measures here only choose a hint, or whether a conversation goes on.

`check` loads this module and seldom calls it, so it imports little and compiles its patterns on first use.
"""

from __future__ import annotations

import re
from codecs import BOM_UTF8

from plancanvas.fast_namedtuple import NamedTuple
from plancanvas.review.folder_text import is_joined
from plancanvas.review.tasks import BOX

# With a smaller share of its lines left than this, a file holds another plan.
MIN_KEPT_SHARE = 0.25
# Under a new title the share must be larger, since plans from one template have many lines in common.
MIN_KEPT_SHARE_IF_RETITLED = 0.75
# A plan that was rewritten sentence by sentence still speaks of the same things. A list of tasks may have no title.
MIN_COMMON_VOCABULARY = 0.4
MIN_COMMON_VOCABULARY_IF_UNTITLED = 0.5
# Without headings, as in GSD's plans and in HTML, no title tells two plans from one template apart.
MIN_KEPT_SHARE_WITHOUT_HEADINGS = 0.5
MIN_COMMON_VOCABULARY_WITHOUT_HEADINGS = 0.6
# A line such as `status: completed` or `**Status:** In progress`.
_STATUS = rb"""[-*> ]*status[*:]+[*"' ]*\w+(?:[ -]\w+)?[*"']*"""


class Wording(NamedTuple):
    """What a plan says, apart from ticks, statuses, indentation and line ends."""

    # The first heading, or empty.
    title: bytes
    # In a folder, the lines include the documents' names.
    lines: frozenset[bytes]


def wording_of(content: bytes) -> Wording:
    unticked = re.sub(BOX.encode(), b"[ ]", content.replace(BOM_UTF8, b""))
    status = re.compile(_STATUS, re.IGNORECASE)
    lines = [line for line in map(bytes.strip, unticked.splitlines()) if line and not status.fullmatch(line)]
    return Wording(next((line for line in lines if line.startswith(b"#")), b""), frozenset(lines))


def is_same_plan(old: Wording, new: Wording) -> bool:
    """Return whether `new` has the title and every line of `old`, and is at most twice as long."""
    return old.title == new.title and 0 < len(new.lines) <= 2 * len(old.lines) and old.lines <= new.lines


def kept_share(old: Wording, new: Wording) -> float:
    """Return the share of the old lines that are left, not counting the names of a folder's documents."""
    before = {line for line in old.lines if not is_joined(line)}
    return len(before & new.lines) / len(before) if before else 1


def is_another_plan(old: bytes, new: bytes) -> bool:
    """Return whether a text that replaced another at the same path is reason to look for that one elsewhere."""
    if old == new:
        return False
    before, after = wording_of(old), wording_of(new)
    is_more_than_retitled = before.title != after.title and not before.lines - {before.title} <= after.lines
    return is_more_than_retitled or kept_share(before, after) < MIN_KEPT_SHARE


def is_different_plan(old: bytes, new: bytes) -> bool:
    """Return whether a text that replaced a reviewed one at the same path needs a conversation of its own."""
    before, after = wording_of(old), wording_of(new)
    old_title, new_title = before.title.lstrip(b"# "), after.title.lstrip(b"# ")
    # In a folder, a new document may come before the one that has the title.
    keeps_title = old_title in new_title or new_title in old_title or (is_joined(new) and before.title in after.lines)
    enough = MIN_KEPT_SHARE if keeps_title else MIN_KEPT_SHARE_IF_RETITLED
    has_headings = bool(old_title and new_title)
    if not has_headings:
        enough = MIN_KEPT_SHARE_WITHOUT_HEADINGS
    if kept_share(before, after) >= enough:
        return False
    old_phrases = _phrases(old)
    if len(old_phrases & _phrases(new)) >= enough * len(old_phrases):
        return False
    if not has_headings:
        return _common_vocabulary(old, new) < MIN_COMMON_VOCABULARY_WITHOUT_HEADINGS
    if keeps_title:
        return _common_vocabulary(old, new) < MIN_COMMON_VOCABULARY
    has_no_title = before.title.startswith(b"##") and after.title.startswith(b"##")
    return not has_no_title or _common_vocabulary(old, new) < MIN_COMMON_VOCABULARY_IF_UNTITLED


def _common_vocabulary(old: bytes, new: bytes) -> float:
    """Return the cosine similarity of the texts' sets of longer words. Outside ASCII, two characters are a word."""
    texts = (content.decode(errors="replace").lower() for content in (old, new))
    before, after = (set(re.findall(r"[a-z]{4,}|[^\W\x00-\x7f]{2}", text)) for text in texts)
    return len(before & after) / max(float((len(before) * len(after)) ** 0.5), 1)


def _phrases(content: bytes) -> set[tuple[str, ...]]:
    """Return each run of three words, which outlasts a new wrapping. Outside ASCII, each character counts as a word."""
    words = re.findall(r"[a-z0-9]{2,}|[^\W\x00-\x7f]", content.decode(errors="replace").lower())
    return set(zip(words, words[1:], words[2:], strict=False))
