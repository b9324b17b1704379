"""Reads a plan from disk, whether it is a file or a folder.

The hot commands import this module and most plans are one file, so `folder.py` is imported only for a folder.
"""

from __future__ import annotations

import os
from codecs import BOM_UTF8
from itertools import islice

from plancanvas.errors import Failure
from plancanvas.host.files import file_stamp
from plancanvas.plan.text_file import read_text_file
from plancanvas.review.folder_text import is_joined, join_documents, split_documents
from plancanvas.review.formats import FORMATS, format_of

# A folder's stamp covers at most this many files. Each command still finds a change that the stamp misses.
_STAMPED_FILES = 2_000


def read_plan(path: str) -> bytes:
    """Return a file's bytes, or a folder's documents joined. Fail unless they are UTF-8 text within the limits."""
    if os.path.isdir(path):
        from plancanvas.plan.folder import read_documents

        return join_documents(read_documents(path))
    if not format_of(path) and os.path.isfile(path):
        raise Failure(
            "unsupported-type",
            f"{path} is not a Markdown, HTML or text file.",
            f"Save the plan with one of these endings: {', '.join(FORMATS)}. Or open the folder that holds it.",
            path=path,
        )
    return read_text_file(path)


def plan_stamp(path: str) -> tuple[int, ...]:
    """Return a value that changes whenever the plan's file, or any file in its folder, does."""
    if not os.path.isdir(path):
        return file_stamp(path)
    from plancanvas.plan.folder import visible_files

    # `suppress` is not used, since each `open` would then have to import contextlib.
    try:
        files = {name: file_stamp(os.path.join(path, name)) for name in islice(visible_files(path), _STAMPED_FILES)}
    except OSError:
        return file_stamp(path)
    return *file_stamp(path), hash(frozenset(files.items()))


def plan_text(content: bytes) -> str:
    """Return the text that line and column numbers refer to: without a BOM, and with LF line ends."""
    if is_joined(content) and (b"\r" in content or BOM_UTF8 in content):
        documents = split_documents(content)
        return join_documents({path: plan_text(document).encode() for path, document in documents.items()}).decode()
    return content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
