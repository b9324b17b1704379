"""Reads the revisions that store formats 1 to 3 kept as differences from an earlier one. No delta is written any more.

A delta is compressed JSON with a list of steps. A step is either new text or `[start, size]`, which copies from the
base. The rows are read as they are, since a migration that rewrote them would need this same code, and more.
"""

import json
import zlib


def apply_delta(base: bytes, delta: bytes) -> bytes:
    """Return the revision that the delta describes."""
    unpacked = json.loads(zlib.decompress(delta))
    if isinstance(unpacked, list):
        return _apply_line_steps(base, unpacked)
    return _apply_byte_steps(base, unpacked["steps"])


def _apply_line_steps(base: bytes, steps: list[str | list[int]]) -> bytes:
    """Apply a delta of store format 1, whose steps count lines."""
    lines = base.splitlines(keepends=True)
    return b"".join(step.encode() if isinstance(step, str) else b"".join(lines[_copied(step)]) for step in steps)


def _apply_byte_steps(base: bytes, steps: list[str | list[int]]) -> bytes:
    """Apply a later delta, whose steps count bytes. New text is in Latin-1, since it may end within a character."""
    return b"".join(step.encode("latin-1") if isinstance(step, str) else base[_copied(step)] for step in steps)


def _copied(step: list[int]) -> slice:
    start, size = step
    return slice(start, start + size)
