"""Works out how a plan departs from its approved text. Unless only ticks or line ends differ, that takes a job.

`standing` cannot wait for a job, so it is handed whatever is known and counts the approval as changed until then.
Callers that need the final answer wait for the job, through `PlanFile.until_compared`.
"""

import asyncio
import logging
from collections.abc import Callable

from plancanvas.daemon.live.background import Tasks
from plancanvas.errors import Failure
from plancanvas.jobs import marking
from plancanvas.jobs.runner import JobQueue, JobRunner, Text
from plancanvas.review.folder_text import split_documents
from plancanvas.review.formats import format_of
from plancanvas.review.model import Review
from plancanvas.review.snapshot import Departure, Snapshot
from plancanvas.review.ticks import quick_departure

log = logging.getLogger(__name__)

# One result is for the text on disk, and one for the text that is about to replace it.
_KEPT_RESULTS = 2
# The hashes of the approved text and of the one that is compared with it.
_Pair = tuple[str, str]


class Departures:
    """Keeps the departures of one plan's latest texts. `on_known` is called whenever a job has found one."""

    def __init__(self, queue: JobQueue, on_known: Callable[[], None]) -> None:
        self._queue = queue
        self._on_known = on_known
        self._known: dict[_Pair, Departure] = {}
        self._jobs: dict[_Pair, asyncio.Task[None]] = {}

    def attach(self, review: Review, snapshot: Snapshot) -> Snapshot:
        """Return the snapshot with its departure. If that is not known yet, start the job that finds it."""
        approval = review.approval
        if approval is None or not approval.is_last_verdict:
            return snapshot
        pair = (approval.snapshot.sha256, snapshot.sha256)
        if pair not in self._known and pair not in self._jobs:
            departure = quick_departure(approval.snapshot.content, snapshot.content, approval.task_lines)
            if departure is None:
                self._jobs[pair] = asyncio.create_task(self._compare(review.file, approval.snapshot, snapshot))
            else:
                self._keep(pair, departure)
        if pair in self._known:
            # Keeping it again makes it the most recently used.
            self._keep(pair, self._known[pair])
        return snapshot._replace(departure=self._known.get(pair))

    def job_for(self, review: Review, snapshot: Snapshot) -> asyncio.Task[None] | None:
        """Return the job that is finding the snapshot's departure, or None if there is nothing to wait for."""
        self.attach(review, snapshot)
        return self._jobs.get((review.approval.snapshot.sha256, snapshot.sha256)) if review.approval else None

    async def _compare(self, file: str, approved: Snapshot, current: Snapshot) -> None:
        pair = (approved.sha256, current.sha256)
        self._keep(pair, await _departure(self._queue, file, approved, current))
        del self._jobs[pair]
        self._on_known()

    def _keep(self, pair: _Pair, departure: Departure) -> None:
        self._known.pop(pair, None)
        self._known[pair] = departure
        self._known = dict(list(self._known.items())[-_KEPT_RESULTS:])


class DepartureQueue:
    """Compares the plans of reviews that are not in use, one at a time however many the inbox lists."""

    def __init__(self, runner: JobRunner, tasks: Tasks, on_known: Callable[[], None]) -> None:
        self._queue = JobQueue(runner)
        self._tasks = tasks
        self._on_known = on_known

    def add(self, review: Review, on_disk: Snapshot, take: Callable[[Snapshot], None]) -> None:
        """Queue a comparison. `take` is later given the snapshot with its departure."""
        self._tasks.spawn(self._compare(review, on_disk, take))

    async def _compare(self, review: Review, on_disk: Snapshot, take: Callable[[Snapshot], None]) -> None:
        assert review.approval
        departure = await _departure(self._queue, review.file, review.approval.snapshot, on_disk)
        take(on_disk._replace(departure=departure))
        self._on_known()


async def _departure(queue: JobQueue, file: str, approved: Snapshot, current: Snapshot) -> Departure:
    try:
        return await queue.work(marking.departure, _text(approved, file), _text(current, file))
    except Exception as error:
        if not isinstance(error, Failure):
            log.exception("a plan could not be compared with its approved text")
        # A text that cannot be compared is not known to be the approved one. A single file's path is "".
        return Departure(tuple(split_documents(current.content)) or ("",))


def _text(snapshot: Snapshot, file: str) -> Text:
    return Text(snapshot.sha256, format_of(file) or "markdown", lambda: snapshot, is_kept=False)
