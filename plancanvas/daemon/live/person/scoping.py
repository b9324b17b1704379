"""Completes an approval with its scope: the sections that it names, and what it keeps of the approval before it."""

from dataclasses import replace
from functools import partial

from plancanvas.daemon.live.live_review import LiveReview
from plancanvas.jobs import scoping
from plancanvas.review.approval import Fate
from plancanvas.review.messages import Verdict
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.splices import spliced


async def with_scope(live: LiveReview, approval: Verdict, revision: int) -> Verdict:
    """Return the approval with the lines that it covers. An approval of the whole plan needs none."""
    if not approval.sections and not approval.keeps_scope:
        return approval
    earlier, work = live.review.approval, live.revisions.work
    if earlier and (earlier.fate is not Fate.GIVEN or earlier.scope is None):
        # An approval of some sections replaces one of the whole plan. It adds only to one of other sections.
        earlier = None
    if earlier and approval.sections and not set(earlier.snapshot.assets) <= set(approval.assets):
        # Any of the earlier sections may show the asset that has changed, and the person has not accepted that.
        earlier = None
    text = Snapshot.of(spliced(live.revisions.snapshot(revision).content, approval.splices))
    if earlier and approval.sections:
        job = partial(scoping.added_to, earlier=earlier.scope, wanted=approval.sections)
        covered = await work(job, earlier.snapshot, text)
    elif earlier:
        covered = await work(partial(scoping.carried, earlier=earlier.scope), earlier.snapshot, text)
    elif approval.sections:
        covered = await work(partial(scoping.named, wanted=approval.sections), text)
    else:
        return approval
    builds_on = earlier.message_number if earlier else 0
    return replace(approval, sections=covered.names, scope=covered.scope, builds_on=builds_on)
