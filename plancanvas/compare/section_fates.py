"""Says for each section of a plan which approved section it comes from, and whether it still is that section.

The alignment only proposes the pairs. A section counts as unchanged once its own segments have been compared, one by
one, with those of its approved counterpart. So no guess of the alignment can make unapproved text pass.
"""

import hashlib
import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from plancanvas.compare.carry import Comparison
from plancanvas.compare.meaning import same_meaning
from plancanvas.compare.pairs import Pairs
from plancanvas.compare.segments import Segment
from plancanvas.compare.unmarked import departing_lines
from plancanvas.render.document import Document
from plancanvas.review.scope import SectionFate

_FOOTNOTE = re.compile(r'<a class="footnote-label" name="fn-([^"]*)"')
_FOOTNOTE_REFERENCE = re.compile(r'<sup class="footnote-ref"><a href="#fn-([^"]*)"')


class _Side:
    """One of the two texts, with its segments sorted into its sections."""

    def __init__(self, document: Document, segments: list[Segment]) -> None:
        self.document = document
        self.sections = document.sections
        firsts = [section.first for section in self.sections]
        # For each segment, the index of its section.
        self.holders: list[int] = []
        self.segments: defaultdict[int, list[Segment]] = defaultdict(list)
        # The index of each section, by that of the segment which is its heading or its document's name.
        self.titled: dict[int, int] = {}
        last_titled = 0
        for index, segment in enumerate(segments):
            holder = bisect_right(firsts, segment.first) - 1
            is_on_first_line = segment.first == firsts[holder]
            if is_on_first_line and segment.kind in ("heading", "name"):
                self.titled[index] = last_titled = holder
            elif is_on_first_line and holder > last_titled and segment.kind != "tag":
                # In HTML, words may stand before a heading on its line. They end the section above.
                holder -= 1
            self.holders.append(holder)
            self.segments[holder].append(segment)

    @cached_property
    def footnotes(self) -> dict[str, list[str]]:
        """The source of each footnote, word by word, by its label."""
        found: defaultdict[str, list[str]] = defaultdict(list)
        for first, last, content in self.document.blocks:
            for label in _FOOTNOTE.findall(content.html):
                found[label] += " ".join(self.document.source.lines[first - 1 : last]).split()
        return dict(found)

    def parent_among(self, index: int, among: dict[int, int]) -> int | None:
        """Return the nearest section around this one that is a key of `among`."""
        parent = self.sections[index].parent
        while parent is not None and parent not in among:
            parent = self.sections[parent].parent
        return parent

    def digest(self, index: int) -> str:
        words = "\0".join([self.sections[index].name, *(segment.key for segment in self.segments[index])])
        return hashlib.sha256(words.encode()).hexdigest()[:16]

    def own_text(self, index: int) -> tuple[Document, range, int]:
        """Return the section's document, its own lines there, and the document's offset in the plan."""
        section = self.sections[index]
        part = self.document.source.part_at(section.first)
        lines = range(section.first - part.offset, section.own_last - part.offset + 1)
        return self.document.member(part), lines, part.offset


class SectionFates:
    """`fates` has every section of the newer text and then the removed ones. `marked_lines` is as in `Departure`."""

    def __init__(self, comparison: Comparison, old: Document, new: Document) -> None:
        self._comparison = comparison
        self._pairs = Pairs(comparison.alignment)
        self._old, self._new = _Side(old, self._pairs.old), _Side(new, self._pairs.new)
        # These two map the indexes of the sections that are counterparts.
        self._origins: dict[int, int] = {}
        self._successors: dict[int, int] = {}
        self._moved: set[int] = set()
        self.marked_lines: list[int] = []
        self._pair_sections()
        before, after = self._old.footnotes, self._new.footnotes
        self._changed_footnotes = {label for label in after if before.get(label) != after[label]}
        arrivals = self._arrivals()
        self.fates = [self._fate(index, tuple(arrivals[index])) for index in range(len(new.sections))]
        self.fates += [self._removal(index) for index in range(len(old.sections)) if index not in self._successors]

    def _pair_sections(self) -> None:
        """Pair the sections whose headings are paired. One that has gone under another heading is a new section."""
        proposed = {} if self._new.sections[0].trail or self._old.sections[0].trail else {0: 0}
        for title, index in self._new.titled.items():
            old_title = self._pairs.backward.get(title, -1)
            if old_title in self._old.titled:
                proposed[index] = self._old.titled[old_title]
                if old_title in self._pairs.moved:
                    self._moved.add(index)
        for index, origin in proposed.items():
            parent = self._new.parent_among(index, self._origins)
            old_parent = self._old.parent_among(origin, self._successors)
            if old_parent == (None if parent is None else self._origins[parent]):
                self._origins[index], self._successors[origin] = origin, index

    def _arrivals(self) -> defaultdict[int, list[tuple[int, int]]]:
        arrivals = defaultdict(list)
        for old, new in sorted(self._pairs.forward.items()):
            holder = self._new.holders[new]
            if self._origins.get(holder) != self._old.holders[old] and old not in self._pairs.moved:
                arrivals[holder].append((self._pairs.new[new].first, self._pairs.old[old].first))
        return arrivals

    def _fate(self, index: int, arrivals: tuple[tuple[int, int], ...]) -> SectionFate:
        section = self._new.sections[index]
        if index in self._origins:
            was, change = self._old.sections[self._origins[index]].first, self._change(index)
        else:
            parent = self._new.parent_among(index, self._origins)
            was, change = -1 if parent is None else self._old.sections[self._origins[parent]].first, "added"
        digest = self._new.digest(index) if change else ""
        return SectionFate(section.name, section.first, section.own_last, was, change, arrivals, digest)

    def _removal(self, index: int) -> SectionFate:
        section, parent = self._old.sections[index], self._old.parent_among(index, self._successors)
        place = -1 if parent is None else self._new.sections[self._successors[parent]].first
        return SectionFate(section.name, place, 0, section.first, "removed", digest=f"-{self._old.digest(index)}")

    def _change(self, index: int) -> str:
        origin, comparison = self._origins[index], self._comparison
        before, after = self._old.segments[origin], self._new.segments[index]
        is_same = len(before) == len(after) and all(
            same_meaning(comparison.old, was, comparison.new, now) for was, now in zip(before, after, strict=True)
        )
        if not is_same or index in self._moved:
            return "edited"
        (old, old_lines, _), (new, new_lines, offset) = self._old.own_text(origin), self._new.own_text(index)
        departing = [offset + line for line in departing_lines(old, new, old_lines, new_lines)]
        departing += [segment.first for segment in after if self._cites_changed_footnote(segment)]
        self.marked_lines += departing
        return "edited" if departing else ""

    def _cites_changed_footnote(self, segment: Segment) -> bool:
        """A footnote belongs to the sentence that cites it, whichever section it is written in."""
        return not self._changed_footnotes.isdisjoint(_FOOTNOTE_REFERENCE.findall(segment.unit.html))

    def has_lost_task(self) -> bool:
        """Return whether a task that was open in the approved text has no counterpart that is a task."""
        old, new = self._pairs.old, self._pairs.new
        old_firsts, new_firsts = [segment.first for segment in old], [segment.first for segment in new]
        new_tasks = {bisect_right(new_firsts, task.line) - 1 for task in self._new.document.tasks}
        return any(
            self._pairs.forward.get(bisect_right(old_firsts, task.line) - 1) not in new_tasks
            for task in self._old.document.tasks
            if task.state != "done"
        )
