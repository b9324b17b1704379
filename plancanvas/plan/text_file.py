"""Reads one file of a plan, as UTF-8 text within the size limit."""

from __future__ import annotations

import os
import stat

from plancanvas.errors import Failure
from plancanvas.host.settings import MAX_PLAN_BYTES, MEGABYTE


def read_text_file(path: str) -> bytes:
    content = read_file(path)
    require_text(path, content)
    return content


def read_file(path: str) -> bytes:
    """Return the file's bytes. Reading stops just past the size limit, which `require_text` enforces."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise Failure(
                "not-a-file", f"{path} is not a regular file.", "Give the path of a file or a folder.", path=path
            )
        with open(path, "rb") as file:
            return file.read(MAX_PLAN_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error) from None


def unreadable(path: str, error: OSError) -> Failure:
    """Return the failure that tells the agent why the path could not be read."""
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return Failure(
            "file-missing", f"{path} does not exist.", "Write the plan there, then run `{cli} open {file}`.", path=path
        )
    return Failure(
        "unreadable",
        f"{path} cannot be read: {error.strerror}.",
        "Check its permissions and try again.",
        path=path,
        reason=error.strerror,
    )


def require_text(name: str, content: bytes) -> None:
    """Fail unless the content is UTF-8 text within the size limit. `name` is what the message calls it."""
    if len(content) > MAX_PLAN_BYTES:
        limit = MAX_PLAN_BYTES // MEGABYTE
        message = f"{name} is over the limit of {limit} MB."
        raise Failure("too-large", message, "Split the plan.", cause="file-too-large", path=name, limit=limit)
    try:
        content.decode()
        # UTF-16 without a BOM is valid UTF-8, but for its NUL bytes.
        bad_offset = content.find(0)
    except UnicodeDecodeError as error:
        bad_offset = error.start
    if bad_offset >= 0:
        line = content.count(b"\n", 0, bad_offset) + 1
        raise Failure(
            "not-utf8",
            f"{name} is not UTF-8 text: line {line} holds the byte 0x{content[bad_offset]:02x}.",
            "Save it as UTF-8, then run `{cli} open {file}`.",
            path=name,
            line=line,
        )
