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
from plancanvas.review.conditions import Condition
from plancanvas.review.progress import Progress, progress_of
from plancanvas.review.scope import Scope, amended, includes, is_still_approved, let_in, slipped_in
from plancanvas.review.snapshot import Departure, Snapshot
from plancanvas.review.start import Start
from plancanvas.review.ticks import has_open_task, quick_departure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

    ApprovalStatus = Literal["approved", "partly-approved", "changed", "unapproved"]


class Fate(Enum):
    """What has become of an approval, whatever the file holds now."""

    GIVEN = "given"
    # The agent was told that the approval no longer held, and never of an earlier one that did. Undoing the edit does
    # not bring it back.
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
    scope: Scope = None


class Trace(NamedTuple):
    """The approval that counts among a review's verdicts."""

    message_number: int
    fate: Fate
    # The message numbers of earlier approvals of the same text, or of part of it, with no request for changes since.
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
    # The start is that of the review's first approval, so that accepting an amendment takes nothing out of the audit.
    start: Start | None = None
    # For an approval with edits, the hash of the text before them.
    unedited_sha256: str = ""
    edit_count: int = 0
    # For an approval of part of the plan: its lines, and the names of its sections.
    scope: Scope = None
    sections: tuple[str, ...] = ()
    # The conditions of this approval and the earlier ones, without those that the person has removed.
    conditions: tuple[Condition, ...] = ()
    # The `SectionFate.digest` of each change that the person has declined since.
    declined: tuple[str, ...] = ()
    # The approval accepts an amendment to work whose tasks had been ticked off by then.
    follows_work: bool = False
    # How many unapproved tasks had been worked on when this approval was given.
    unapproved_tasks: int = 0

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
    sections: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()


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
    # The names of the approved sections that were edited or removed, and of the sections that were added among them.
    changed_sections: tuple[str, ...] = ()
    # The plan has changed under an approval that still stands for its other sections, and the person can accept that.
    is_amended: bool = False
    # The `SectionFate.digest` of each changed section, and whether the person has declined one of those changes.
    change_digests: tuple[str, ...] = ()
    is_declined: bool = False
    # The `SectionFate.places` of the changed sections.
    change_places: tuple[int, ...] = ()
    # The approved sections that unapproved text has come into, so that accepting the amendment would approve it.
    widened_sections: tuple[str, ...] = ()
    # The amendment only sets a status line, or adds notes.
    adds_only_notes: bool = False
    # Another plan has taken the approved one's path.
    is_other_plan: bool = False
    # None unless the approval stands, and the plan on disk has been compared with it. Also None if every task was
    # ticked before the approval, as in a checklist for the plan's author: those tell nothing of the work.
    progress: Progress | None = None
    # The whole plan is approved, every task is done, and none has been taken out.
    is_finished: bool = False

    @property
    def holds(self) -> bool:
        """Whether the agent may be told of the approval."""
        return self.status in ("approved", "partly-approved") or self.awaits_edits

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
    repeats, fate = [], Fate.LAPSED if approval.lapsed else Fate.GIVEN
    for earlier in verdicts[1:]:
        if not earlier.approves:
            break
        if earlier.sha256 == approval.sha256 and includes(approval.scope, earlier.scope):
            repeats.append(earlier.message_number)
        # An agent at work may edit again before it hears that an amendment was accepted. The work is still approved.
        if earlier.sha256 and not earlier.lapsed:
            fate = Fate.GIVEN
    return Trace(approval.message_number, fate, tuple(repeats))


