"""Compares a plan with its approved text without rendering either, where only progress and line ends differ.

`check` runs at every step of an agent and loads this module, so it imports little. For any other difference the answer
comes from `compare/departure.py`, and the two agree wherever this one answers.
"""

from __future__ import annotations

import re
from codecs import BOM_UTF8

from plancanvas.review.folder_text import split_documents
from plancanvas.review.progress import TaskNow
from plancanvas.review.scope import Scope, covers
from plancanvas.review.snapshot import Departure
from plancanvas.review.tasks import is_set_back, split_mark


def quick_departure(approved: bytes, current: bytes, task_lines: tuple[int, ...]) -> Departure | None:
    """Return a departure that names no document if `current` is `approved` with tasks gone forward, or else None.

    `task_lines` are the lines of `approved` that were shown as tasks: `[x]` in a code sample is no tick.
    """
    if approved == current and not task_lines:
        return Departure()
    before, after = _documents(approved), _documents(current)
    if before.keys() != after.keys():
        return None
    tasks = []
    for path, (offset, content) in before.items():
        old_lines, new_lines = _lines(content), _lines(after[path][1])
        own_tasks = [line - offset for line in task_lines if offset < line <= offset + len(old_lines)]
        states = _states_after_progress(old_lines, new_lines, own_tasks)
        if states is None:
            return None
        for line, state in states.items():
            tasks.append(TaskNow.at(new_lines, line, state, path, offset + line, split_mark(old_lines[line - 1])[1]))
    return Departure(tasks=tuple(tasks))


def has_open_task(content: bytes, task_lines: tuple[int, ...], scope: Scope) -> bool:
    """Return whether a task within the scope has yet to be done in this text."""
    for offset, document in _documents(content).values():
        lines = _lines(document)
        own_tasks = (
            line - offset for line in task_lines if offset < line <= offset + len(lines) and covers(scope, line)
        )
        if any(split_mark(lines[line - 1])[1] in ("todo", "doing") for line in own_tasks):
            return True
    return False


def is_tick(old: bytes, new: bytes) -> bool:
    """Return whether a save only moved tasks forward. This tidies the lists of revisions, and judges no approval."""
    old_lines, new_lines = old.splitlines(), new.splitlines()
    if len(old_lines) != len(new_lines):
        return False
    differing = [line for line, (was, now) in enumerate(zip(old_lines, new_lines, strict=True), 1) if was != now]
    return bool(differing) and _states_after_progress(old_lines, new_lines, differing) is not None


def _documents(content: bytes) -> dict[str, tuple[int, bytes]]:
    """Return each document by its path, with the number of the plan's lines that stand above it."""
    documents, offset = {}, 1
    for path, document in split_documents(content).items():
        documents[path] = (offset, document)
        # Joining adds a line end to the document, and the next one's name takes a line.
        offset += len(re.findall(rb"\r\n|\r|\n", document)) + 2
    return documents or {"": (0, content)}


def _lines(content: bytes) -> list[bytes]:
    """Return the lines as the page has them: with no BOM, and the same with or without a final newline."""
    return content.removeprefix(BOM_UTF8).splitlines() or [b""]


def _states_after_progress(old_lines: list[bytes], new_lines: list[bytes], tasks: list[int]) -> dict[int, str] | None:
    """Return each task's state by its line, or None if a task was set back or more than the marks differs."""
    if len(old_lines) != len(new_lines):
        return None
    before, after, states = list(old_lines), list(new_lines), {}
    for line in tasks:
        before[line - 1], old_state = split_mark(before[line - 1])
        after[line - 1], states[line] = split_mark(after[line - 1])
        if is_set_back(old_state, states[line]):
            return None
    return states if before == after else None
