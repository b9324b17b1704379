"""The record of what the person has read.

The page marks each difference between the baseline and the plan. A mark has an id, and is viewed once it has been on
screen. `reading_rules.py` says how events change this record, and `baseline.py` where the baseline moves to.
`check` loads this module, so it uses the fast `NamedTuple`.
"""

from __future__ import annotations

from plancanvas.fast_namedtuple import NamedTuple

# The revision number under which a baseline that was never saved is stored. See `baseline.py`.
PARTLY_READ = -1


class Asset(NamedTuple):
    """A picture, style or script that the plan loads."""

    path: str
    # The file's hash when the last round ended.
    read: str
    # The file's hash when it was last in view.
    viewed: str
    # The newest revision that is known to load the file.
    revision: int


class Reading(NamedTuple):
    # The revision that changes are marked against, or PARTLY_READ. None until the plan is first shown.
    baseline: int | None = None
    # The ids of the marks that have been in view, and the revision whose marks they are.
    viewed: frozenset[str] = frozenset()
    viewed_revision: int | None = None
    # The viewed marks that are no longer shown, although their changes could not go into the baseline.
    cleared: frozenset[str] = frozenset()
    assets: tuple[Asset, ...] = ()
    # The paths of a folder's documents that have been on screen.
    opened: frozenset[str] = frozenset()

    def baseline_for(self, revision: int) -> int:
        """Return what `revision` is compared with. A revision from before the baseline has no marks."""
        return min(self.baseline or revision, revision)

    def is_past(self, revision: int) -> bool:
        """Return whether the baseline has already moved beyond `revision`."""
        return revision < (self.baseline or 0)

    def latest_in_view(self, revision: int) -> int:
        """Return `revision`, or a later one in which marks have been viewed."""
        return max(revision, self.viewed_revision or 0)

    def viewed_in(self, revision: int) -> frozenset[str]:
        """Return the ids of the viewed marks, if they are marks of `revision`."""
        return self.viewed if self.viewed_revision == revision else frozenset()
