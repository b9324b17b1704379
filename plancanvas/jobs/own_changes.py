"""Describes what the person changed in their own editor, as a diff for the agent.

The diff is exact: `git apply -p0` or `patch -p0` turns the files that the agent last knew into those on disk. A diff is
never cut, because part of one misleads. Where it would be too long, the changed lines are named instead.
"""

from __future__ import annotations

import difflib
import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from plancanvas.review.splices import documents_in

if TYPE_CHECKING:
    from plancanvas.jobs.parsed_plan import ParsedPlan

MAX_DIFF_CHARS = 32_000
# A document with more changed ranges than this gets one range that covers them all.
MAX_NAMED_RANGES = 40
_NO_FILE = "/dev/null"
_LINE = re.compile(r"[^\n]*\n|[^\n]+")

# A document's lines with their line ends, or None where it does not exist.
Lines = list[str] | None


def diff_between(old: ParsedPlan, new: ParsedPlan, name: str) -> str:
    """Return the changes as Markdown. `name` is the file's name, for a one-file plan."""
    return describe_changes(old.snapshot.content, new.snapshot.content, name)


def describe_changes(old: bytes, new: bytes, name: str) -> str:
    before, after = _documents(old, name), _documents(new, name)
    changed = [path for path in before | after if before.get(path) != after.get(path)]
    if not changed:
        return "The plan is as it was."
    diff = "".join(line for path in changed for line in _diff_lines(path, before.get(path), after.get(path)))
    if len(diff) > MAX_DIFF_CHARS:
        places = [f"- {path}: {_changed_lines(before.get(path), after.get(path))}" for path in changed]
        return "\n".join(["The diff is too long to send. Read these lines of the plan as it is now:", "", *places])
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", diff))])
    paragraphs = [f"{fence}diff\n{diff}{fence}"] if diff else []
    for path in changed:
        # A unified diff cannot express that an empty file came or went.
        if not before.get(path) and not after.get(path):
            paragraphs.append(f"The empty file {path} was {'added' if path in after else 'removed'}.")
    return "\n\n".join(paragraphs)


def _documents(content: bytes, name: str) -> dict[str, list[str]]:
    return {path or name: _LINE.findall(document.decode()) for path, document in documents_in(content).items()}


def _diff_lines(path: str, before: Lines, after: Lines) -> Iterator[str]:
    # git and patch read a name in C's quotes. Unquoted, it would end at the first space.
    name = json.dumps(path, ensure_ascii=False) if re.search(r'[\s"\\]', path) else path
    old_name, new_name = (_NO_FILE if lines is None else name for lines in (before, after))
    for line in difflib.unified_diff(before or [], after or [], old_name, new_name, n=1):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _changed_lines(before: Lines, after: Lines) -> str:
    if before is None:
        return "a new file"
    if after is None:
        return "removed"
    # A deletion is named by the line that now stands in its place.
    last_line = max(len(after), 1)
    ranges = [
        (min(start + 1, last_line), min(max(end, start + 1), last_line))
        for tag, _, _, start, end in difflib.SequenceMatcher(None, before, after).get_opcodes()
        if tag != "equal"
    ]
    if len(ranges) > MAX_NAMED_RANGES:
        ranges = [(ranges[0][0], ranges[-1][1])]
    return "lines " + ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in ranges)
