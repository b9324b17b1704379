"""Gives access to a plan's revisions by number, and runs jobs on them."""

from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from plancanvas.errors import Failure
from plancanvas.jobs.runner import JobQueue, Text
from plancanvas.plan.file import plan_text
from plancanvas.review.folder_text import document_hashes
from plancanvas.review.formats import format_of
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.source import Source
from plancanvas.store.database import Database
from plancanvas.store.revisions import Revision, list_revisions, load_snapshot, newest_number, newest_with, sha256_of

T = TypeVar("T")

_KEPT_RESULTS = 16
_ON_TRIAL = -2


class Revisions:
    def __init__(
        self, database: Database, key: str, file: str, jobs: JobQueue, on_disk: Callable[[], Snapshot | None]
    ) -> None:
        self._database = database
        self._key = key
        self._format = format_of(file) or "markdown"
        self._jobs = jobs
        self._on_disk = on_disk
        self._on_trial: Snapshot | None = None
        # Cached results, by the job and the hashes of its texts. The least recently used comes first.
        self._results: OrderedDict[Hashable, Any] = OrderedDict()

    def listed(self, numbers: Collection[int] | None = None) -> list[Revision]:
        return list_revisions(self._database, self._key, numbers)

    @contextmanager
    def trying(self, snapshot: Snapshot) -> Iterator[int]:
        """Give a text that is not stored a temporary revision number, so that it can be compared."""
        self._on_trial = snapshot
        try:
            yield _ON_TRIAL
        finally:
            self._on_trial = None

    def sha256(self, revision: int) -> str:
        if revision == _ON_TRIAL and self._on_trial:
            return self._on_trial.sha256
        sha256 = sha256_of(self._database, self._key, revision)
        if sha256:
            return sha256
        raise Failure("bad-request", f"This plan has no revision {revision}.", "Reload the page.")

    def find(self, sha256: str, likely: int | None = None) -> int | None:
        """Return a revision with this hash: `likely` if it has it, or else the newest one that does."""
        if likely and sha256_of(self._database, self._key, likely) == sha256:
            return likely
        return newest_with(self._database, self._key, sha256)

    def source(self, revision: int) -> Source:
        key = ("source", self.sha256(revision))
        if key not in self._results:
            self._results[key] = Source.of_plan(plan_text(self.snapshot(revision).content), self._format)
        source: Source = self._keep(key)
        return source

    def snapshot(self, revision: int) -> Snapshot:
        sha256 = self.sha256(revision)
        at_hand = (each for each in (self._on_trial, self._on_disk()) if each and each.sha256 == sha256)
        return next(at_hand, None) or load_snapshot(self._database, self._key, revision)

    def files(self, revision: int) -> dict[str, str]:
        """Return the hash of each of a folder's documents, by its path."""
        return document_hashes(self.snapshot(revision).content)

    async def work(self, job: Callable[..., T], *texts: int | Snapshot) -> T:
        """Run the job in a worker, with a `ParsedPlan` of each revision or snapshot as its arguments."""
        return await self._jobs.work(job, *map(self._text, texts))

    async def derived(self, job: Callable[..., T], *revisions: int) -> T:
        """Run the job as `work` does, and cache its result."""
        key = (job, *map(self.sha256, revisions))
        if key not in self._results:
            self._results[key] = await self.work(job, *revisions)
        result: T = self._keep(key)
        return result

    def _text(self, text: int | Snapshot) -> Text:
        # A negative number stands for a text that was never saved, and may mean another by the time that the job runs.
        if isinstance(text, Snapshot) or text < 0:
            snapshot = text if isinstance(text, Snapshot) else self.snapshot(text)
            return Text(snapshot.sha256, self._format, lambda: snapshot, is_kept=text != snapshot)
        is_newest = text == newest_number(self._database, self._key)
        return Text(self.sha256(text), self._format, lambda: self.snapshot(text), is_newest)

    def _keep(self, key: Hashable) -> Any:
        self._results.move_to_end(key)
        while len(self._results) > _KEPT_RESULTS:
            self._results.popitem(last=False)
        return self._results[key]
