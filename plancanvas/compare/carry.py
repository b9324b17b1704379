"""Carries a comment's range from one revision to another.

The range is cut into one piece for each segment that it overlaps. Each piece follows the word edits between its segment
and that segment's successor in the alignment. A wrong place is worse than none, so a range that does not clearly
survive gets no place, and its comment is shown as detached.
"""

from typing import NamedTuple

from plancanvas.compare.align import DISTINCTIVE_CHARS
from plancanvas.compare.code_lines import successor_of
from plancanvas.compare.meaning import tokens_of
from plancanvas.compare.segments import Segmented
from plancanvas.compare.stretches import aligned
from plancanvas.compare.words import WordEdit, word_edits
from plancanvas.review.source import Span

# At least this share of a range over several segments must survive in one place.
MIN_SURVIVING_SHARE = 0.3


class CarriedRange(NamedTuple):
    """The new position of the part of a range that lay in one old segment. `weight` is that part's old length."""

    new_segment: int
    start: int
    end: int
    weight: int


class Comparison:
    """Two revisions and their alignment. `abridged` is the alignment without the long unchanged stretches."""

    def __init__(self, old: Segmented, new: Segmented) -> None:
        self.old = old
        self.new = new
        self.alignment, self.abridged = aligned(old, new)
        self._is_same_text = old.text == new.text
        self._edits: dict[int, list[WordEdit]] = {}

    def edits(self, index: int) -> list[WordEdit]:
        """Return the word edits between the old segment `index` and its successor, in offsets of the whole texts."""
        if index not in self._edits:
            old_start, old_end = self.old.extent(self.old.segments[index])
            new_start, new_end = self.new.extent(self.new.segments[self.alignment.forward[index]])
            before, after = self.old.text[old_start:old_end], self.new.text[new_start:new_end]
            self._edits[index] = [
                WordEdit(old_start + edit[0], old_start + edit[1], new_start + edit[2], new_start + edit[3])
                for edit in (word_edits(before, after) if before != after else ())
            ]
        return self._edits[index]

    def carry(self, span: Span) -> Span | None:
        """Return where a span of the old revision is in the new one, or None if it did not survive."""
        if self._is_same_text:
            return span
        start, end = self.old.trimmed(*self.old.offsets(span))
        pieces, total = [], 0
        for index in self.old.reaching_into(start, end):
            low, high = self.old.extent(self.old.segments[index])
            low, high = max(low, start), min(high, end)
            total += max(high - low, 0)
            piece = self._carry_piece(index, low, high) if low < high else None
            if piece:
                pieces.append(piece)
        group = max(self._adjacent_groups(pieces), key=_weight, default=[])
        carried = (group[0].start, group[-1].end) if group and _weight(group) >= total * MIN_SURVIVING_SHARE else None
        quote = self.old.text[start:end]
        if carried:
            carried = carried[0], max(carried[1], self._end_of_container(start, end, group[0]))
        if not carried or quote not in self.new.text[carried[0] : carried[1]]:
            carried = self._only_occurrence(quote) or carried
        return self.new.span(*carried) if carried else None

    def _end_of_container(self, start: int, end: int, first: CarriedRange) -> int:
        """If the range was a whole item, list, quotation or table, return where that ends now. Otherwise return 0."""
        before, after = (
            self.old.segments[self.alignment.backward[first.new_segment]],
            self.new.segments[first.new_segment],
        )
        for was, now in zip(reversed(before.unit.containers), reversed(after.unit.containers), strict=False):
            old_lines = Span.of_lines(before.origin + was.first, before.origin + was.last)
            starts_here = after.origin + now.first == after.first
            if was.name == now.name and starts_here and self.old.trimmed(*self.old.offsets(old_lines)) == (start, end):
                return self.new.trimmed(*self.new.offsets(Span.of_lines(after.first, after.origin + now.last)))[1]
        return 0

    def _only_occurrence(self, quote: str) -> tuple[int, int] | None:
        """Return the quote's offsets in the new text, if each revision has it exactly once.

        This finds text whose block was split, merged into another, or too short for the alignment to follow its move.
        """
        if not self.old.text.count(quote) == self.new.text.count(quote) == 1:
            return None
        if len(quote) < DISTINCTIVE_CHARS and not (_is_segment(self.old, quote) and _is_segment(self.new, quote)):
            return None
        start = self.new.text.index(quote)
        return start, start + len(quote)

    def _carry_piece(self, index: int, start: int, end: int) -> CarriedRange | None:
        successor = self.alignment.forward.get(index)
        if successor is None:
            return None
        old_extent = self.old.extent(self.old.segments[index])
        new_extent = self.new.extent(self.new.segments[successor])
        if self.old.trimmed(start, end) == self.old.trimmed(*old_extent):
            return CarriedRange(successor, *self.new.trimmed(*new_extent), end - start)
        if self._covers_all_words(index, start, end):
            words = _extent_of_words(self.new, successor) or new_extent
            return CarriedRange(successor, *words, end - start)
        is_code = self.old.segments[index].unit.keeps_spacing and self.new.segments[successor].unit.keeps_spacing
        if is_code and _whole_lines(self.old, start, end) == self.old.trimmed(start, end):
            carried = self._carry_lines(index, *self.old.trimmed(start, end))
        else:
            carried = self._carry_words(index, start, end)
        return CarriedRange(successor, *carried, end - start) if carried else None

    def _extents(self, index: int) -> tuple[tuple[int, int], tuple[int, int]]:
        """Return the offsets of the old segment `index`, and those of its successor."""
        successor = self.new.segments[self.alignment.forward[index]]
        return self.old.extent(self.old.segments[index]), self.new.extent(successor)

    def _carry_lines(self, index: int, start: int, end: int) -> tuple[int, int] | None:
        """Carry whole lines of code, such as the line that declares a diagram's part, so that they stay whole lines."""
        old_extent, new_extent = self._extents(index)
        old_lines, new_lines = _stripped_lines(self.old, *old_extent), _stripped_lines(self.new, *new_extent)
        quoted = _stripped_lines(self.old, start, end)
        found = successor_of(quoted[0], old_lines, new_lines, self.new.matcher) if len(quoted) == 1 else None
        if found is not None:
            line = self.new.position(new_extent[0])[0] + found
            return self.new.trimmed(*self.new.offsets(Span.of_lines(line, line)))
        carried = self._carry_words(index, start, end)
        if not carried:
            return None
        carried = _whole_lines(self.new, *carried)
        landed = _stripped_lines(self.new, *carried)
        is_on_other_lines = all(
            line not in quoted and new_lines.count(line) <= old_lines.count(line) for line in landed
        )
        return None if is_on_other_lines else carried

    def _carry_words(self, index: int, start: int, end: int) -> tuple[int, int] | None:
        """Carry a range within one segment, by its exact text if that is unique there, or else through the edits."""
        old_extent, new_extent = self._extents(index)
        quote = self.old.text[start:end]
        if self.old.text.count(quote, *old_extent) == self.new.text.count(quote, *new_extent) == 1:
            found = self.new.text.index(quote, *new_extent)
            return found, found + len(quote)
        shift = new_extent[0] - old_extent[0]
        edits = self.edits(index)
        if any(_swallows(edit, start, end) for edit in edits):
            return None
        low, high = self.new.trimmed(_moved_start(start, shift, edits), _moved_end(end, shift, edits))
        if self.old.segments[index].unit.keeps_spacing and _starts_line(self.old, start):
            # A line that was added above may end in the same word that this line starts with.
            below = self.new.text.find("\n", low, high) + 1
            low = self.new.trimmed(below, high)[0] if below and not _starts_line(self.new, low) else low
        return (low, high) if low < high else None

    def _covers_all_words(self, index: int, start: int, end: int) -> bool:
        """Return whether the range is all the words of a segment. Selecting them means the same as clicking it."""
        segment = self.old.segments[index]
        is_long_enough = segment.kind in ("text", "item", "heading") and 2 * (end - start) >= len(segment.key)
        return is_long_enough and _extent_of_words(self.old, index) == (start, end)

    def _adjacent_groups(self, pieces: list[CarriedRange]) -> list[list[CarriedRange]]:
        """Group the pieces that still stand together, with nothing but new text between them."""
        groups: list[list[CarriedRange]] = []
        for piece in pieces:
            last = groups[-1][-1].new_segment if groups else piece.new_segment
            between = range(last + 1, piece.new_segment)
            if last < piece.new_segment and not any(map(self._sets_apart, between)):
                groups[-1].append(piece)
            else:
                groups.append([piece])
        return groups

    def _sets_apart(self, new: int) -> bool:
        return new in self.alignment.backward or self.new.segments[new].kind == "name"


