"""The commands that read the store themselves, so that they need no daemon and no socket."""

from __future__ import annotations

from plancanvas.commands.guidance import ANSWER_AND_WAIT
from plancanvas.commands.invocation import Invocation
from plancanvas.errors import Failure, Json
from plancanvas.host.settings import Settings
from plancanvas.store.backlog import backlog
from plancanvas.store.database import Database
from plancanvas.store.imports import not_yet_imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from plancanvas.review.model import Review
    from plancanvas.review.snapshot import Snapshot

_IN_DOUBT = "A later verdict was lost with part of the store, so the approval does not count. "
_AFTER_CHECK = {
    "approved": "The plan is what the person approved.",
    "changed": "The plan is no longer what was approved. Undo the edit, or have it reviewed: `{cli} open {file}`. "
    "If you ended that review, add `--reopen`, so that the person sees the difference.",
    "unapproved": "Do not implement this plan. Have it reviewed: `{cli} open {file}`.",
}


def stored_backlog(settings: Settings, read: Callable[[Database], list[Json]] = backlog) -> list[Json]:
    """With what still waits in ECC's file, if no daemon has imported that yet."""
    database = Database.for_reading(settings.database)
    reviews = read(database) if database else []
    if paths := not_yet_imported(database, settings.ecc_files):
        from plancanvas.daemon.process.ecc_import import preview

        reviews += read(preview(settings.database, list(paths.values())))
    return reviews


def pending(call: Invocation) -> Json:
    reviews = stored_backlog(call.settings)
    sessions, unanswered = (
        [
            {"file": each["file"], "pending": each["counts"][kind], "updatedAt": each["updatedAt"]}
            for each in reviews
            if each["counts"][kind]
        ]
        for kind in ("undelivered", "unanswered")
    )
    if sessions:
        call.file, next_step = sessions[0]["file"], "Run `{cli} await {file}` to receive the feedback."
    elif unanswered:
        call.file = unanswered[0]["file"]
        next_step = f"Reread the feedback with `{{cli}} history {{file}}`, then run {ANSWER_AND_WAIT}."
    else:
        next_step = "Nothing is waiting."
    status = "pending" if sessions else "clear"
    return {"status": status, "sessions": sessions, "unanswered": unanswered, "next_step": next_step}


def stored_review(call: Invocation) -> Review | None:
    """The one that answers for the path: its own, its folder's, or one whose plan has moved. `call.file` follows it."""
    review = _review_at_path(call)
    return None if review and _has_followed_its_plan(call, review) else review


def _review_at_path(call: Invocation) -> Review | None:
    # `pending` and the hooks load this module too, and need none of these.
    from plancanvas.plan.moves import locate, locate_displaced, project_after, review_holding
    from plancanvas.store.reviews import load_review

    database = Database.for_reading(call.settings.database)
    found = database and (
        locate(database, call.file) or review_holding(database, call.file) or locate_displaced(database, call.file)
    )
    if not database or not found or not (review := load_review(database, found[0])):
        return None
    call.file = found[1]
    return review if review.file == call.file else review.moved_to(call.file, project_after(review, call.file))


def _has_followed_its_plan(call: Invocation, review: Review) -> bool:
    """Return whether the path holds another plan now, and the reviewed one has been found elsewhere."""
    from plancanvas.plan.snapshots import is_displaced

    database = Database.for_reading(call.settings.database)
    if not database or not is_displaced(database, review.key, review.file, review.revision):
        return False
    from plancanvas.plan.move_search import find_moves

    return find_moves(database, [review.key]).get(review.key, review.file) != review.file


def check(call: Invocation) -> Json:
    from plancanvas.plan.snapshots import read_snapshot
    from plancanvas.review.model import Phase, Review
    from plancanvas.review.standing import standing

    review = _review_at_path(call) or Review("", call.file, "", "")
    try:
        on_disk, problem = read_snapshot(review, call.settings.state_dir), None
    except Failure as failure:
        on_disk, problem = None, failure
    now = standing(review, on_disk)
    if now.needs_comparing and on_disk:
        now = standing(review, _with_departure(review, on_disk))
    # Asked only now, so that a plan that is as approved does not pay for it.
    if not now.holds and _has_followed_its_plan(call, review):
        review = Review("", call.file, "", "")
        now = standing(review, on_disk)
    if problem and now.approval == "unapproved":
        raise problem
    call.exit_code = int(not now.is_approved)
    next_step = _IN_DOUBT * now.is_in_doubt + (f"{problem} " if problem else "") + _AFTER_CHECK[now.approval]
    if review.phase is Phase.ENDED_BY_PERSON and not now.is_approved:
        next_step += " The person has ended that review, so ask them first, and add `--reopen`."
    if now.awaits_edits:
        next_step = "The person approved the plan with edits of their own. Run `{cli} apply {file}`, then check again."
    lists = {"changedFiles": now.changed_files, "changedAssets": now.changed_assets}
    changed = {name: paths for name, paths in lists.items() if paths}
    return (
        now.approval_json()
        | changed
        | {"file": call.file, "sha256": on_disk and on_disk.sha256, "next_step": next_step}
    )


def _with_departure(review: Review, on_disk: Snapshot) -> Snapshot:
    """Compare the plan with its approved text. This loads the renderer, which ticks and line ends never need."""
    from plancanvas.jobs import marking
    from plancanvas.jobs.parsed_plan import ParsedPlan, Shared
    from plancanvas.review.formats import format_of

    assert review.approval
    shared, format = Shared(), format_of(review.file) or "markdown"
    approved, current = ParsedPlan(shared, review.approval.snapshot, format), ParsedPlan(shared, on_disk, format)
    return on_disk._replace(departure=marking.departure(approved, current))
