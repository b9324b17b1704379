"""Sorts the changes since an approval: those that alter the work, and those that only add words to a finished task."""

import re
from typing import Literal

from plancanvas.compare.change import Change
from plancanvas.render.document import Document
from plancanvas.review.scope import Scope, SectionFate, amended, covers, let_in

# A change that lies outside the approved sections is no part of the amendment, and has the empty bearing.
Bearing = Literal["work", "note", ""]
# A line such as `status: completed` or `**Status:** Done`.
_STATUS_LINE = re.compile(r"[-*> ]*(?:status|状态)\**[:：].{0,60}", re.I)


def bearings(changes: list[Change], fates: tuple[SectionFate, ...], scope: Scope, new: Document) -> list[Bearing]:
    """Return what each change means for the approved work. `new` is the amended text."""
    amended_lines = [(fate.first, fate.last) for fate in amended(fates, scope) if not fate.is_removed]
    approved_lines = [*(scope or ()), *_also_bearing(fates, scope)]
    finished = _lines_of_finished_tasks(new)

    def bearing(change: Change) -> Bearing:
        first, last = change.get("lines", (0, -1))
        old_first, old_last = change.get("was", (0, -1))
        takes_approved_text = any(old_first <= end and start <= old_last for start, end in approved_lines)
        adds_to_approved_text = any(first <= end and start <= last for start, end in amended_lines)
        if scope is not None and not takes_approved_text and not adds_to_approved_text:
            return ""
        return "note" if _adds_to_finished_task(change, finished, new) else "work"

    return [bearing(change) for change in changes]


def are_notes(changes: list[Change], old: Document, new: Document) -> bool:
    """Return whether each change only sets a status line, adds words to a finished task, or adds text with no task."""
    finished = _lines_of_finished_tasks(new)

    def is_note(change: Change) -> bool:
        first, last = change.get("lines", (1, 0))
        old_first, old_last = change.get("was", (1, 0))
        if change["kind"] == "added" and not any(first <= task.line <= last for task in new.tasks):
            return True
        differing = set(old.source.lines[old_first - 1 : old_last]) ^ set(new.source.lines[first - 1 : last])
        sets_status = bool(differing) and all(_STATUS_LINE.fullmatch(line.strip()) for line in differing)
        return sets_status or _adds_to_finished_task(change, finished, new)

    return all(map(is_note, changes))


def _also_bearing(fates: tuple[SectionFate, ...], scope: Scope) -> list[tuple[int, int]]:
    """Return the unapproved lines of the approved text whose change is part of the amendment.

    They are the introductions to approved sections, and each deleted heading that has let text into one.
    """
    ranges = [(fate.was, fate.was_last) for fate in amended(fates, scope) if not covers(scope, fate.was)]
    arrived = [arrival.was for fate in fates for arrival in let_in(fate, scope)]
    emptied = [fate for fate in fates if fate.is_removed and any(fate.was <= was <= fate.was_last for was in arrived)]
    return [(first, last) for first, last in ranges if first <= last] + [(fate.was, fate.was) for fate in emptied]


def _adds_to_finished_task(change: Change, finished: list[tuple[int, int]], new: Document) -> bool:
    first, last = change.get("lines", (0, -1))
    # An added task stands on its own line, which is within a finished task only if it is nested there.
    task_line = first - 1 if change["kind"] == "added" else first
    if not _only_adds(change) or not any(start <= task_line and last <= end for start, end in finished):
        return False
    return not any(first <= task.line <= last and task.state != "done" for task in new.tasks)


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
