"""Exact replacements in a plan's files. `check` loads this, so it imports little."""

from __future__ import annotations

from plancanvas.joined import join_documents, split_documents
from plancanvas.light import NamedTuple


class Splice(NamedTuple):
    # From the plan's folder. Empty in a one-file plan.
    path: str
    # In characters of the file as it is stored.
    start: int
    end: int
    new: str


def documents_in(content: bytes) -> dict[str, bytes]:
    return split_documents(content) or {"": content}


def spliced(content: bytes, splices: tuple[Splice, ...]) -> bytes:
    """They are in order, and do not overlap."""
    texts = {path: document.decode() for path, document in documents_in(content).items()}
    for path, start, end, new in reversed(splices):
        texts[path] = texts[path][:start] + new + texts[path][end:]
    return texts[""].encode() if "" in texts else join_documents({path: text.encode() for path, text in texts.items()})