def validity(approval: Approval | None, on_disk: Snapshot | None, newest_revision: int) -> Validity:
    """Return whether the approval holds for the plan on disk, which is None if it cannot be read."""
    if approval is None or not approval.is_last_verdict:
        return Validity("unapproved")
    approved, is_given, receipt = approval.snapshot, approval.fate is Fate.GIVEN, _receipt(approval)
    if on_disk is None:
        return Validity("changed", receipt)

    departure, changed_assets = _departure(approval, on_disk), _changed_assets(approval, on_disk)
    is_unedited = on_disk.sha256 == approval.unedited_sha256
    # If the person's edit unticks a box, the text without that edit would otherwise pass for progress.
    lacks_edits = is_unedited and on_disk.sha256 != approved.sha256 and newest_revision == approval.revision
    awaits_edits = is_unedited and is_given and not changed_assets
    if departure is None:
        return Validity("changed", receipt, awaits_edits, changed_assets, needs_comparing=True)

    stands = is_given and not departure.is_other_plan
    progress = _progress(approval, departure) if stands else None
    has_all_tasks = approval.scope is None and not departure.lost_tasks
    is_finished = bool(progress and progress.is_complete and has_all_tasks)
    if _departs_within(departure, approval.scope) or changed_assets or lacks_edits:
        fates = amended(departure.sections, approval.scope)
        digests = tuple(fate.digest for fate in fates if fate.digest)
        return Validity(
            "changed",
            receipt,
            awaits_edits=awaits_edits,
            changed_assets=changed_assets,
            changed_files=tuple(path for path in departure.documents if path),
            marked_lines=tuple(sorted({*departure.marked_lines, *slipped_in(departure.sections, approval.scope)})),
            changed_sections=tuple(dict.fromkeys(fate.name for fate in fates)),
            change_digests=digests,
            change_places=tuple(place for fate in fates for place in fate.places),
            widened_sections=tuple(fate.name for fate in fates if let_in(fate, approval.scope)),
            adds_only_notes=departure.adds_only_notes and not changed_assets and not lacks_edits,
            is_declined=not set(digests).isdisjoint(approval.declined),
            is_amended=stands and not awaits_edits,
            is_other_plan=departure.is_other_plan,
            progress=progress,
            is_finished=is_finished,
        )
    if not is_given:
        return Validity("unapproved")
    status: ApprovalStatus = "approved" if approval.scope is None else "partly-approved"
    return Validity(status, receipt, progress=progress, is_finished=is_finished)


def is_section_approved(approval: Approval | None, on_disk: Snapshot, now: Validity, first: int, last: int) -> bool:
    """Return whether those lines of the plan on disk, a section with its subsections, may be worked on.

    The renderer must have found the snapshot's departure, and `now` is its validity. Any section may show an asset
    that has changed, so none passes then.
    """
    if approval is None or approval.fate is not Fate.GIVEN or on_disk.departure is None:
        return False
    if now.awaits_edits or now.changed_assets:
        return False
    return is_still_approved(on_disk.departure.sections, approval.scope, first, last)


def _progress(approval: Approval, departure: Departure) -> Progress | None:
    progress = progress_of(departure.tasks, departure.lost_tasks, approval.scope, approval.unapproved_tasks)
    if not progress.is_complete or approval.follows_work:
        return progress
    if has_open_task(approval.snapshot.content, approval.task_lines, approval.scope):
        return progress
    return Progress(0, 0, None, unapproved=progress.unapproved) if progress.unapproved else None


def _receipt(approval: Approval) -> Receipt:
    return Receipt(
        number=approval.message_number,
        revision=approval.revision,
        sha256=approval.snapshot.sha256,
        at=approval.at,
        edit_count=approval.edit_count,
        repeats=approval.repeats,
        sections=approval.sections,
        conditions=approval.conditions,
    )


def _changed_assets(approval: Approval, on_disk: Snapshot) -> tuple[str, ...]:
    now = dict(on_disk.assets)
    return tuple(path for path, sha256 in approval.snapshot.assets if now.get(path) != sha256)


def _departs_within(departure: Departure, scope: Scope) -> bool:
    """Return whether approved text has changed. A difference that cannot be placed in a section counts as that."""
    if not departure.documents:
        return False
    is_placed = any(fate.change for fate in departure.sections)
    return scope is None or not is_placed or bool(amended(departure.sections, scope))


def _departure(approval: Approval, on_disk: Snapshot) -> Departure | None:
    """Return how the plan departs from the approved text, or None if only the renderer can tell."""
    if on_disk.departure is not None:
        return on_disk.departure
    return quick_departure(approval.snapshot.content, on_disk.content, approval.task_lines)
