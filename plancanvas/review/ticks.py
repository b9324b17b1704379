"""Whether a file is still what was approved. `check` loads this, so it imports little."""

import re

_LINE_END = re.compile(rb"(\r\n|\r|\n)")
_TICK = re.compile(rb"""\[[ xX~]\]|^\s*(?:- +)?status: *["']?(?:pending|in[_-]progress|completed|done)["']?\s*$""")


def same_but_for_ticks(approved: bytes, current: bytes, task_lines: tuple[int, ...]) -> bool:
    """Only the box of a line that was shown as a task may differ: `[x]` in a code sample is an edit."""
    if approved == current:
        return True
    before, after = _LINE_END.split(approved), _LINE_END.split(current)
    if len(before) != len(after):
        return False
    for line in task_lines:
        index = 2 * (line - 1)
        before[index], after[index] = (_TICK.sub(_unticked, side[index], count=1) for side in (before, after))
    return before == after


def _unticked(tick: re.Match[bytes]) -> bytes:
    return b"[ ]" if tick[0].startswith(b"[") else tick[0].partition(b":")[0] + b": pending"
