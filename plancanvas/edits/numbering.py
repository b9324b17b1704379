"""Mends the markers of lists whose items were struck, added or moved.

A list that no edit has touched keeps its numbers, however odd. A list that was typed as 1, 1, 1 stays in that style.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from plancanvas.edits.outline import LISTS, Node, Outline, is_blank, list_marker

# In Markdown, an item with a different bullet or delimiter starts a new list.
_OTHER_SIGN = {"-": "*", "*": "+", "+": "-", ".": ")", ")": "."}


@dataclass
class Line:
    """One line of the edited document."""

    text: str
    # The index of the original line that this line is, or was retyped from.
    origin: int | None = None
    # Only the first line of an addition has this. It is the first line of the block above the addition.
    added_below: int | None = None


class _Item(NamedTuple):
    """A list item of the edited document."""

    node: Node
    # The number of enclosing items that start on the same line.
    depth: int
    # The same item in the original document, and the list that it belongs to there.
    original: Node | None
    original_list: Node | None


def mend_lists(lines: list[Line], before: Outline, format: str) -> None:
    """Renumber in place, and keep apart two lists that a move has brought together."""
    after = Outline([_numbered_one(line, before) for line in lines], format)
    continued = _continued_lists(before)
    remaining = {line.origin for line in lines if not is_blank(line.text)}
    next_numbers: dict[Node | None, int] = {}
    numbers: list[tuple[_Item, str]] = []
    for node in after.nodes:
        if node.kind not in LISTS:
            continue
        items = [_identify(child, lines, before, after) for child in node.children]
        for index, group in enumerate(_separate_lists(items, remaining)):
            if index % 2:
                for item in group:
                    _change_sign(lines, item)
            original = next((item.original_list for item in group if item.original_list), None)
            if original and original.kind == node.kind == "ordered_list":
                earlier = original if original in next_numbers else continued.get(original)
                wanted = _numbers_for(group, original, next_numbers.get(earlier), before)
                next_numbers[original] = int((wanted or _typed_numbers(original, before))[-1]) + 1
                numbers += zip(group, wanted, strict=False)
    for item, number in numbers:
        _change_number(lines, item, number)


def _numbered_one(line: Line, before: Outline) -> str:
    """Return the line with its items numbered 1, since right under a line of text only a 1 starts a list."""
    source_line = line.added_below if line.origin is None else line.origin
    text = line.text
    for depth in range(0 if source_line is None else len(before.items_starting(source_line))):
        marker = list_marker(text, depth)
        if marker and marker["number"]:
            text = text[: marker.start("number")] + "1".zfill(len(marker["number"])) + text[marker.end("number") :]
    return text


def _identify(node: Node, lines: list[Line], before: Outline, after: Outline) -> _Item:
    """Match an item of the edited document with its item and list in the original."""
    line, depth = lines[node.start], after.items_starting(node.start).index(node)
    source_line = line.added_below if line.origin is None else line.origin
    candidates = [] if source_line is None else before.items_starting(source_line)
    if depth >= len(candidates):
        return _Item(node, depth, None, None)
    return _Item(node, depth, None if line.origin is None else candidates[depth], candidates[depth].parent)


def _separate_lists(items: list[_Item], remaining: set[int | None]) -> list[list[_Item]]:
    """Split where two lists of the original meet. Striking what stood between two lists does make them one."""
    groups = [[items[0]]]
    for previous, item in pairwise(items):
        above, below = previous.original_list, item.original_list
        if above and below and above is not below:
            is_by_strike = above.stop <= below.start and remaining.isdisjoint(range(above.stop, below.start))
            if not is_by_strike:
                groups.append([])
        groups[-1].append(item)
    return groups


def _typed_numbers(ordered: Node, outline: Outline) -> list[str]:
    """Return the numbers of a list's items as the source spells them."""
    markers = (
        list_marker(outline.lines[item.start], outline.items_starting(item.start).index(item))
        for item in ordered.children
    )
    return [marker["number"] if marker and marker["number"] else "1" for marker in markers]


def _continued_lists(outline: Outline) -> dict[Node, Node]:
    """Map each list that counts on from an earlier one, as steps do after a code sample, to that earlier one."""
    continued = {}
    latest: dict[Node | None, Node] = {}
    for node in outline.nodes:
        if node.kind != "ordered_list":
            continue
        earlier = latest.get(node.parent)
        if earlier and int(_typed_numbers(node, outline)[0]) == int(_typed_numbers(earlier, outline)[-1]) + 1:
            continued[node] = earlier
        latest[node.parent] = node
    return continued


def _numbers_for(items: list[_Item], original: Node, start: int | None, before: Outline) -> list[str]:
    """Return the items' new numbers, or [] if they stay. `start` is given where the list continues another."""
    typed = _typed_numbers(original, before)
    if start in (None, int(typed[0])):
        if [item.original for item in items] == original.children:
            return []
        if {item.original for item in items} == set(original.children) and len(items) == len(typed):
            return typed
    if len(typed) > 1 and len(set(typed)) == 1:
        return [typed[0]] * len(items)
    first = int(typed[0]) if start is None else start
    width = len(typed[0]) if typed[0].startswith("0") else 1
    return [str(first + index).zfill(width) for index in range(len(items))]


def _change_sign(lines: list[Line], item: _Item) -> None:
    line = lines[item.node.start]
    marker = list_marker(line.text, item.depth)
    if marker:
        line.text = line.text[: marker.start("sign")] + _OTHER_SIGN[marker["sign"]] + line.text[marker.end() :]


def _change_number(lines: list[Line], item: _Item, number: str) -> None:
    """Give the item a new number. If the number's width changes, indent the item's other lines to match."""
    first, *rest = lines[item.node.start : item.node.stop]
    marker = list_marker(first.text, item.depth)
    if not marker or not marker["number"]:
        return
    start, end = marker.span("number")
    first.text = first.text[:start] + number + first.text[end:]
    if len(number) == end - start:
        return
    indentation = re.compile(rf"^(.{{{start}}}) {{{end - start}}}(?= )")
    for line in rest:
        line.text = indentation.sub(lambda found: found[1] + " " * len(number), line.text)
