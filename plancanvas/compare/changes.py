"""Lists the changes between two revisions, as the page marks them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from plancanvas.compare.carry import Comparison
from plancanvas.compare.change import Change, DiffPart, ShownEdit, WordChange
from plancanvas.compare.meaning import same_meaning
from plancanvas.compare.pairs import Pairs
from plancanvas.compare.segments import Segment, Segmented
from plancanvas.compare.shown_edits import markup_edit, shown_edits
from plancanvas.compare.words import word_edits
from plancanvas.render.units import FRONT_MATTER
from plancanvas.review.source import Span
from plancanvas.review.tasks import BOX

# These kinds of segment are the parts of an HTML plan that show no text.
_UNPRINTED = ("tag", "script")
_CONTEXT_CHARS = 30
_ITEM_MARKER = re.compile(rf"[\s>]*(?:[-*+]|\d+[.)])\s+(?:{BOX}\s+)?")


def list_changes(comparison: Comparison, shows_moves: bool = True) -> list[Change]:
    """Return the changes in reading order. Without `shows_moves`, moved text is a removal and an addition."""
    return list(_ChangeLister(comparison, shows_moves).changes())


def inline_diff(old: str, new: str) -> list[DiffPart]:
    """Return both texts as one sequence of parts, each of which is unchanged, deleted or inserted."""
    parts: list[DiffPart] = []
    done = 0
    for edit in word_edits(old, new):
        parts += [("same", old[done : edit.old_start]), ("del", old[edit.old_start : edit.old_end])]
        parts.append(("ins", new[edit.new_start : edit.new_end]))
        done = edit.old_end
    parts.append(("same", old[done:]))
    return [part for part in parts if part[1]]


class _ChangeLister:
    def __init__(self, comparison: Comparison, shows_moves: bool) -> None:
        self._old, self._new = comparison.old, comparison.new
        pairs = Pairs(comparison.abridged)
        if pairs.moved:
            # When two parts change places, the smaller one counts as moved. Only the full alignment has their sizes.
            pairs = Pairs(comparison.alignment)
        self._pairs = pairs
        if not shows_moves:
            for old in pairs.moved & pairs.forward.keys():
                del pairs.backward[pairs.forward.pop(old)]
        self._differing = {
            old
            for old, new in pairs.forward.items()
            if not same_meaning(self._old, pairs.old[old], self._new, pairs.new[new])
        }
        for old in list(self._differing):
            if not _can_show_words(pairs.old[old], pairs.new[pairs.forward[old]]):
                del pairs.backward[pairs.forward.pop(old)]

    def changes(self) -> Iterator[Change]:
        pairs = self._pairs
        yield from self._removed_after(-1, None)
        start = 0
        while start < len(pairs.new):
            stop = start + 1
            while stop < len(pairs.new) and self._continues(stop):
                stop += 1
            old = pairs.backward.get(start)
            if old is None:
                yield self._added(pairs.new[start:stop])
            else:
                if old in pairs.moved or old in self._differing:
                    yield self._changed_or_moved(range(old, old + stop - start))
                yield from self._removed_after(old + stop - start - 1, pairs.new[stop - 1])
            start = stop

    def _continues(self, new: int) -> bool:
        """Return whether the new segment belongs to the same change as the segment before it."""
        pairs = self._pairs
        old, before = pairs.backward.get(new), pairs.backward.get(new - 1)
        # The page shows one document at a time.
        if pairs.new[new].kind == "name":
            return False
        if old is None or before is None:
            return old is before
        if before != old - 1 or (old in pairs.moved) != (before in pairs.moved):
            return False
        return old in pairs.moved or (self._has_other_columns(before) and self._has_other_columns(old))

    def _has_other_columns(self, old: int) -> bool:
        before, after = self._pairs.old[old], self._pairs.new[self._pairs.forward[old]]
        return before.kind == after.kind == "row" and len(before.unit.columns) != len(after.unit.columns)

    def _added(self, segments: list[Segment]) -> Change:
        span = _span(self._new, segments)
        is_unprinted = all(segment.kind in _UNPRINTED for segment in segments)
        shown = [markup_edit(_start_of(span), "", self._new.quote(span))] if is_unprinted else []
        return {"kind": "added", "lines": _lines(span), "span": span, "edits": [], "shown": shown}

    def _removed_after(self, old: int, neighbour: Segment | None) -> Iterator[Change]:
        """Yield the removals that follow the old segment `old`, one for each document. `neighbour` is its successor."""
        pairs, stop = self._pairs, old + 1
        while stop < len(pairs.old) and stop not in pairs.forward:
            stop += 1
        starts = [index for index in range(old + 1, stop) if index == old + 1 or pairs.old[index].kind == "name"]
        for segments in (pairs.old[start:end] for start, end in pairwise([*starts, stop])):
            was = _span(self._old, segments)
            offset = self._new.extent(neighbour)[1] if neighbour else 0
            # A first row stood below its table's `|---|`, and a first key below the `---`.
            old_line, new_line = (pairs.old[old].last + 1, neighbour.last + 1) if neighbour else (1, 1)
            if old_line < was.start_line and self._old.is_syntax(old_line) and self._new.is_syntax(new_line):
                offset = self._new.offsets(Span.of_lines(new_line, new_line))[1]
            place = self._new.span(offset, offset)
            is_unprinted = all(segment.kind in _UNPRINTED for segment in segments)
            yield {
                "kind": "removed",
                "after": neighbour.last if neighbour else 0,
                "was": _lines(was),
                "span": place,
                "wasSpan": was,
                "edits": [],
                "shown": [markup_edit(place, self._old.quote(was), "")] if is_unprinted else [],
            }

    def _changed_or_moved(self, olds: range) -> Change:
        pairs = self._pairs
        was = _span(self._old, [pairs.old[olds[0]], pairs.old[olds[-1]]])
        span = _span(self._new, [pairs.new[pairs.forward[olds[0]]], pairs.new[pairs.forward[olds[-1]]]])
        edits: list[WordChange] = []
        shown: list[ShownEdit] = []
        for old in filter(self._differing.__contains__, olds):
            before, after = pairs.old[old], pairs.new[pairs.forward[old]]
            typed = self._source_edits(before, after)
            edits += typed
            if after.kind in _UNPRINTED:
                shown += self._as_markup(before, after, typed)
            else:
                shown += shown_edits(self._old, before, self._new, after)
        return {
            "kind": "moved" if olds[0] in pairs.moved else "changed",
            "lines": _lines(span),
            "was": _lines(was),
            "span": span,
            "wasSpan": was,
            "edits": edits,
            "shown": shown,
        }

    def _as_markup(self, before: Segment, after: Segment, edits: list[WordChange]) -> list[ShownEdit]:
        """Return the edits of an HTML tag or script as notes of source text, since neither has words on the page."""
        place = _start_of(after.span)
        if after.kind == "tag":
            return [markup_edit(place, self._old.quote(before.span), self._new.quote(after.span))]
        shown = []
        for edit in edits:
            first, start, last, end = edit["span"]
            lead = self._new.lines[first - 1][max(start - _CONTEXT_CHARS, 0) : start].lstrip()
            tail = self._new.lines[last - 1][end : end + _CONTEXT_CHARS]
            shown.append(markup_edit(place, lead + edit["deleted"] + tail, lead + self._new.quote(edit["span"]) + tail))
        return shown

    def _source_edits(self, before: Segment, after: Segment) -> list[WordChange]:
        """Return the source's edits, without those of wrapping, list numbers and ticks unless there are no others."""
        was, now = self._old.quote(before.span), self._new.quote(after.span)
        is_same_item = after.kind == "item" and before.unit.shape == after.unit.shape
        marker = _ITEM_MARKER.match(now) if is_same_item else None
        is_nested_by_indent = before.unit.shape != after.unit.shape or after.unit.shape.startswith(FRONT_MATTER)
        edits = word_edits(was, now)
        meaningful = [
            edit
            for edit in edits
            if edit.new_end >= (marker.end() if marker else 0)
            and (
                after.unit.keeps_spacing
                or (is_nested_by_indent and now[edit.new_start - 1 : edit.new_start] in ("", "\n"))
                or (was[edit.old_start : edit.old_end] + now[edit.new_start : edit.new_end]).strip()
            )
        ]
        start = self._new.extent(after)[0]
        return [
            {
                "span": self._new.span(start + edit.new_start, start + edit.new_end),
                "deleted": was[edit.old_start : edit.old_end],
            }
            for edit in meaningful or edits
        ]


def _can_show_words(before: Segment, after: Segment) -> bool:
    """Return whether edits within the pair can be shown. If not, the page shows a removal and an addition."""
    return "formula" not in (before.kind, after.kind) and (before.kind in _UNPRINTED) == (after.kind in _UNPRINTED)


def _span(source: Segmented, segments: list[Segment]) -> Span:
    return source.span(source.extent(segments[0])[0], source.extent(segments[-1])[1])


def _start_of(span: Span) -> Span:
    return Span(span.start_line, span.start_column, span.start_line, span.start_column)


def _lines(span: Span) -> tuple[int, int]:
    return span.start_line, span.end_line
