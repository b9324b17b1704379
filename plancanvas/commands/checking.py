"""`check`, which reads the store itself and so needs no daemon and no socket.

This is a hot command. It loads the renderer only for `--section`, or for an edit other than ticks and line ends.
"""

from __future__ import annotations

from plancanvas.commands.guidance import AMEND, KEEP_CONDITIONS, PAUSED, PUT_BACK, work_advice
from plancanvas.commands.invocation import Invocation
from plancanvas.commands.offline import has_followed_its_plan, review_at_path
from plancanvas.errors import Failure, Json
from plancanvas.fast_namedtuple import NamedTuple
from plancanvas.plan.snapshots import read_snapshot
from plancanvas.review.approval import is_section_approved
from plancanvas.review.model import Phase, Review
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.standing import Standing, standing
from plancanvas.review.work_state import work_state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from plancanvas.jobs.parsed_plan import ParsedPlan

_IN_DOUBT = "A later verdict was lost with part of the store, so the approval does not count."
_REVIEW_IT = "Have it reviewed: `{cli} open {file}`."
_READ_FIRST = "The person has sent something that you have not received. Read it first: `{cli} await {file}`."
_BEYOND_SCOPE = "Tasks outside `sections` were ticked (`unapprovedTasks`). Stop that work, and tell the person of it."


class Judged(NamedTuple):
    """A stored review, set against the plan on disk."""

    review: Review
    # None if the plan cannot be read. `problem` then says why.
    on_disk: Snapshot | None
    problem: Failure | None
    standing: Standing


def check(call: Invocation) -> Json:
    judged = judge_plan(call)
    now = judged.standing
    if judged.problem and now.approval == "unapproved":
        raise judged.problem
    lists = {
        "changedSections": now.validity.changed_sections,
        "changedFiles": now.changed_files,
        "changedAssets": now.changed_assets,
    }
    result = now.approval_json() | {name: values for name, values in lists.items() if values}
    result |= {"file": call.file, "sha256": judged.on_disk and judged.on_disk.sha256, "stage": now.stage}
    result["next_step"] = next_step(judged)
    if call.arguments.get("section") is not None and judged.on_disk:
        result |= _of_section(judged, judged.on_disk, call.arguments["section"])
    result |= _warnings(judged, str(result["next_step"]))
    if now.is_paused:
        result |= {"status": "paused", "next_step": PAUSED}
    call.exit_code = int(result["status"] != "approved")
    return result


def _warnings(judged: Judged, advice: str) -> Json:
    """Return the fields that hold for the plan and for any section, with the advice that they come before."""
    now, progress = judged.standing, judged.standing.validity.progress
    fields: Json = {}
    sentences = []
    if now.undelivered:
        fields["pending"] = now.undelivered
        sentences.append(_READ_FIRST)
    if progress and progress.unapproved:
        fields["unapprovedTasks"] = progress.unapproved
        sentences.append(_BEYOND_SCOPE)
    sentences.append(next_step(judged) if work_state(now) == "stopped" else advice)
    return fields | {"next_step": " ".join(sentences)}


def judge_plan(call: Invocation) -> Judged:
    """Return how the plan at the call's path stands, and set `call.file` to the plan that this answers for."""
    judged = judge(review_at_path(call) or Review("", call.file, "", ""), call.settings.state_dir)
    # The search for a moved plan comes last, so that a plan which is as approved does not pay for it.
    if not judged.standing.holds and has_followed_its_plan(call, judged.review):
        review = Review("", call.file, "", "")
        return judged._replace(review=review, standing=standing(review, judged.on_disk))
    return judged


def judge(review: Review, state_dir: str) -> Judged:
    try:
        on_disk = read_snapshot(review, state_dir)
    except Failure as failure:
        return Judged(review, None, failure, standing(review, None))
    now = standing(review, on_disk)
    if now.needs_comparing:
        on_disk, _ = _compared(review, on_disk)
        now = standing(review, on_disk)
    return Judged(review, on_disk, None, now)


