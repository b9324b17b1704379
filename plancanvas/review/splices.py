"""Exact replacements in a plan's files. `check` loads this module, so it does without `typing`."""

from __future__ import annotations

from plancanvas.errors import Failure
from plancanvas.fast_namedtuple import NamedTuple
from plancanvas.review.folder_text import is_placeholder, join_documents, split_documents


class Splice(NamedTuple):
    # The path is from the plan's folder, and is empty in a one-file plan.
    path: str
    # The offsets count characters of the file as it is stored, with its own line ends.
    start: int
    end: int
    new: str


def documents_in(content: bytes) -> dict[str, bytes]:
    """Return a plan's documents by their paths. The only document of a one-file plan has the path ''."""
    return split_documents(content) or {"": content}


def spliced(content: bytes, splices: tuple[Splice, ...]) -> bytes:
    """Return the plan with the splices made. The splices must be in order, and must not overlap."""
    documents = documents_in(content)
    for path, *_ in splices:
        # The edited placeholder would be written over the file that it stands for.
        if path and is_placeholder(documents[path]):
            message = f"{path} is not UTF-8 text, so it cannot be edited here."
            raise Failure("bad-request", message, "Change that file by hand, and resolve the edit's thread.")
    texts = {path: document.decode() for path, document in documents.items()}
    for path, start, end, new in reversed(splices):
        texts[path] = texts[path][:start] + new + texts[path][end:]
    return texts[""].encode() if "" in texts else join_documents({path: text.encode() for path, text in texts.items()})
