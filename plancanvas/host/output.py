"""Prints a command's result on stdout, and its progress on stderr."""

from __future__ import annotations

import json
import os
import sys

from plancanvas.errors import Json


def as_json(result: Json) -> str:
    return json.dumps(result, ensure_ascii=False, indent=2) + "\n"


def encoded(text: str) -> bytes:
    """Return the text as UTF-8, with JSON escapes for lone surrogates and for C1 controls, which a terminal obeys."""
    if not text.isascii():
        text = text.translate({code: f"\\u{code:04x}" for code in range(0x80, 0xA0)})
    return text.encode(errors="backslashreplace")


def write_out(text: str) -> None:
    """Write the text to stdout, and return only once all of it has left this process."""
    if sys.stdout is None:
        raise BrokenPipeError
    rest = memoryview(encoded(text))
    while rest:
        rest = rest[os.write(1, rest) :]


def progress(text: str) -> None:
    try:
        if sys.stderr:
            os.write(2, encoded(text + "\n"))
    except OSError:
        return