def next_step(judged: Judged) -> str:
    now = judged.standing
    if now.is_paused:
        return PAUSED
    sentences = [_IN_DOUBT] if now.is_in_doubt else []
    sentences.append(_advice(judged))
    needs_person = not (now.is_approved or now.awaits_edits or now.validity.is_finished or now.is_stopped)
    if judged.review.phase is Phase.ENDED_BY_PERSON and needs_person:
        sentences.append("The person has ended that review, so ask them first, and add `--reopen`.")
    if "conditions" in now.terms_json() and work_state(now) != "finished":
        sentences.append(KEEP_CONDITIONS)
    return " ".join(sentences)


def _advice(judged: Judged) -> str:
    now, work = judged.standing, work_state(judged.standing)
    if now.awaits_edits:
        return "The person approved the plan with edits of their own. Run `{cli} apply {file}`, then check again."
    if judged.problem:
        return f"{judged.problem} If its work is finished, nothing is left to do. If not, put the plan back."
    if work == "stopped":
        return work_advice(work, {})
    if work == "finished" and now.has_only_notes:
        return "The plan is done. Only notes or its status have changed since the approval, and the edit can stay."
    if now.is_approved:
        return f"The plan is what the person approved. {work_advice(work, {})}"
    if work == "finished" and now.is_partly_approved:
        return f"The plan was closed. What lies outside `sections` is not approved. {_REVIEW_IT}"
    if work == "finished":
        return f"The plan is done, and the edit can stay. Any further work in it is not approved. {_REVIEW_IT}"
    return work_advice(work, {}) if work else f"Do not implement this plan. {_REVIEW_IT}"


def _of_section(judged: Judged, on_disk: Snapshot, wanted: str) -> Json:
    """Return the fields in which the answer for one section differs from that for the plan."""
    from plancanvas.review.scope import amended, has_new_introduction
    from plancanvas.review.sections import find_section

    approval, now = judged.review.approval, judged.standing
    on_disk, parsed = _compared(judged.review, on_disk)
    section = find_section(parsed.document.sections, wanted)
    if is_section_approved(approval, on_disk, now.validity, section.first, section.last):
        advice = "This section is as approved. Tick each of its tasks as you finish it."
        if "conditions" in now.terms_json():
            advice += f" {KEEP_CONDITIONS}"
        return {"status": "approved", "section": section.name, "next_step": advice}
    if not now.validity.is_amended and not now.is_partly_approved:
        return {"status": "changed" if now.receipt else "unapproved", "section": section.name}
    assert approval and on_disk.departure
    fates = amended(on_disk.departure.sections, approval.scope)
    every = on_disk.departure.sections
    was = next(fate.was for fate in every if fate.first == section.first)
    is_edited = any(section.first <= fate.first <= section.last for fate in fates)
    if now.changed_assets or is_edited or has_new_introduction(every, approval.scope, was):
        advice = f"This section is no longer what was approved. {PUT_BACK if now.validity.is_declined else AMEND}"
        return {"status": "changed", "section": section.name, "next_step": advice}
    advice = f"The approval does not cover all of this section, so do not start on it. {_REVIEW_IT}"
    return {"status": "unapproved", "section": section.name, "next_step": advice}


def _compared(review: Review, on_disk: Snapshot) -> tuple[Snapshot, ParsedPlan]:
    """Return the snapshot with its departure, if there is an approval, and its parse. This loads the renderer."""
    from plancanvas.jobs import marking
    from plancanvas.jobs.parsed_plan import ParsedPlan, Shared
    from plancanvas.review.formats import format_of

    shared, format = Shared(), format_of(review.file) or "markdown"
    current = ParsedPlan(shared, on_disk, format)
    if review.approval and on_disk.departure is None:
        approved = ParsedPlan(shared, review.approval.snapshot, format)
        on_disk = on_disk._replace(departure=marking.departure(approved, current))
    return on_disk, current
