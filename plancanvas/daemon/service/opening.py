"""`open`: gathers what the life cycle needs to know of the plan."""

from plancanvas.daemon.service.live_review import LiveReview
from plancanvas.daemon.service.service import Service
from plancanvas.planfile import read_plan
from plancanvas.review.events import Agent, Opened, Titled
from plancanvas.review.model import Phase
from plancanvas.review.ticks import same_but_for_ticks
from plancanvas.store.revisions import load_snapshot


async def open_review(
    service: Service, file: str, project: str, agent: Agent, *, reopen: bool, anew: bool
) -> LiveReview:
    read_plan(file)
    live = service.find(file) or service.start(file, project)
    await live.file.refresh()
    if live.file.problem:
        raise live.file.problem
    differs = not reopen and await _differs_from_ended(live)
    live.record(Opened(agent, reopen=reopen, anew=anew, differs_from_ended=differs))
    service.tasks.spawn(_prepare(live))
    return live


async def _differs_from_ended(live: LiveReview) -> bool:
    review, on_disk = live.review, live.file.snapshot
    ended_on = review.ended_revision if review.phase is Phase.ENDED_BY_AGENT else None
    if not ended_on or ended_on == review.revision or on_disk is None:
        return False
    task_lines = tuple(task.line for task in (await live.revisions.document(ended_on)).tasks)
    ended_as = load_snapshot(live.ledger.database, live.key, ended_on)
    return not same_but_for_ticks(ended_as.content, on_disk.content, task_lines)


async def _prepare(live: LiveReview) -> None:
    """Renders while the browser starts."""
    document = await live.revisions.document(live.review.revision)
    if not live.ledger.is_forgotten:
        live.record(Titled(document.title))
