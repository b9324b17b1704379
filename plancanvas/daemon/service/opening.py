"""`open`: gathers what the life cycle needs to know of the plan."""

from contextlib import suppress

from plancanvas.daemon.service.live_review import LiveReview
from plancanvas.daemon.service.service import Service
from plancanvas.errors import Failure
from plancanvas.planfile import read_plan
from plancanvas.review.events import Agent, Opened, Titled
from plancanvas.review.kinship import is_reworking
from plancanvas.review.model import Phase
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.ticks import is_progress
from plancanvas.store.revisions import load_snapshot
from plancanvas.work import facts


async def open_review(
    service: Service, file: str, project: str, agent: Agent, *, reopen: bool, anew: bool
) -> LiveReview:
    read_plan(file)
    live = service.find(file) or service.start(file, project)
    await live.file.refresh()
    if live.file.problem:
        raise live.file.problem
    ended_as, on_disk = None if reopen else await _ended_otherwise(live), live.file.snapshot
    is_same_plan = bool(ended_as and on_disk and is_reworking(ended_as.content, on_disk.content))
    live.record(Opened(agent, reopen, anew, differs_from_ended=ended_as is not None, is_reworking=is_same_plan))
    service.tasks.spawn(_prepare(live))
    service.tasks.spawn(service.watch(live))
    return live


async def _ended_otherwise(live: LiveReview) -> Snapshot | None:
    """What the agent ended the review on, if the plan is no longer that."""
    review, on_disk = live.review, live.file.snapshot
    ended_on = review.ended_revision if review.phase is Phase.ENDED_BY_AGENT else None
    if not ended_on or ended_on == review.revision or on_disk is None:
        return None
    task_lines = await live.revisions.derived(facts.task_lines, ended_on)
    ended_as = load_snapshot(live.ledger.database, live.key, ended_on)
    return None if is_progress(ended_as.content, on_disk.content, task_lines) else ended_as


async def _prepare(live: LiveReview) -> None:
    """Renders while the browser starts."""
    with suppress(Failure):
        live.note(Titled(await live.revisions.derived(facts.title, live.review.revision)))
