"""The plan at one moment. Its hash is its identity; a revision's number is only for people to read.

`check` and the hooks load this module, so it uses the fast `NamedTuple`.
"""

from __future__ import annotations

from plancanvas.fast_namedtuple import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from plancanvas.review.progress import TaskNow
    from plancanvas.review.scope import SectionFate

# Files that the plan loads: each path with its hash, which is empty for one that is not there.
AssetHashes = tuple[tuple[str, str], ...]


class Departure(NamedTuple):
    """How a plan's text differs from an approved one, whichever of its sections the approval covers."""

    # The paths of the documents that were edited, added or removed. A one-file plan's path is empty.
    documents: tuple[str, ...] = ()
    # Lines of the newer text that depart although a comparison of revisions passes over them, such as a task that
    # was set back. The page marks these too.
    marked_lines: tuple[int, ...] = ()
    # What has become of each section. This is empty unless the renderer has compared the two texts.
    sections: tuple[SectionFate, ...] = ()
    # The tasks of the newer text.
    tasks: tuple[TaskNow, ...] = ()
    # The newer text is no draft of the approved one, but another plan at the same path.
    is_other_plan: bool = False
    # The approved text's line of each task that was open there, and is gone or has been replaced by another.
    lost_tasks: tuple[int, ...] = ()
    # Nothing differs but a status line, and notes that were added.
    adds_only_notes: bool = False


class Snapshot(NamedTuple):
    sha256: str
    # A file's bytes, or a folder's documents joined.
    content: bytes
    # For an approved text, the assets that the approval covers. For the plan on disk, the same files as they are now.
    assets: AssetHashes = ()
    # For the plan on disk: its departure from the approved text, where the caller has worked that out.
    departure: Departure | None = None

    @classmethod
    def of(cls, content: bytes) -> Snapshot:
        # hashlib is slow to import, and `pending` and the hooks hash nothing.
        import hashlib

        return cls(hashlib.sha256(content).hexdigest(), content)
