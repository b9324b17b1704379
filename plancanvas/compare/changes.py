"""What changed between two revisions, as the page marks it."""

import re
from collections.abc import Iterator
from typing import Literal, NotRequired, TypedDict

from plancanvas.compare.carry import Comparison
from plancanvas.compare.words import word_edits
from plancanvas.review.source import Span

_ITEM_NUMBER = re.compile(r"^([\s>]*)\d+[.)]")
_MARKER = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])\s+(?:\[[ xX~]\]\s+)?")
_TASK_BOX = re.compile(r"^([\s>]*(?:[-*+]|\d+[.)])\s+)\[[ xX~]\]")

DiffPart = tuple[Literal["same", "del", "ins"], str]


class WordChange(TypedDict):
    """The new text at `span` stands where `deleted` stood."""

    span: Span
    deleted: str


class Change(TypedDict):
    """`lines` are in the new revision and `was` in the old. Removed text stood `after` a line of the new."""

    kind: Literal["added", "changed", "moved", "removed"]
    lines: NotRequired[tuple[int, int]]
    was: NotRequired[tuple[int, int]]
    after: NotRequired[int]
    edits: list[WordChange]


def list_changes(comparison: Comparison) -> list[Change]:
    """In reading order."""
    changes: list[Change] = []
    for change, follows_directly in _by_segment(comparison):
        last = changes[-1] if changes else None
        if last and follows_directly and last["kind"] == change["kind"] != "changed":
            if "lines" in last:
                last["lines"] = (last["lines"][0], change["lines"][1])
            if "was" in last:
                last["was"] = (last["was"][0], change["was"][1])
            last["edits"] += change["edits"]
        else:
            changes.append(change)
    return changes


def same_words(old: str, new: str) -> bool:
    return _gist(old.split("\n"))[1] == _gist(new.split("\n"))[1]


def inline_diff(old: str, new: str) -> list[DiffPart]:
    """Both texts as one run of ("same" | "del" | "ins", text)."""
    parts: list[DiffPart] = []
    done = 0
    for edit in word_edits(old, new):
        parts += [("same", old[done : edit.old_start]), ("del", old[edit.old_start : edit.old_end])]
        parts.append(("ins", new[edit.new_start : edit.new_end]))
        done = edit.old_end
    parts.append(("same", old[done:]))
    return [part for part in parts if part[1]]


def _by_segment(comparison: Comparison) -> Iterator[tuple[Change, bool]]:
    """Each segment's change, and whether it continues the one before it."""
    alignment = comparison.alignment
    yield from _removed_after(comparison, -1, 0)
    for index, segment in enumerate(alignment.new):
        change: Change = {"kind": "added", "lines": (segment.first, segment.last), "edits": []}
        old, before = alignment.backward.get(index), alignment.backward.get(index - 1)
        if old is None:
            yield change, before is None
            continue
        change |= {"was": (alignment.old[old].first, alignment.old[old].last), "edits": _edits(comparison, old)}
        if old in alignment.moved:
            yield change | {"kind": "moved"}, before == old - 1
        elif change["edits"]:
            yield change | {"kind": "changed"}, False
        yield from _removed_after(comparison, old, segment.last)


def _removed_after(comparison: Comparison, old: int, line: int) -> Iterator[tuple[Change, bool]]:
    segments, end = comparison.alignment.old, old + 1
    while end < len(segments) and end not in comparison.alignment.forward:
        end += 1
    if end > old + 1:
        was = (segments[old + 1].first, segments[end - 1].last)
        yield {"kind": "removed", "after": line, "was": was, "edits": []}, False


def _edits(comparison: Comparison, index: int) -> list[WordChange]:
    old, new = comparison.old, comparison.new
    before, after = old.segments[index], new.segments[comparison.alignment.forward[index]]
    old_lines, new_lines = old.lines[before.first - 1 : before.last], new.lines[after.first - 1 : after.last]
    if old_lines == new_lines or (before.kind != "code" and _gist(old_lines) == _gist(new_lines)):
        return []
    marker = _MARKER.match(new_lines[0]) if before.kind != "code" and _MARKER.match(old_lines[0]) else None
    words_start = new.extent(after)[0] + (marker.end() if marker else 0)
    edits = comparison.edits(index)
    return [
        {"span": new.span(edit.new_start, edit.new_end), "deleted": old.text[edit.old_start : edit.old_end]}
        for edit in [edit for edit in edits if edit.new_end >= words_start] or edits
    ]


def _gist(lines: list[str]) -> tuple[int, list[str]]:
    """A block apart from its line wrapping, its number in a list and its tick, which nobody needs to read again."""
    indent = len(lines[0]) - len(lines[0].lstrip())
    return indent, _ITEM_NUMBER.sub(r"\1", _TASK_BOX.sub(r"\1[ ]", "\n".join(lines))).split()
