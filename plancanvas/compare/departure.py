"""Decides whether a text is still the approved one. It is, unless the page has a mark to show for the difference."""

from plancanvas.compare.carry import Comparison
from plancanvas.compare.changes import list_changes
from plancanvas.compare.unmarked import departing_lines
from plancanvas.render.document import Document
from plancanvas.review.snapshot import Departure


def find_departure(comparison: Comparison, old: Document, new: Document) -> Departure:
    """Return which documents differ from the approved text, and the differing lines that have no usual mark.

    `old` and `new` are the renderings of the two texts that `comparison` compares.
    """
    changed = set()
    for change in list_changes(comparison):
        if "was" in change:
            changed.add(old.source.part_at(change["was"][0]).path)
        if "lines" in change:
            changed.add(new.source.part_at(change["lines"][0]).path)
    marked_lines = []
    for part in new.source.parts:
        old_part = old.source.part_named(part.path)
        if old_part is None or part.path in changed:
            continue
        lines = departing_lines(old.member(old_part), new.member(part))
        if lines:
            changed.add(part.path)
            marked_lines += [part.offset + line for line in lines]
    paths = dict.fromkeys(part.path for part in (*old.source.parts, *new.source.parts))
    return Departure(tuple(path for path in paths if path in changed), tuple(marked_lines))
