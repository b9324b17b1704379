"""The plan at one moment. Its hash is its identity; a revision's number is only for people to read."""

from __future__ import annotations

from plancanvas.light import NamedTuple


class Snapshot(NamedTuple):
    sha256: str
    content: bytes

    @classmethod
    def of(cls, content: bytes) -> Snapshot:
        # Slow to import, and `pending` and the hooks hash nothing.
        import hashlib

        return cls(hashlib.sha256(content).hexdigest(), content)
