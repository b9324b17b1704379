"""Sorts the changes since an approval: those that alter the work, and those that only add words to a finished task."""

from typing import Literal

from plancanvas.compare.change import Change
from plancanvas.render.document import Document
from plancanvas.review.scope import Scope, SectionFate, amended, covers

# A change that lies outside the approved sections is no part of the amendment, and has the empty bearing.
Bearing = Literal["work", "note", ""]


def bearings(changes: list[Change], fates: tuple[SectionFate, ...], scope: Scope, new: Document) -> list[Bearing]:
    """Return what each change means for the approved work. `new` is the amended text."""
    amended_lines = [(fate.first, fate.last) for fate in amended(fates, scope) if not fate.is_removed]
    finished, still_open = _lines_of_finished_tasks(new), {task.line for task in new.tasks if task.state != "done"}

    def bearing(change: Change) -> Bearing:
        first, last = change.get("lines", (0, -1))
        old_first, old_last = change.get("was", (0, -1))
        takes_approved_text = any(covers(scope, line) for line in range(old_first, old_last + 1))
        adds_to_approved_text = any(first <= end and start <= last for start, end in amended_lines)
        if scope is not None and not takes_approved_text and not adds_to_approved_text:
            return ""
        # An added task stands on its own line, which is within a finished task only if it is nested there.
        task_line = first - 1 if change["kind"] == "added" else first
        is_within = any(start <= task_line and last <= end for start, end in finished)
        return "note" if _only_adds(change) and is_within and still_open.isdisjoint(range(first, last + 1)) else "work"

    return [bearing(change) for change in changes]


def _only_adds(change: Change) -> bool:
    if change["kind"] != "changed":
        return change["kind"] == "added"
    return bool(change["edits"]) and not any(edit["deleted"].strip(" \n.。") for edit in change["edits"])


def _lines_of_finished_tasks(document: Document) -> list[tuple[int, int]]:
    """Return the first and last line of each finished task, with all that is indented under it."""
    lines, ranges = document.source.lines, []
    for task in (task for task in document.tasks if task.state == "done"):
        last, indent = task.line, _indent(lines[task.line - 1])
        while last < len(lines) and (not lines[last].strip() or _indent(lines[last]) > indent):
            last += 1
        ranges.append((task.line, last))
    return ranges


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
