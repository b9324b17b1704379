"""Holds the earlier contents of files: git's blobs, the copies kept with an approval, and merges of these.

A merge is made in memory, since git's own would write objects and run the repository's merge drivers.
"""

from difflib import SequenceMatcher

from plancanvas.checks.working_tree import WorkingTree, unpack_copy
from plancanvas.host.git import ask_git
from plancanvas.host.settings import MAX_SHOWN_BYTES


class Blobs:
    def __init__(self, tree: WorkingTree, copies: tuple[tuple[str, str], ...]) -> None:
        self._tree = tree
        self._copies = dict(copies)
        self._contents: dict[str, bytes | None] = {"": b""}

    def read(self, blob: str) -> bytes | None:
        """Return the content, or None if it is not at hand. Zeros stand in for content that is too large to show."""
        if blob not in self._contents:
            self._contents[blob] = unpack_copy(self._copies[blob]) if blob in self._copies else self._stored(blob)
        return self._contents[blob]

    def with_change(self, blob: str, change: tuple[str, str]) -> str:
        """Return the id of `blob` with a change made to it that was made to another version of the file."""
        old, new = change
        if blob in (old, new) or not new:
            return new
        if not blob or old == new:
            return blob
        texts = [text for text in map(self.read, (old, blob, new)) if text is not None and _is_small_text(text)]
        if len(texts) < 3:
            return blob
        content = merge_lines(*texts)
        merged = self._tree.blob_id(content)
        self._contents[merged] = content
        return merged

    def has_change(self, blob: str, change: tuple[str, str]) -> bool:
        """Return whether `blob` already has a change that was made to another version of the file."""
        if blob == change[1]:
            return True
        is_readable = all(text and _is_small_text(text) for text in map(self.read, (blob, change[1])))
        return is_readable and self.with_change(blob, change) == blob

    def _stored(self, blob: str) -> bytes | None:
        size = ask_git(self._tree.root, "cat-file", "-s", blob)
        if size and int(size) > MAX_SHOWN_BYTES:
            return bytes(MAX_SHOWN_BYTES + 1)
        return size and ask_git(self._tree.root, "cat-file", "blob", blob)


def merge_lines(base: bytes, one: bytes, other: bytes) -> bytes:
    """Return `base` without the lines that either side removed, and with those that either added. Nothing conflicts."""
    lines = base.splitlines(keepends=True)
    removed: set[int] = set()
    added: list[list[bytes]] = [[] for _ in range(len(lines) + 1)]
    for side in (one, other):
        side_lines = side.splitlines(keepends=True)
        for kind, start, end, side_start, side_end in SequenceMatcher(None, lines, side_lines).get_opcodes():
            if kind != "equal":
                removed.update(range(start, end))
                added[start] += [line for line in side_lines[side_start:side_end] if line not in added[start]]
    kept = [b"" if index in removed else line for index, line in enumerate([*lines, b""])]
    return b"".join(b"".join(before) + line for before, line in zip(added, kept, strict=True))


def count_lines(old: bytes | None, new: bytes) -> tuple[int, int] | None:
    """Return the numbers of added and removed lines, or None unless both are texts that could be shown."""
    if old is None or not _is_small_text(old):
        return None
    old_lines, new_lines = old.splitlines(), new.splitlines()
    shared = sum(block.size for block in SequenceMatcher(None, old_lines, new_lines).get_matching_blocks())
    return len(new_lines) - shared, len(old_lines) - shared


def _is_small_text(content: bytes) -> bool:
    return len(content) <= MAX_SHOWN_BYTES and 0 not in content
