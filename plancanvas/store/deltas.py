"""Stores a revision as the pieces that it does not share with an earlier one.

A delta is compressed JSON: `{"steps": […]}`, each `[start, size]` (copy these bytes of the base) or a string (new
text). In store format 1 it is the bare list, and counts lines.
"""

import json
import re
import zlib

# A line, or a part of a long one that ends where markup or a sentence does.
_PIECE = re.compile(rb"[^\n]{0,240}\n|[^\n]{1,40}[^\n>;.]*[\n>;.]?")
_STRIDES = (65536, 256, 1)


def make_delta(base: bytes, content: bytes) -> bytes:
    head = _common_length(base, content)
    tail = _common_length(base[head:][::-1], content[head:][::-1])
    first_at: dict[bytes, int] = {}
    for piece in _PIECE.finditer(base, head, len(base) - tail):
        first_at.setdefault(piece[0], piece.start())
    steps: list[list[int] | str] = [[0, head]]
    for new in _PIECE.findall(content, head, len(content) - tail):
        last = steps[-1]
        if isinstance(last, list) and base.startswith(new, sum(last)):
            last[1] += len(new)
        else:
            # As Latin-1, since a piece may end within a character.
            steps.append([first_at[new], len(new)] if new in first_at else new.decode("latin-1"))
    steps.append([len(base) - tail, tail])
    return zlib.compress(json.dumps({"steps": steps}, ensure_ascii=False).encode(), 1)


def apply_delta(base: bytes, delta: bytes) -> bytes:
    steps = json.loads(zlib.decompress(delta))
    if isinstance(steps, list):
        lines = base.splitlines(keepends=True)
        pieces = (step.encode() if isinstance(step, str) else b"".join(lines[step[0] : sum(step)]) for step in steps)
    else:
        pieces = (
            each.encode("latin-1") if isinstance(each, str) else base[each[0] : sum(each)] for each in steps["steps"]
        )
    return b"".join(pieces)


def _common_length(first: bytes, second: bytes) -> int:
    length, most = 0, min(len(first), len(second))
    for stride in _STRIDES:
        while length + stride <= most and first[length : length + stride] == second[length : length + stride]:
            length += stride
    return length
