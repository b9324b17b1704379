"""Asks a review's repository about references, the audit and the commit at an approval.

Nothing watches the working tree, so each question is asked anew, in a thread. `plancanvas.checks` is imported inside
the functions, since it is slow to import and a cold `open` would wait for it.
"""

import logging
import os
from typing import TYPE_CHECKING

from plancanvas.daemon.live.live_review import LiveReview
from plancanvas.errors import Failure, Json
from plancanvas.host.git import repository_of
from plancanvas.jobs import facts
from plancanvas.jobs.runner import in_thread
from plancanvas.review.start import Start

if TYPE_CHECKING:
    from plancanvas.checks.finding import Finding

log = logging.getLogger(__name__)


def has_repository(live: LiveReview) -> bool:
    root = live.assets.around.root
    return bool(root) and repository_of(root) == root


def root_of(live: LiveReview) -> str:
    from plancanvas.checks.files import require_repository

    require_repository(live.assets.around)
    return live.assets.around.root


async def references(live: LiveReview, revision: int) -> list["Finding"]:
    if not has_repository(live):
        return []
    from plancanvas.checks.all_checks import run_checks

    try:
        mentions = await live.revisions.derived(facts.mentions, revision)
        return await in_thread(run_checks, mentions, live.assets.around)
    except Failure as failure:
        log.warning("references were not looked up: %s", failure.code)
        return []


async def start_now(live: LiveReview) -> Start | None:
    """Return the current commit and dirty files. If git fails, return None: an approval does not depend on git."""
    if not has_repository(live):
        return None
    from plancanvas.checks.working_tree import start_in

    try:
        return await in_thread(start_in, live.assets.around.root)
    except Failure as failure:
        log.warning("an approval has no commit: %s", failure.code)
        return None


async def audit(live: LiveReview) -> Json:
    from plancanvas.checks import audit as auditing
    from plancanvas.checks.line_of_work import approved_start
    from plancanvas.checks.working_tree import WorkingTree

    root, review, around = root_of(live), live.review, live.assets.around
    start = approved_start(review)
    assert review.approval
    own = (review.file, *review.former_files, os.path.dirname(live.ledger.database.path))
    approved = live.revisions.find(review.approval.snapshot.sha256) or review.approval.revision
    mentions = await live.revisions.derived(facts.mentions, approved)
    return await in_thread(lambda: auditing.audit(mentions, around, WorkingTree(root), start, own))


async def other_worktrees(live: LiveReview) -> list[str]:
    from plancanvas.checks import line_of_work

    return await in_thread(line_of_work.other_worktrees, root_of(live))
