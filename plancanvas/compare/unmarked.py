"""Finds the differences that a comparison of revisions ignores, but that an approval must not.

The person who reads the next round need not be sent to an unticked box or a new list number. But an agent acts on the
source, so under an approval these do count. Each is found as a line, which the page then marks.
"""

import re
import sys
from bisect import bisect_left
from collections import Counter
from html import unescape
from typing import TypeVar

from plancanvas.render.document import Block, Document
from plancanvas.render.front_matter import front_matter_length
from plancanvas.render.yaml_nesting import nestings
from plancanvas.review.tasks import Task, is_set_back

_OnLine = TypeVar("_OnLine", Block, Task)
_ALL_LINES = range(sys.maxsize)
_LIST_TAG = re.compile(
    r'<(?P<list>[ou]l)(?: start="(?P<start>\d+)")? data-l=|(?P<end></[ou]l>)'
    r'|<li data-l="(?P<line>\d+)-\d+"(?: value="(?P<value>\d+)")?'
)
_OPENS_BLOCK_SCALAR = re.compile(r"[:-] +[|>]")
_STATUS_VALUE = re.compile(r"(?<=status:) +[\"']?[\w-]+[\"']? *$")
# Chinese may be wrapped between any two characters, so outside ASCII each one counts by itself.
_END_TAG_OR_WORD = re.compile(r"</\s*\w*|[a-z0-9]+|\w")
_OPTIONAL_END_TAG = re.compile(r"</(?:p|li|d[td]|t[rdh]|thead|tbody|tfoot|option|head|body|html)\s*>", re.IGNORECASE)


def departing_lines(old: Document, new: Document, was: range = _ALL_LINES, now: range = _ALL_LINES) -> list[int]:
    """Return the lines among `now` in `new` that depart from the lines `was` in `old`.

    Both are single documents, and a comparison has found no change between those lines.
    """
    if _source_lines(old, was) == _source_lines(new, now) or new.source.format == "text":
        return []
    if new.source.format == "html":
        return _unparsed_html(_html_words(old, was), _html_words(new, now), min(now.stop - 1, len(new.source.lines)))
    front_matter = _respaced_front_matter(old, new) if 1 in now else []
    renumbered = _renumbered_items(_item_numbers(old, was), _item_numbers(new, now))
    return sorted({*_tasks_set_back(old, new, was, now), *renumbered, *front_matter})


def _source_lines(document: Document, lines: range) -> list[str]:
    return document.source.lines[max(lines.start, 1) - 1 : max(lines.stop - 1, 0)]


def _starting_on(lines: range, things: list[_OnLine]) -> list[_OnLine]:
    """Return the blocks or tasks that start on those lines. This runs for every section, so it must not scan all."""
    start, stop = (bisect_left(things, line, key=lambda thing: thing[0]) for line in (lines.start, lines.stop))
    return things[start:stop]


def _tasks_set_back(old: Document, new: Document, was: range, now: range) -> list[int]:
    pairs = zip(_starting_on(was, old.tasks), _starting_on(now, new.tasks), strict=False)
    return [after.line for before, after in pairs if is_set_back(before.state, after.state)]


def _renumbered_items(old_items: list[tuple[int, int]], new_items: list[tuple[int, int]]) -> list[int]:
    """Return the lines of items that have a new number, which redirects a sentence such as "skip step 3"."""
    return [line for (_, before), (line, after) in zip(old_items, new_items, strict=False) if before != after]


def _item_numbers(document: Document, lines: range) -> list[tuple[int, int]]:
    """Return the line of each numbered item among those lines, and the number that the page shows beside it."""
    items = []
    for block in _starting_on(lines, document.blocks):
        # For each open list, the number of its next item. None for a list with bullets.
        next_numbers: list[int | None] = []
        for tag in _LIST_TAG.finditer(block.content.html):
            if tag["list"]:
                next_numbers.append(int(tag["start"]) if tag["start"] else None)
            elif tag["end"]:
                del next_numbers[-1:]
            elif next_numbers and next_numbers[-1] is not None:
                number = int(tag["value"] or next_numbers[-1])
                items.append((block.first + int(tag["line"]), number))
                next_numbers[-1] = number + 1
    return items


def _respaced_front_matter(old: Document, new: Document) -> list[int]:
    """Return the first differing line of the front matter, if its spacing has changed in a way that matters.

    The page reads YAML leniently. To a strict parser, one space more can change a value or break the file.
    """
    before, after = _yaml_lines(old), _yaml_lines(new)
    if _yaml_layout(before) == _yaml_layout(after):
        return []
    pairs = enumerate(zip(before, after, strict=False), 1)
    return [next((line for line, (was, now) in pairs if was != now), 1)]


def _yaml_lines(document: Document) -> list[str]:
    """Return the lines of the front matter, without the status of any task."""
    lines = document.source.lines[: front_matter_length(document.source.lines)]
    for task in document.tasks:
        if task.line <= len(lines):
            lines[task.line - 1] = _STATUS_VALUE.sub("", lines[task.line - 1])
    return lines


def _yaml_layout(lines: list[str]) -> list[tuple[int, int, str]]:
    """Return each line's text with the levels that it and its dash stand at, however wide a level is."""
    # Trailing spaces belong to a value only in a block scalar.
    if not any(map(_OPENS_BLOCK_SCALAR.search, lines)):
        lines = [line.rstrip(" ") for line in lines]
    entries = []
    for line, following, following_nesting in zip(lines[1:-1], lines[2:], nestings(lines)[2:], strict=True):
        text = line.lstrip(" ").removeprefix("- ").lstrip(" ")
        if text:
            entries.append((len(line) - len(line.lstrip(" ")), len(line) - len(text), text))
        elif following_nesting is None and following.startswith(" "):
            # A blank line means something only inside a value.
            entries.append((0, 0, ""))
    levels = {column: level for level, column in enumerate(sorted({each for entry in entries for each in entry[:2]}))}
    return [(levels[indent], levels[start], text) for indent, start, text in entries]


def _unparsed_html(before: list[tuple[int, str]], after: list[tuple[int, str]], last_line: int) -> list[int]:
    """Return the first differing line, if the sources differ in words that an HTML parser drops.

    A parser drops a stray end tag, words inside an end tag and a repeated attribute. An agent still reads them.
    """
    # Order is ignored here. The order of attributes means nothing, and the comparison has checked all other order.
    if Counter(word for _, word in before) == Counter(word for _, word in after):
        return []
    differing = (line for (_, was), (line, now) in zip(before, after, strict=False) if was != now)
    return [next(differing, last_line)]


def _html_words(document: Document, lines: range) -> list[tuple[int, str]]:
    """Return each word and end tag on those lines of the source, with its line."""
    texts = (unescape(_OPTIONAL_END_TAG.sub(" ", line)).lower() for line in _source_lines(document, lines))
    numbered = enumerate(texts, max(lines.start, 1))
    return [(number, word) for number, text in numbered for word in _END_TAG_OR_WORD.findall(text)]
