"""Compares a plan with its approved text without rendering either, where only ticks and line ends differ.

`check` runs at every step of an agent and loads this module, so it imports little. For any other difference the answer
comes from `compare/departure.py`, and the two agree wherever this one answers.
"""

from __future__ import annotations

import re
from codecs import BOM_UTF8

from plancanvas.review.folder_text import split_documents
from plancanvas.review.snapshot import Departure
from plancanvas.review.tasks import is_set_back, split_mark


def quick_departure(approved: bytes, current: bytes, task_lines: tuple[int, ...]) -> Departure | None:
    """Return how `current` departs from `approved`, or None if only the renderer can tell.

    `task_lines` are the lines of `approved` that were shown as tasks: `[x]` in a code sample is no tick.
    """
    if approved == current:
        return Departure()
    before, after = _documents(approved), _documents(current)
    changed, marked_lines = [], []
    for path, (offset, content) in before.items():
        if path not in after:
            changed.append(path)
            continue
        new_offset, new_content = after[path]
        old_lines = _lines(content)
        own_tasks = [line - offset for line in task_lines if offset < line <= offset + len(old_lines)]
        set_back = _lines_set_back(old_lines, _lines(new_content), own_tasks)
        if set_back is None:
            return None
        if set_back:
            changed.append(path)
            marked_lines += [new_offset + line for line in set_back]
    added = [path for path in after if path not in before]
    return Departure((*changed, *added), tuple(marked_lines))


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


def _lines_set_back(old_lines: list[bytes], new_lines: list[bytes], task_lines: list[int]) -> list[int] | None:
    """Return the lines of the tasks that are less far than they were, or None if more than their marks differs."""
    if len(old_lines) != len(new_lines):
        return None
    before, after, set_back = list(old_lines), list(new_lines), []
    for line in task_lines:
        before[line - 1], old_state = split_mark(before[line - 1])
        after[line - 1], new_state = split_mark(after[line - 1])
        if is_set_back(old_state, new_state):
            set_back.append(line)
    return set_back if before == after else None
