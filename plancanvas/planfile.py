"""Reads a plan from disk. Nothing in the package writes to one."""

from __future__ import annotations

import os
import stat

from plancanvas.errors import Failure
from plancanvas.settings import MAX_PLAN_BYTES, MEGABYTE

FORMATS = {".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html"}


def format_of(path: str) -> str:
    """'markdown', 'html', or '' for a file that is neither."""
    return FORMATS.get(os.path.splitext(path)[1].lower(), "")


def read_plan(path: str) -> bytes:
    """The file's bytes, which are known to be UTF-8 text within the size limit."""
    try:
        info = os.stat(path)
        if not stat.S_ISREG(info.st_mode):
            what = "a folder" if stat.S_ISDIR(info.st_mode) else "not a regular file"
            raise Failure("not-a-file", f"{path} is {what}.", "Give the path of one Markdown or HTML file.")
        if not format_of(path):
            raise Failure(
                "unsupported-type",
                f"{path} is not a Markdown or HTML file.",
                f"Save the plan with one of these endings: {', '.join(FORMATS)}.",
            )
        with open(path, "rb") as file:
            content = file.read(MAX_PLAN_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise Failure(
            "file-missing", f"{path} does not exist.", "Write the plan there, then run `{cli} open {file}`."
        ) from None
    except OSError as error:
        raise Failure(
            "unreadable", f"{path} cannot be read: {error.strerror}.", "Check its permissions and try again."
        ) from None
    if len(content) > MAX_PLAN_BYTES:
        raise Failure("too-large", f"{path} is over the limit of {MAX_PLAN_BYTES // MEGABYTE} MB.", "Split the plan.")
    _require_text(path, content)
    return content


def file_stamp(path: str) -> tuple[int, ...]:
    """It changes with each save. Empty where there is no file."""
    try:
        info = os.stat(path)
    except (OSError, ValueError):
        return ()
    return info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns


def plan_text(content: bytes) -> str:
    """The text that line and column numbers refer to: no BOM, and LF line ends."""
    return content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")


def _require_text(path: str, content: bytes) -> None:
    try:
        content.decode()
        # UTF-16 without a BOM is valid UTF-8, but for its NUL bytes.
        bad = content.find(0)
    except UnicodeDecodeError as error:
        bad = error.start
    if bad >= 0:
        line = content.count(b"\n", 0, bad) + 1
        raise Failure(
            "not-utf8",
            f"{path} is not UTF-8 text: line {line} holds the byte 0x{content[bad]:02x}.",
            "Save it as UTF-8, then run `{cli} open {file}`.",
        )
