"""Supports reading a revision in part: names its changes, finds them in another comparison, and undoes unseen ones."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from plancanvas.compare.change import Change, WordChange
from plancanvas.review.source import Source, Span, common_ends

# Comparing lines takes quadratic memory, so their number is limited.
MAX_DIFFERING_LINES = 30_000


def change_ids(changes: list[Change], old: Source, new: Source) -> list[str]:
    """Return an id for each change. The id depends on the change's text and the line above it, not on its position."""
    seen: Counter[str] = Counter()
    ids = []
    for change in changes:
        above = change["lines"][0] - 1 if "lines" in change else change.get("after", 0)
        while above > 0 and not new.lines[above - 1].strip():
            above -= 1
        was = old.quote(change["wasSpan"]) if "wasSpan" in change else ""
        sides = was, new.quote(change["span"]), new.lines[above - 1] if above else ""
        described = "\0".join([change["kind"], *sides])
        seen[described] += 1
        ids.append(hashlib.sha256(f"{seen[described]} {described}".encode()).hexdigest()[:16])
    return ids


def is_shown_by(change: Change, others: list[Change]) -> bool:
    """Return whether another comparison with the same new text marks every word that `change` does."""
    additions = [other["span"] for other in others if other["kind"] == "added"]
    if any(_lies_within(change["span"], addition) for addition in additions):
        # Text that was removed at the very edge of an addition may have stood beside it.
        return change["kind"] != "removed" or any(_lies_inside(change["span"], addition) for addition in additions)
    if change["kind"] != "changed" or not change["edits"]:
        return False
    shown = [edit for other in others for edit in other["edits"]]
    return all(any(_is_edit_shown_by(edit, other) for other in shown) for edit in change["edits"])


def _is_edit_shown_by(edit: WordChange, other: WordChange) -> bool:
    only_deletes = edit["span"][:2] == edit["span"][2:]
    return _lies_within(edit["span"], other["span"]) and (not only_deletes or edit["deleted"] in other["deleted"])


def _lies_within(inner: Span, outer: Span) -> bool:
    return outer[:2] <= inner[:2] and inner[2:] <= outer[2:]


def _lies_inside(inner: Span, outer: Span) -> bool:
    return outer[:2] < inner[:2] and inner[2:] < outer[2:]


def with_changes_undone(changes: list[Change], old: Source, new: Source) -> str | None:
    """Return the new text with these changes undone, or None if the two texts differ in too many lines.

    This works on whole lines, so the caller must check the result by comparing it again.
    """
    # The daemon imports this module too, and rapidfuzz is to stay out of its process.
    from rapidfuzz.distance import LCSseq

    head, tail = common_ends(old.lines, new.lines)
    before, after = old.lines[head : len(old.lines) - tail], new.lines[head : len(new.lines) - tail]
    if max(len(before), len(after)) > MAX_DIFFERING_LINES:
        return None
    restored = _indexes((change["was"] for change in changes if "was" in change), head)
    dropped = _indexes((change["lines"] for change in changes if "lines" in change), head)
    hunks: list[tuple[bool, range, range]] = []
    for step in LCSseq.opcodes(before, after):
        is_same, olds, news = (
            step.tag == "equal",
            range(step.src_start, step.src_end),
            range(step.dest_start, step.dest_end),
        )
        if hunks and not is_same and not hunks[-1][0]:
            _, earlier_olds, earlier_news = hunks.pop()
            olds, news = range(earlier_olds.start, olds.stop), range(earlier_news.start, news.stop)
        hunks.append((is_same, olds, news))
    lines = new.lines[:head]
    for is_same, olds, news in hunks:
        if is_same:
            lines += (after[index] for index in news)
            continue
        # A restored block brings the blank lines that set it apart.
        near = {index + step for index in olds if index in restored for step in (-1, 1)}
        back = [index for index in olds if index in restored or (index in near and not before[index].strip())]
        placed = [(index - olds.start, before[index]) for index in back]
        placed += [(index - news.start, after[index]) for index in news if index not in dropped]
        lines += (line for _, line in sorted(placed, key=lambda entry: entry[0]))
    return "\n".join(lines + new.lines[len(new.lines) - tail :]) + "\n"


def _indexes(ranges: Iterable[tuple[int, int]], head: int) -> set[int]:
    return {line - 1 - head for first, last in ranges for line in range(first, last + 1)}
