"""The plan at one moment. Its hash is its identity; a revision's number is only for people to read."""

from __future__ import annotations

from plancanvas.fast_namedtuple import NamedTuple

# Files that the plan loads: each path with its hash, which is empty for one that is not there.
AssetHashes = tuple[tuple[str, str], ...]


class Departure(NamedTuple):
    """How a plan's text differs from an approved one. The approval holds only while no document is named here."""

    # The paths of the documents that were edited, added or removed. A one-file plan's path is empty.
    documents: tuple[str, ...] = ()
    # Lines of the newer text that depart although a comparison of revisions passes over them, such as a task that
    # was set back. The page marks these too.
    marked_lines: tuple[int, ...] = ()


class Snapshot(NamedTuple):
    # Of `content`: a file's bytes, or a folder's documents joined.
    sha256: str
    content: bytes
    # An approval's are those that it covers. On disk, they are the same paths as they are now.
    assets: AssetHashes = ()
    # For the plan on disk: its departure from the approved text, where the caller has worked that out.
    departure: Departure | None = None

    @classmethod
    def of(cls, content: bytes) -> Snapshot:
        # Slow to import, and `pending` and the hooks hash nothing.
        import hashlib

        return cls(hashlib.sha256(content).hexdigest(), content)
