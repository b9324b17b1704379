"""Derives how a review stands: whether its approval holds, what the agent is doing, and whose turn it is.

Every command, the page and the inbox report from a `Standing`, so they cannot disagree. `check` loads this module, so
it imports little.
"""

from __future__ import annotations

from plancanvas.fast_namedtuple import NamedTuple
from plancanvas.review.approval import Fate, Receipt, Validity, validity
from plancanvas.review.model import Phase, Review
from plancanvas.review.snapshot import Snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from plancanvas.errors import Json
    from plancanvas.review.approval import ApprovalStatus

    Presence = Literal["ended", "typing", "thinking", "listening", "queued", "waiting"]
    Activity = Literal["typing", "thinking"]
    Stage = Literal["review", "in-progress", "done"]


_FILING_FOLDERS = ("archive", "archived", "archives", "_archive", "complete", "completed", "done", "finished")


class Attendance(NamedTuple):
    """What only a running daemon knows."""

    is_listening: bool = False
    activity: Activity | None = None
    # The agent that last worked on the review has exited.
    is_agent_gone: bool = False


class Standing(NamedTuple):
    phase: Phase
    presence: Presence
    undelivered: int
    is_persons_turn: bool
    validity: Validity
    # The person approved in this review, and that no longer holds.
    has_lost_approval: bool
    # A withdrawal of the approval was lost with part of the store.
    is_in_doubt: bool
    # An approved plan is in progress until its tasks are done or someone closes it, whatever the phase.
    stage: Stage
    # The person ended the review during the work, before its tasks were done. The approval may still hold.
    is_stopped: bool
    # The approval may hold, but the person has told the agent to stop for now.
    is_paused: bool = False
    is_agent_gone: bool = False

    @property
    def approval(self) -> ApprovalStatus:
        return self.validity.status

    @property
    def is_approved(self) -> bool:
        return self.validity.status == "approved"

    @property
    def is_partly_approved(self) -> bool:
        return self.validity.status == "partly-approved"

    @property
    def has_only_notes(self) -> bool:
        """Whether the plan is done, and has gained nothing but notes or a status. That asks nothing of anyone."""
        return self.stage == "done" and self.validity.adds_only_notes and not self.validity.is_declined

    @property
    def holds(self) -> bool:
        return self.validity.holds

    @property
    def awaits_edits(self) -> bool:
        return self.validity.awaits_edits

    @property
    def receipt(self) -> Receipt | None:
        return self.validity.receipt

    @property
    def changed_assets(self) -> tuple[str, ...]:
        return self.validity.changed_assets

    @property
    def changed_files(self) -> tuple[str, ...]:
        return self.validity.changed_files

    @property
    def needs_comparing(self) -> bool:
        return self.validity.needs_comparing

    def approval_json(self) -> Json:
        """Return the approval as `check` and `export` print it."""
        result: Json = {"status": self.approval}
        receipt = self.receipt
        if receipt:
            result |= {"approvedRevision": receipt.revision, "approvedSha256": receipt.sha256, "approvedAt": receipt.at}
        if self.awaits_edits:
            result["awaitsEdits"] = True
        return result | self.terms_json()

    def terms_json(self) -> Json:
        """Return what limits the approval, where anything does. Every command that tells of an approval adds this."""
        receipt = self.receipt
        pause: Json = {"paused": True} if self.is_paused else {}
        if receipt is None or self.validity.is_other_plan:
            return pause
        terms = {"sections": list(receipt.sections), "conditions": [each.text for each in receipt.conditions]}
        return {name: value for name, value in terms.items() if value} | pause


NOBODY = Attendance()


def standing(review: Review, on_disk: Snapshot | None, attendance: Attendance = NOBODY) -> Standing:
    """Return how the review stands. `on_disk` is None if the plan cannot be read."""
    approval, presence = review.approval, _presence(review, attendance)
    now = validity(approval, on_disk, review.revision)
    is_with_agent = review.agent_has_turn or review.tally.unanswered > 0 or now.holds or now.is_declined
    stage = _stage(review, now)
    is_asked_again = stage == "in-progress" and _needs_new_verdict(review, now)
    # Only the person can get a review going again whose agent has exited.
    is_abandoned = attendance.is_agent_gone and review.phase is Phase.OPEN and stage == "review"
    is_asked = presence == "listening" or (presence == "waiting" and not is_with_agent)
    return Standing(
        phase=review.phase,
        presence=presence,
        undelivered=review.tally.undelivered,
        is_persons_turn=is_asked or is_asked_again or is_abandoned,
        validity=now,
        is_stopped=review.is_closed and review.phase is Phase.ENDED_BY_PERSON and not now.is_finished,
        has_lost_approval=approval is not None and not now.holds,
        is_in_doubt=approval is not None and approval.fate is Fate.IN_DOUBT,
        stage=stage,
        is_paused=review.is_paused,
        is_agent_gone=attendance.is_agent_gone,
    )


def _needs_new_verdict(review: Review, now: Validity) -> bool:
    """Return whether an amendment waits for the person, or the agent has come back for the rest of the plan."""
    if now.is_amended:
        return not now.is_declined
    # The agent has the turn from when it receives the approval until it opens the plan again, asks or waits.
    has_come_back = review.phase is Phase.OPEN and not review.agent_has_turn and not review.tally.undelivered
    return now.status == "partly-approved" and has_come_back


def _stage(review: Review, now: Validity) -> Stage:
    if review.approval is None or review.approval.fate is not Fate.GIVEN or now.is_other_plan:
        return "review"
    is_closed = review.is_closed or review.phase is Phase.ENDED_BY_PERSON
    return "done" if is_closed or now.is_finished or _is_filed(review, now) else "in-progress"


def _is_filed(review: Review, now: Validity) -> bool:
    """Return whether the plan has been moved into a folder for finished plans, with no task left open."""
    if not review.former_files or (now.progress and now.progress.current):
        return False
    new_folders = set(review.file.lower().split("/")[:-1]) - set(review.former_files[-1].lower().split("/")[:-1])
    return not new_folders.isdisjoint(_FILING_FOLDERS)


def _presence(review: Review, attendance: Attendance) -> Presence:
    if review.phase is not Phase.OPEN:
        return "ended"
    if attendance.activity:
        return attendance.activity
    if attendance.is_listening:
        return "listening"
    return "queued" if review.tally.undelivered else "waiting"
