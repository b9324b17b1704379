"""A folder's documents as one text, so that a range, a change or a revision means the same as in a single file.

Each document stands under a line of its own that holds a NUL and its path. No document holds a NUL.
"""

from __future__ import annotations

import re

NAME_SIGN = "\0"
_SIGN = NAME_SIGN.encode()
_NAMED = re.compile(rb"\0([^\n]*)\n([^\0]*)\n")


def join_documents(documents: dict[str, bytes]) -> bytes:
    return b"".join(b"%b%b\n%b\n" % (_SIGN, path.encode(), content) for path, content in documents.items())


def is_joined(content: bytes) -> bool:
    return _SIGN in content


def split_documents(content: bytes) -> dict[str, bytes]:
    """Each one's bytes by its path, in reading order. A one-file plan has none."""
    return {path.decode(): document for path, document in _NAMED.findall(content)}


def document_hashes(content: bytes) -> dict[str, str]:
    import hashlib

    return {path: hashlib.sha256(document).hexdigest() for path, document in split_documents(content).items()}