def _extent_of_words(source: Segmented, index: int) -> tuple[int, int] | None:
    words = [token for token in tokens_of(source, source.segments[index]) if not token.is_markup]
    return (min(word.start for word in words), max(word.end for word in words)) if words else None


def _starts_line(source: Segmented, offset: int) -> bool:
    line, column = source.position(offset)
    return not source.lines[line - 1][:column].strip()


def _whole_lines(source: Segmented, start: int, end: int) -> tuple[int, int]:
    """Widen the range to the lines that it touches, without the space around them."""
    start, end = source.trimmed(start, end)
    return source.trimmed(*source.offsets(Span.of_lines(source.position(start)[0], source.position(end)[0])))


def _stripped_lines(source: Segmented, start: int, end: int) -> list[str]:
    return [line.strip() for line in source.text[start:end].split("\n")]


def _is_segment(source: Segmented, text: str) -> bool:
    """Return whether the first occurrence of the text is a whole segment."""
    start = source.text.index(text)
    extent = start, start + len(text)
    return any(
        source.trimmed(*source.extent(source.segments[each])) == extent for each in source.reaching_into(*extent)
    )


def _weight(group: list[CarriedRange]) -> int:
    return sum(piece.weight for piece in group)


def _swallows(edit: WordEdit, start: int, end: int) -> bool:
    """Return whether the range vanished inside a much larger rewrite, so that nothing in particular replaced it."""
    inside = edit.old_start <= start and end <= edit.old_end
    return inside and edit.old_end - edit.old_start > 3 * (end - start) + DISTINCTIVE_CHARS


def _moved_start(offset: int, shift: int, edits: list[WordEdit]) -> int:
    for edit in edits:
        if edit.old_start > offset:
            break
        if offset < edit.old_end:
            return edit.new_start
        shift = edit.new_end - edit.old_end
    return offset + shift


def _moved_end(offset: int, shift: int, edits: list[WordEdit]) -> int:
    for edit in edits:
        if edit.old_start >= offset:
            break
        if offset <= edit.old_end:
            return edit.new_end
        shift = edit.new_end - edit.old_end
    return offset + shift
