"""One plan's file and its revisions. Slow work runs in a thread, one piece at a time for each plan."""

import asyncio
import os
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from plancanvas.errors import Failure
from plancanvas.planfile import format_of, plan_text, read_plan
from plancanvas.review.source import Source
from plancanvas.store.reviews import Review, Reviews

if TYPE_CHECKING:
    from plancanvas.render.document import Document
    from plancanvas.review.carry import Comparison

T = TypeVar("T")

# How long a file that looks half saved is given to become whole.
SETTLE_SECONDS = 0.5
_SETTLE_POLL_SECONDS = 0.01
_KEPT_RESULTS = 16


class Plan:
    def __init__(self, reviews: Reviews, review: Review, on_change: Callable[[], None]) -> None:
        self._reviews = reviews
        self._key = review.key
        self._on_change = on_change
        self.file = review.file
        self.format = format_of(review.file)
        self.revision = review.revision
        self._content = reviews.content(review.key, review.revision) if review.revision else None
        # Why the file on disk cannot be shown, if it cannot.
        self.problem: Failure | None = None
        self._read_as: object = None
        self._turn = asyncio.Lock()
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._last_document: Document | None = None

    @property
    def content(self) -> bytes | None:
        """What the file held when last read."""
        return None if self.problem else self._content

    @property
    def is_stale(self) -> bool:
        return file_stamp(self.file) != self._read_as

    async def refresh(self) -> None:
        """Rereads the file, waiting out the moment in a save when it is missing, empty or cut short."""
        give_up = time.monotonic() + SETTLE_SECONDS
        while self._looks_half_saved(found := self._read()) and time.monotonic() < give_up:
            await asyncio.sleep(_SETTLE_POLL_SECONDS)
        self._accept(found)

    def refresh_now(self) -> None:
        self._accept(self._read())

    def source(self, revision: int) -> Source:
        key = ("source", revision)
        if key not in self._results:
            is_held = revision == self.revision and self._content is not None
            content = self._content if is_held else self._reviews.content(self._key, revision)
            self._results[key] = Source(plan_text(content or b""), self.format)
        source: Source = self._keep(key)
        return source

    async def document(self, revision: int) -> "Document":
        source = self.source(revision)

        def render() -> "Document":
            from plancanvas.render.plan import render_plan

            self._last_document = render_plan(source, self._last_document)
            return self._last_document

        return await self.remembered(("document", revision), render)

    async def comparison(self, old: int, new: int) -> "Comparison":
        from plancanvas.review.carry import Comparison

        before, after = self.source(old), self.source(new)
        return await self.remembered(("comparison", old, new), lambda: Comparison(before, after))

    def in_thread(self, work: Callable[[], T]) -> Awaitable[T]:
        return self.remembered(None, work)

    async def remembered(self, key: Hashable, work: Callable[[], T]) -> T:
        async def compute() -> T:
            async with self._turn:
                if key is None:
                    return await asyncio.to_thread(work)
                if key not in self._results:
                    self._results[key] = await asyncio.to_thread(work)
                result: T = self._keep(key)
                return result

        if key in self._results:
            known: T = self._keep(key)
            return known
        # A caller that gives up cannot stop the thread, so it must not free the turn either.
        return await asyncio.shield(compute())

    def _keep(self, key: Hashable) -> Any:
        self._results.move_to_end(key)
        while len(self._results) > _KEPT_RESULTS:
            self._results.popitem(last=False)
        return self._results[key]

    def _read(self) -> bytes | Failure:
        self._read_as = file_stamp(self.file)
        try:
            return read_plan(self.file)
        except Failure as failure:
            return failure

    def _looks_half_saved(self, found: bytes | Failure) -> bool:
        if isinstance(found, Failure):
            return self.problem is None and found.code in ("file-missing", "not-utf8")
        return self._content is not None and len(found) < len(self._content) and self._content.startswith(found)

    def _accept(self, found: bytes | Failure) -> None:
        before = (self.revision, str(self.problem))
        self.problem = found if isinstance(found, Failure) else None
        if isinstance(found, bytes) and found != self._content:
            try:
                self._reviews.add_revision(self._key, self.revision + 1, found)
                self.revision, self._content = self.revision + 1, found
            except Failure as failure:
                self.problem, self._read_as = failure, None
        if before != (self.revision, str(self.problem)):
            self._on_change()


def file_stamp(path: str) -> tuple[int, ...]:
    try:
        info = os.stat(path)
    except OSError:
        return ()
    return info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns
