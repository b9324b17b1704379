"""Stores a revision as the lines that it does not share with an earlier one."""

import json
import zlib


def make_delta(base: bytes, content: bytes) -> bytes:
    """A list of `[start, count]` (copy these lines of the base) and strings (new text), compressed."""
    base_lines = base.splitlines(keepends=True)
    first_at = {line: index for index, line in reversed(list(enumerate(base_lines)))}
    steps: list[list[int] | str] = []
    following = -1
    for line in content.splitlines(keepends=True):
        if steps and isinstance(steps[-1], list) and base_lines[following : following + 1] == [line]:
            steps[-1][1] += 1
            following += 1
        elif line in first_at:
            steps.append([first_at[line], 1])
            following = first_at[line] + 1
        else:
            steps.append(line.decode())
    return zlib.compress(json.dumps(steps, ensure_ascii=False).encode())


def apply_delta(base: bytes, delta: bytes) -> bytes:
    base_lines = base.splitlines(keepends=True)
    return b"".join(
        step.encode() if isinstance(step, str) else b"".join(base_lines[step[0] : step[0] + step[1]])
        for step in json.loads(zlib.decompress(delta))
    )
