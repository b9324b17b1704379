"""A plan's revisions as text, rendered and compared. Slow work runs in a thread, one piece at a time for each plan."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from plancanvas.errors import Failure
from plancanvas.joined import NAME_SIGN, document_hashes
from plancanvas.planfile import plan_text
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.source import Source
from plancanvas.store.database import Database
from plancanvas.store.revisions import Revision, list_revisions, load_snapshot, newest_with, sha256_of
from plancanvas.textfile import format_of

if TYPE_CHECKING:
    from plancanvas.compare.carry import Comparison
    from plancanvas.compare.segments import Segmented
    from plancanvas.daemon.service.comments import Annotator
    from plancanvas.render.document import Document

T = TypeVar("T")

_KEPT_RESULTS = 24
_ON_TRIAL = -2


class Revisions:
    def __init__(self, database: Database, key: str, file: str) -> None:
        self._database = database
        self._key = key
        self._format = format_of(file) or "markdown"
        self._on_trial: Snapshot | None = None
        self._turn = asyncio.Lock()
        # By what was worked out, and the hashes that it was worked out from.
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._last_document: Document | None = None

    def listed(self, after: int = 0) -> list[Revision]:
        return list_revisions(self._database, self._key, after)

    @contextmanager
    def trying(self, snapshot: Snapshot) -> Iterator[int]:
        """Gives a text that is not stored a number for a while, so that it can be compared."""
        self._on_trial = snapshot
        try:
            yield _ON_TRIAL
        finally:
            self._on_trial = None

    def sha256(self, revision: int) -> str:
        if revision == _ON_TRIAL and self._on_trial:
            return self._on_trial.sha256
        if sha256 := sha256_of(self._database, self._key, revision):
            return sha256
        raise Failure("bad-request", f"This plan has no revision {revision}.", "Reload the page.")

    def find(self, sha256: str, likely: int | None = None) -> int | None:
        """A revision with this content: `likely` if that has it, and else the newest."""
        if likely and sha256_of(self._database, self._key, likely) == sha256:
            return likely
        return newest_with(self._database, self._key, sha256)

    def source(self, revision: int) -> Source:
        key = ("source", self.sha256(revision))
        if key not in self._results:
            on_trial = self._on_trial if revision == _ON_TRIAL else None
            text = plan_text((on_trial or self.snapshot(revision)).content)
            self._results[key] = Source(text, "folder" if text.startswith(NAME_SIGN) else self._format)
        source: Source = self._keep(key)
        return source

    def snapshot(self, revision: int) -> Snapshot:
        return load_snapshot(self._database, self._key, revision)

    def files(self, revision: int) -> dict[str, str]:
        """The hash of each of a folder's documents, by its path."""
        return document_hashes(self.snapshot(revision).content)

    async def annotator(self, revision: int) -> "Annotator":
        from plancanvas.daemon.service.comments import Annotator

        key = ("annotator", self.sha256(revision))
        if key not in self._results:
            self._results[key] = Annotator(await self.document(revision), self.snapshot(revision))
        annotator: Annotator = self._keep(key)
        return annotator

    async def document(self, revision: int) -> "Document":
        source = self.source(revision)
        is_newest = not self.listed(after=revision)

        def render() -> "Document":
            # The renderer is slow to import, and the daemon starts without it.
            from plancanvas.render.plan import render_plan

            document = render_plan(source, self._last_document)
            # The next save is an edit of the newest revision, whichever was compared last.
            if is_newest or not self._last_document:
                self._last_document = document
            return document

        return await self.derived("document", [revision], render)

    async def segmented(self, revision: int) -> "Segmented":
        from plancanvas.compare.segments import Segmented

        source = self.source(revision)
        document = await self.document(revision) if source.format != "html" else None
        return await self.derived("segments", [revision], lambda: Segmented(source.text, source.format, document))

    async def comparison(self, old: int, new: int) -> "Comparison":
        from plancanvas.compare.carry import Comparison

        after, before = await self.segmented(new), await self.segmented(old)
        return await self.derived("comparison", [old, new], lambda: Comparison(before, after))

    def in_thread(self, work: Callable[[], T]) -> Awaitable[T]:
        async def compute() -> T:
            async with self._turn:
                return await asyncio.to_thread(work)

        # A caller that gives up cannot stop the thread, so it must not free the turn either.
        return asyncio.shield(compute())

    async def derived(self, name: str, revisions: list[int], work: Callable[[], T]) -> T:
        """What `work` makes of those revisions, kept for a while."""
        key = (name, *map(self.sha256, revisions))

        async def compute() -> T:
            async with self._turn:
                if key not in self._results:
                    self._results[key] = await asyncio.to_thread(work)
                result: T = self._keep(key)
                return result

        if key in self._results:
            known: T = self._keep(key)
            return known
        return await asyncio.shield(compute())

    def _keep(self, key: Hashable) -> Any:
        self._results.move_to_end(key)
        while len(self._results) > _KEPT_RESULTS:
            self._results.popitem(last=False)
        return self._results[key]
