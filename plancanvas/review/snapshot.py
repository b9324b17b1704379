"""The plan at one moment. Its hash is its identity; a revision's number is only for people to read."""

from __future__ import annotations

from plancanvas.light import NamedTuple

# Files that the plan loads: each path with its hash, which is empty for one that is not there.
AssetHashes = tuple[tuple[str, str], ...]


class Snapshot(NamedTuple):
    # Of `content`: a file's bytes, or a folder's documents joined.
    sha256: str
    content: bytes
    # An approval's are those that it covers. On disk, they are the same paths as they are now.
    assets: AssetHashes = ()

    @classmethod
    def of(cls, content: bytes) -> Snapshot:
        # Slow to import, and `pending` and the hooks hash nothing.
        import hashlib

        return cls(hashlib.sha256(content).hexdigest(), content)
