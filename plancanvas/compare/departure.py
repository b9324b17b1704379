"""Decides whether a text is still the approved one. It is, unless the page has a mark to show for the difference."""

from bisect import bisect_right

from plancanvas.compare.amendment import are_notes
from plancanvas.compare.carry import Comparison
from plancanvas.compare.change import Change
from plancanvas.compare.changes import list_changes
from plancanvas.compare.section_fates import SectionFates
from plancanvas.compare.segments import Segmented
from plancanvas.compare.unmarked import departing_lines
from plancanvas.render.document import Document
from plancanvas.review.progress import TaskNow
from plancanvas.review.scope import SectionFate
from plancanvas.review.similarity import is_different_plan
from plancanvas.review.snapshot import Departure
from plancanvas.review.tasks import Task


def find_departure(comparison: Comparison, old: Document, new: Document) -> Departure:
    """Return how the newer text differs from the approved one.

    `old` and `new` are the renderings of the two texts that `comparison` compares.
    """
    changes = list_changes(comparison)
    changed, marked_lines = _changed_documents(changes, old, new)
    sections = SectionFates(comparison, old, new)
    fates = sections.fates
    is_other_plan = bool(changed) and is_different_plan(old.source.text.encode(), new.source.text.encode())
    is_placed = any(fate.change for fate in fates)
    # Two plans from one template share whole sections. A script may draw into any section, and a difference that no
    # section shows may lie in any.
    if is_other_plan or not is_placed or _scripts(comparison.old) != _scripts(comparison.new):
        fates = [fate._replace(change=fate.change or "edited") for fate in fates]
    if not changed:
        fates = [fate._replace(change="") for fate in fates if not fate.is_removed]
    marked_lines = sorted({*marked_lines, *sections.marked_lines}) if changed else []
    return Departure(
        documents=changed,
        marked_lines=tuple(marked_lines),
        sections=tuple(fates),
        tasks=_tasks(new, fates, sections.task_origins),
        is_other_plan=is_other_plan,
        lost_tasks=sections.lost_tasks() if changed else (),
        adds_only_notes=bool(changes) and not marked_lines and are_notes(changes, old, new),
    )


def _changed_documents(changes: list[Change], old: Document, new: Document) -> tuple[tuple[str, ...], list[int]]:
    """Return the paths of the documents that differ, and the differing lines that have no usual mark."""
    changed = set()
    for change in changes:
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
    return tuple(path for path in paths if path in changed), marked_lines


def _scripts(text: Segmented) -> list[str]:
    return [segment.key for segment in text.segments if segment.kind == "script"]


def _tasks(document: Document, fates: list[SectionFate], origins: dict[int, Task]) -> tuple[TaskNow, ...]:
    firsts = [section.first for section in document.sections]
    tasks = []
    for part in document.source.parts:
        member = document.member(part)
        lines = member.source.text.encode().split(b"\n") if member.tasks else []
        for line, state in member.tasks:
            fate = fates[bisect_right(firsts, part.offset + line) - 1]
            origin = origins.get(part.offset + line)
            was, old_state = (origin.line, origin.state) if origin else (fate.was, "todo")
            tasks.append(TaskNow.at(lines, line, state, part.path, was, old_state))
    return tuple(tasks)
