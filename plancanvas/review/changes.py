"""What changed between two revisions, as the page marks it."""

import re
from collections.abc import Iterator

from plancanvas.errors import Json
from plancanvas.review.carry import Comparison
from plancanvas.review.words import word_edits

_ITEM_NUMBER = re.compile(r"^([\s>]*)\d+[.)]")
_MARKER = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])\s+(?:\[[ xX~]\]\s+)?")
_TASK_BOX = re.compile(r"^([\s>]*(?:[-*+]|\d+[.)])\s+)\[[ xX~]\]")


def list_changes(comparison: Comparison) -> list[Json]:
    """In reading order. `lines` are in the new revision and `was` in the old; `removed` stands `after` a line."""
    changes: list[Json] = []
    for change, follows_directly in _by_segment(comparison):
        last = changes[-1] if changes else None
        if last and follows_directly and last["kind"] == change["kind"] != "changed":
            for side in ("lines", "was"):
                if side in last:
                    last[side][1] = change[side][1]
            last["edits"] += change["edits"]
        else:
            changes.append(change)
    return changes


def same_words(old: str, new: str) -> bool:
    return _gist(old.split("\n"))[1] == _gist(new.split("\n"))[1]


def inline_diff(old: str, new: str) -> list[tuple[str, str]]:
    """Both texts as one run of ("same" | "del" | "ins", text)."""
    parts, done = [], 0
    for edit in word_edits(old, new):
        parts += [("same", old[done : edit.old_start]), ("del", old[edit.old_start : edit.old_end])]
        parts.append(("ins", new[edit.new_start : edit.new_end]))
        done = edit.old_end
    return [part for part in (*parts, ("same", old[done:])) if part[1]]


def _by_segment(comparison: Comparison) -> Iterator[tuple[Json, bool]]:
    """Each segment's change, and whether it continues the one before it."""
    alignment = comparison.alignment
    yield from _removed_after(comparison, -1, 0)
    for index, segment in enumerate(alignment.new):
        change: Json = {"kind": "added", "lines": [segment.first, segment.last], "edits": []}
        old, before = alignment.backward.get(index), alignment.backward.get(index - 1)
        if old is None:
            yield change, before is None
            continue
        change |= {"was": [alignment.old[old].first, alignment.old[old].last], "edits": _edits(comparison, old)}
        if old in alignment.moved:
            yield change | {"kind": "moved"}, before == old - 1
        elif change["edits"]:
            yield change | {"kind": "changed"}, False
        yield from _removed_after(comparison, old, segment.last)


def _removed_after(comparison: Comparison, old: int, line: int) -> Iterator[tuple[Json, bool]]:
    segments, end = comparison.alignment.old, old + 1
    while end < len(segments) and end not in comparison.alignment.forward:
        end += 1
    if end > old + 1:
        was = [segments[old + 1].first, segments[end - 1].last]
        yield {"kind": "removed", "after": line, "was": was, "edits": []}, False


def _edits(comparison: Comparison, index: int) -> list[Json]:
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
