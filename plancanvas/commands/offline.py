"""`pending` and `check`, which read the store themselves and so need no daemon and no socket.

Both are hot commands, and the stop hook loads this module too, so each function imports what it alone needs.
"""

from __future__ import annotations

from plancanvas.commands.guidance import ANSWER_AND_WAIT
from plancanvas.commands.invocation import Invocation
from plancanvas.errors import Failure, Json
from plancanvas.host.settings import Settings
from plancanvas.store.backlog import backlog
from plancanvas.store.database import Database
from plancanvas.store.imports import not_yet_imported

# `pending` and the hooks do not pay for what only the annotations need.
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
    """Return the stored backlog, together with that in ECC's files which no daemon has imported yet."""
    database = Database.for_reading(settings.database)
    reviews = read(database) if database else []
    paths = not_yet_imported(database, settings.ecc_files)
    if paths:
        from plancanvas.daemon.process.ecc_import import preview

        reviews += read(preview(settings.database, list(paths.values())))
    return reviews


def pending(call: Invocation) -> Json:
    reviews = stored_backlog(call.settings)
    sessions, unanswered = _counts(reviews, "undelivered"), _counts(reviews, "unanswered")
    if sessions:
        call.file, next_step = sessions[0]["file"], "Run `{cli} await {file}` to receive the feedback."
    elif unanswered:
        call.file = unanswered[0]["file"]
        next_step = f"Reread the feedback with `{{cli}} history {{file}}`, then run {ANSWER_AND_WAIT}."
    else:
        next_step = "Nothing is waiting."
    status = "pending" if sessions else "clear"
    return {"status": status, "sessions": sessions, "unanswered": unanswered, "next_step": next_step}


def _counts(reviews: list[Json], kind: str) -> list[Json]:
    return [
        {"file": review["file"], "pending": review["counts"][kind], "updatedAt": review["updatedAt"]}
        for review in reviews
        if review["counts"][kind]
    ]


def stored_review(call: Invocation) -> Review | None:
    """Return the review that answers for the path, and set `call.file` to the plan of that review.

    The review is the path's own, its folder's, or that of a plan which has moved.
    """
    review = _review_at_path(call)
    return None if review and _has_followed_its_plan(call, review) else review


def _review_at_path(call: Invocation) -> Review | None:
    from plancanvas.plan.moves import locate, locate_displaced, project_after, review_holding
    from plancanvas.store.reviews import load_review

    database = Database.for_reading(call.settings.database)
    if not database:
        return None
    found = locate(database, call.file) or review_holding(database, call.file) or locate_displaced(database, call.file)
    if not found:
        return None
    key, file = found
    review = load_review(database, key)
    if not review:
        return None
    call.file = file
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
    # The search for a moved plan comes last, so that a plan which is as approved does not pay for it.
    if not now.holds and _has_followed_its_plan(call, review):
        review = Review("", call.file, "", "")
        now = standing(review, on_disk)
    if problem and now.approval == "unapproved":
        raise problem
    call.exit_code = int(not now.is_approved)
    next_step = _AFTER_CHECK[now.approval]
    if problem:
        next_step = f"{problem} {next_step}"
    if now.is_in_doubt:
        next_step = _IN_DOUBT + next_step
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
