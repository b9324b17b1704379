"""Progress is the one edit that an approval allows. `check` loads this, so it imports little."""

import re

from plancanvas.joined import split_documents

_LINE_END = re.compile(rb"(\r\n|\r|\n)")
# The box at the start of a list item, and the status of a Cursor todo. Never one further along the line.
_BOX = re.compile(rb"(?:\xef\xbb\xbf)?[\s>]*(?:(?:[-*+]|\d+[.)])\s[\s>]*)*`?(?P<mark>\[[ xX~/-]\])")
_STATUS = re.compile(rb"""\s*(?:- +)?status: *(?P<mark>["']?(?:pending|in[_-]progress|completed|done)["']?)\s*$""")
_STAGES = {b"[ ]": 0, b"pending": 0, b"[~]": 1, b"[/]": 1, b"[-]": 1, b"in_progress": 1, b"in-progress": 1}
_DONE = 2


def is_progress(approved: bytes, current: bytes, task_lines: tuple[int, ...]) -> bool:
    """Whether all that differs is that tasks have got further. `[x]` in a code sample is an edit."""
    return approved == current or lines_set_back(approved, current, task_lines) == []


def lines_set_back(approved: bytes, current: bytes, task_lines: tuple[int, ...]) -> list[int] | None:
    """The lines of the tasks that are less far than they were. None where more than their marks differs."""
    before, after = _LINE_END.split(approved), _LINE_END.split(current)
    if len(before) != len(after):
        return None
    set_back = []
    for line in task_lines:
        index = 2 * (line - 1)
        (before[index], was), (after[index], now) = _without_mark(before[index]), _without_mark(after[index])
        if now < was:
            set_back.append(line)
    return set_back if before == after else None


def differs_only_in_marks(old: bytes, new: bytes) -> bool:
    """Forward or back, and wherever they stand. That is too loose for an approval, but tells that it is one plan."""
    return old == new or lines_set_back(old, new, tuple(range(1, len(old.splitlines()) + 1))) is not None


def changed_documents(approved: bytes, current: bytes, task_lines: tuple[int, ...]) -> tuple[str, ...]:
    """The paths of those that were edited, added or removed, where the plan is a folder."""
    before, after = split_documents(approved), split_documents(current)
    changed, offset = [], 1
    for path, content in before.items():
        # With the line end that joining adds.
        length = len(_LINE_END.findall(content + b"\n"))
        own_tasks = tuple(line - offset for line in task_lines if offset < line <= offset + length)
        if path not in after or not is_progress(content, after[path], own_tasks):
            changed.append(path)
        offset += length + 1
    return *changed, *(path for path in after if path not in before)


def _without_mark(line: bytes) -> tuple[bytes, int]:
    """The line with a stand-in for its mark, and that mark's stage."""
    found = _BOX.match(line) or _STATUS.match(line)
    if not found:
        return line, 0
    start, end = found.span("mark")
    return line[:start] + b"\0" + line[end:], _STAGES.get(found["mark"].strip(b"\"'"), _DONE)
