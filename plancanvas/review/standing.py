"""The one reader: all that follows from a review and the plan on disk. Every surface prints from this."""

from __future__ import annotations

from plancanvas.fast_namedtuple import NamedTuple
from plancanvas.review.model import Approval, Fate, Phase, Review
from plancanvas.review.snapshot import Departure, Snapshot
from plancanvas.review.ticks import quick_departure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from plancanvas.errors import Json

    ApprovalStatus = Literal["approved", "changed", "unapproved"]
    Presence = Literal["ended", "typing", "thinking", "listening", "queued", "waiting"]
    Activity = Literal["typing", "thinking"]


class Attendance(NamedTuple):
    """What only a running daemon knows."""

    is_listening: bool = False
    activity: Activity | None = None


class Receipt(NamedTuple):
    number: int
    revision: int
    sha256: str
    at: str
    edit_count: int


class Standing(NamedTuple):
    phase: Phase
    presence: Presence
    undelivered: int
    is_persons_turn: bool
    approval: ApprovalStatus
    # Of the approval, unless that is "unapproved".
    receipt: Receipt | None
    # It was given with edits, and will hold once `apply` has made them. Until then it is "changed".
    awaits_edits: bool
    # The person approved in this review, and that no longer holds.
    has_lost_approval: bool
    is_in_doubt: bool
    changed_assets: tuple[str, ...]
    changed_files: tuple[str, ...]
    # The lines that depart from the approved text and need a mark of their own. See `Departure`.
    marked_lines: tuple[int, ...]
    # The plan has yet to be compared with the approved text. Until then the approval counts as "changed".
    needs_comparing: bool

    @property
    def is_approved(self) -> bool:
        return self.approval == "approved"

    @property
    def holds(self) -> bool:
        """Whether the agent may be told of the approval."""
        return self.is_approved or self.awaits_edits

    def approval_json(self) -> Json:
        """As `check` and `export` give it."""
        if self.receipt is None:
            return {"status": self.approval}
        _, revision, sha256, at, _ = self.receipt
        about = {"status": self.approval, "approvedRevision": revision, "approvedSha256": sha256, "approvedAt": at}
        return about | ({"awaitsEdits": True} if self.awaits_edits else {})


NOBODY = Attendance()


def standing(review: Review, on_disk: Snapshot | None, attendance: Attendance = NOBODY) -> Standing:
    """`on_disk` is None where the plan cannot be read."""
    approval, presence = review.approval, _presence(review, attendance)
    departure = _departure(approval, on_disk)
    status, receipt = _status(approval, on_disk, departure, review.revision), None
    if approval and status != "unapproved":
        receipt = Receipt(
            approval.number, approval.revision, approval.snapshot.sha256, approval.at, approval.edit_count
        )
    awaits_edits = status == "changed" and _awaits_edits(approval, on_disk)
    holds = status == "approved" or awaits_edits
    is_with_agent = review.agent_has_turn or review.tally.unanswered > 0 or holds
    return Standing(
        phase=review.phase,
        presence=presence,
        undelivered=review.tally.undelivered,
        is_persons_turn=presence == "listening" or (presence == "waiting" and not is_with_agent),
        approval=status,
        receipt=receipt,
        awaits_edits=awaits_edits,
        has_lost_approval=approval is not None and not holds,
        is_in_doubt=approval is not None and approval.fate is Fate.IN_DOUBT,
        changed_assets=_changed_assets(approval, on_disk) if receipt else (),
        changed_files=tuple(path for path in departure.documents if path) if departure else (),
        marked_lines=departure.marked_lines if departure else (),
        needs_comparing=review.has_approved and on_disk is not None and departure is None,
    )


def _departure(approval: Approval | None, on_disk: Snapshot | None) -> Departure | None:
    if approval is None or not approval.is_last_verdict or on_disk is None:
        return None
    if on_disk.departure is not None:
        return on_disk.departure
    return quick_departure(approval.snapshot.content, on_disk.content, approval.task_lines)


def _status(
    approval: Approval | None, on_disk: Snapshot | None, departure: Departure | None, revision: int
) -> ApprovalStatus:
    if approval is None or not approval.is_last_verdict:
        return "unapproved"
    if on_disk is None or departure is None or departure.documents:
        return "changed"
    # Beside an edit that unticks a box, the text without it would pass for progress.
    lacks_edits = approval.snapshot.sha256 != on_disk.sha256 == approval.unedited_sha256
    if (lacks_edits and revision == approval.revision) or _changed_assets(approval, on_disk):
        return "changed"
    return "approved" if approval.fate is Fate.GIVEN else "unapproved"


def _awaits_edits(approval: Approval | None, on_disk: Snapshot | None) -> bool:
    if approval is None or on_disk is None or approval.fate is not Fate.GIVEN:
        return False
    return on_disk.sha256 == approval.unedited_sha256 and not _changed_assets(approval, on_disk)


def _changed_assets(approval: Approval | None, on_disk: Snapshot | None) -> tuple[str, ...]:
    if approval is None or on_disk is None:
        return ()
    now = dict(on_disk.assets)
    return tuple(path for path, sha256 in approval.snapshot.assets if now.get(path) != sha256)


def _presence(review: Review, attendance: Attendance) -> Presence:
    if review.phase is not Phase.OPEN:
        return "ended"
    if attendance.activity:
        return attendance.activity
    if attendance.is_listening:
        return "listening"
    return "queued" if review.tally.undelivered else "waiting"
