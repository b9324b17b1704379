"""Decides whether an approval holds. No other module does.

The answer has two halves. `trace_approval` follows what the person has said: which approval counts, and whether they
have taken it back. The store calls it when it loads a review. `validity` then holds that approval against the plan on
disk. Every command and page gets the result through `standing`.

Whatever is not known counts against the approval: a file that cannot be read, a comparison that has yet to run, or a
withdrawal that the database has lost. `check` loads this module at every step of an agent, so it imports little.
"""

from __future__ import annotations

from enum import Enum

from plancanvas.fast_namedtuple import NamedTuple
from plancanvas.review.snapshot import Departure, Snapshot
from plancanvas.review.start import Start
from plancanvas.review.ticks import quick_departure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

    ApprovalStatus = Literal["approved", "changed", "unapproved"]


class Fate(Enum):
    """What has become of an approval, whatever the file holds now."""

    GIVEN = "given"
    # The agent was told that the approval no longer held, so undoing the edit does not bring it back.
    LAPSED = "lapsed"
    WITHDRAWN = "withdrawn"
    # The note beside the database says that the approval was withdrawn, but the database has no such verdict.
    IN_DOUBT = "in doubt"


class StoredVerdict(NamedTuple):
    """The fields of a verdict that decide which approval counts."""

    message_number: int
    approves: bool
    # The hash of the text that was judged, with the person's edits made. A verdict imported from ECC has none.
    sha256: str | None
    lapsed: bool = False


class Trace(NamedTuple):
    """The approval that counts among a review's verdicts."""

    message_number: int
    fate: Fate
    # The message numbers of earlier approvals of the same text, with no request for changes since.
    repeats: tuple[int, ...] = ()


class Approval(NamedTuple):
    """A review's newest approval. See `Trace` for the first three fields."""

    message_number: int
    fate: Fate
    repeats: tuple[int, ...]
    revision: int
    at: str
    # The approved text, with the person's edits made.
    snapshot: Snapshot
    # The lines that were shown as tasks.
    task_lines: tuple[int, ...] = ()
    start: Start | None = None
    # For an approval with edits, the hash of the text before them.
    unedited_sha256: str = ""
    edit_count: int = 0

    @property
    def is_last_verdict(self) -> bool:
        return self.fate in (Fate.GIVEN, Fate.LAPSED)


class Receipt(NamedTuple):
    """An approval without its text, so that it is cheap to keep for every review in the inbox."""

    number: int
    revision: int
    sha256: str
    at: str
    edit_count: int
    repeats: tuple[int, ...]


class Validity(NamedTuple):
    """How an approval stands with the plan on disk."""

    status: ApprovalStatus
    # None exactly when the status is "unapproved".
    receipt: Receipt | None = None
    # The approval came with edits that `apply` has yet to make. Until then the status is "changed".
    awaits_edits: bool = False
    changed_assets: tuple[str, ...] = ()
    changed_files: tuple[str, ...] = ()
    # The lines that depart from the approved text and need a mark of their own. See `Departure`.
    marked_lines: tuple[int, ...] = ()
    # Only the renderer can compare the two texts. Until the caller has had that done, the status is "changed".
    needs_comparing: bool = False

    @property
    def holds(self) -> bool:
        """Whether the agent may be told of the approval."""
        return self.status == "approved" or self.awaits_edits

    @property
    def holding_number(self) -> int | None:
        """The message number of the approval, if it holds."""
        return self.receipt.number if self.receipt and self.holds else None

    def upholds(self, message_number: int) -> bool:
        """Return whether that message is the approval that holds, or one that the person has only repeated since."""
        if self.receipt is None or not self.holds:
            return False
        return message_number == self.receipt.number or message_number in self.receipt.repeats


def trace_approval(verdicts: list[StoredVerdict], withdrawn_through: Callable[[], int]) -> Trace | None:
    """Return the newest approval among one review's verdicts, which are given newest first.

    `withdrawn_through` returns the newest approval that the note beside the database calls withdrawn, or 0. It is asked
    only where the answer matters, so that a damaged note does not block a review that has no approval.
    """
    approval = next((verdict for verdict in verdicts if verdict.approves and verdict.sha256), None)
    if approval is None:
        return None
    if approval is not verdicts[0]:
        return Trace(approval.message_number, Fate.WITHDRAWN)
    if approval.message_number <= withdrawn_through():
        return Trace(approval.message_number, Fate.IN_DOUBT)
    repeats = []
    for earlier in verdicts[1:]:
        if not earlier.approves:
            break
        if earlier.sha256 == approval.sha256:
            repeats.append(earlier.message_number)
    return Trace(approval.message_number, Fate.LAPSED if approval.lapsed else Fate.GIVEN, tuple(repeats))


def validity(approval: Approval | None, on_disk: Snapshot | None, newest_revision: int) -> Validity:
    """Return whether the approval holds for the plan on disk, which is None if it cannot be read."""
    if approval is None or not approval.is_last_verdict:
        return Validity("unapproved")
    approved = approval.snapshot
    receipt = Receipt(
        approval.message_number, approval.revision, approved.sha256, approval.at, approval.edit_count, approval.repeats
    )
    if on_disk is None:
        return Validity("changed", receipt)

    departure = _departure(approval, on_disk)
    assets_now = dict(on_disk.assets)
    changed_assets = tuple(path for path, sha256 in approved.assets if assets_now.get(path) != sha256)
    is_unedited = on_disk.sha256 == approval.unedited_sha256
    # If the person's edit unticks a box, the text without that edit would otherwise pass for progress.
    lacks_edits = is_unedited and on_disk.sha256 != approved.sha256 and newest_revision == approval.revision

    if departure is None or departure.documents or changed_assets or lacks_edits:
        return Validity(
            "changed",
            receipt,
            awaits_edits=is_unedited and approval.fate is Fate.GIVEN and not changed_assets,
            changed_assets=changed_assets,
            changed_files=tuple(path for path in departure.documents if path) if departure else (),
            marked_lines=departure.marked_lines if departure else (),
            needs_comparing=departure is None,
        )
    return Validity("approved", receipt) if approval.fate is Fate.GIVEN else Validity("unapproved")


def _departure(approval: Approval, on_disk: Snapshot) -> Departure | None:
    """Return how the plan departs from the approved text, or None if only the renderer can tell."""
    if on_disk.departure is not None:
        return on_disk.departure
    return quick_departure(approval.snapshot.content, on_disk.content, approval.task_lines)
