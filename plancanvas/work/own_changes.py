"""What the person changed in their own editor, as a short diff for the agent."""

from __future__ import annotations

import difflib
import re
from typing import TYPE_CHECKING

from plancanvas.joined import split_documents
from plancanvas.review.source import Source

if TYPE_CHECKING:
    from plancanvas.work.edition import Edition

MAX_DIFF_LINES = 200
MAX_LINE_CHARS = 400


def diff_between(old: Edition, new: Edition, name: str) -> str:
    """As a fenced block. `name` is that of a one-file plan."""
    before, after = _documents(old.source, name), _documents(new.source, name)
    lines = [
        line if len(line) <= MAX_LINE_CHARS else f"{line[:MAX_LINE_CHARS]}…"
        for path in {**before, **after}
        for line in difflib.unified_diff(before.get(path, []), after.get(path, []), path, path, n=1, lineterm="")
    ]
    text = "\n".join(lines[:MAX_DIFF_LINES])
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    rest = f"\n{len(lines) - MAX_DIFF_LINES} more lines of the diff are left out." * (len(lines) > MAX_DIFF_LINES)
    return f"{fence}diff\n{text}\n{fence}{rest}"


def _documents(source: Source, name: str) -> dict[str, list[str]]:
    if source.format != "folder":
        return {name: source.lines}
    return {path: Source(text.decode()).lines for path, text in split_documents(source.text.encode()).items()}
