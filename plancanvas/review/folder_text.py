"""Joins a folder's documents into one text, so that a range, a change or a revision means the same as in one file.

Each document stands under a line of its own that holds a NUL and its path. No document holds a NUL.
A file that is meant as text but is not UTF-8 is represented by one line with its hash, so that an approval covers it.
"""

from __future__ import annotations

import re

NAME_SIGN = "\0"
_SIGN = NAME_SIGN.encode()
_NAMED = re.compile(rb"\0([^\n]*)\n([^\0]*)\n")
_PLACEHOLDER = re.compile(rb"Not UTF-8\. SHA-256: ([0-9a-f]{64})\n")


def join_documents(documents: dict[str, bytes]) -> bytes:
    return b"".join(b"%b%b\n%b\n" % (_SIGN, path.encode(), content) for path, content in documents.items())


def is_joined(content: bytes) -> bool:
    return _SIGN in content


def split_documents(content: bytes) -> dict[str, bytes]:
    """Return each document's bytes by its path, in reading order. For a one-file plan the result is empty."""
    return {path.decode(): document for path, document in _NAMED.findall(content)}


def placeholder_for(content: bytes) -> bytes:
    """Return the document that stands for a file which cannot be shown."""
    return f"Not UTF-8. SHA-256: {_sha256(content)}\n".encode()


def is_placeholder(document: bytes) -> bool:
    return _PLACEHOLDER.fullmatch(document) is not None


def unshown_documents(content: bytes) -> list[str]:
    """Return the paths of the files that a placeholder stands for."""
    # The daemon asks with each push, and nearly all plans have none.
    if not _PLACEHOLDER.search(content):
        return []
    return [path for path, document in split_documents(content).items() if is_placeholder(document)]


def document_hashes(content: bytes) -> dict[str, str]:
    """Return the hash of each document's file, by its path."""
    hashes = {}
    for path, document in split_documents(content).items():
        placeholder = _PLACEHOLDER.fullmatch(document)
        hashes[path] = placeholder[1].decode() if placeholder else _sha256(document)
    return hashes


def _sha256(content: bytes) -> str:
    # hashlib is slow to import, and `pending` and the hooks hash nothing.
    import hashlib

    return hashlib.sha256(content).hexdigest()
