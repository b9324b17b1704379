"""The plan as it is on disk."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from plancanvas.errors import Failure
from plancanvas.plan.file import plan_stamp, read_plan
from plancanvas.review.folder_text import split_documents, unshown_documents
from plancanvas.review.similarity import is_another_plan
from plancanvas.review.snapshot import Snapshot

# How long a file that looks half saved is given to become whole.
SETTLE_SECONDS = 0.5
_SETTLE_POLL_SECONDS = 0.01
# These follow from the file itself. Any other failure may pass without a save, and so is tried again.
_LASTING = ("file-missing", "not-a-file", "not-utf8", "too-large", "no-documents", "bad-name")


class PlanFile:
    def __init__(
        self,
        path: str,
        stored: Snapshot | None,
        store: Callable[[Snapshot], None],
        on_change: Callable[[], None],
        follow: Callable[[], Awaitable[None]],
        comparing: Callable[[Snapshot], asyncio.Task[None] | None],
    ) -> None:
        """`follow` changes `path` if the plan has moved.

        `comparing` returns the job that compares a text with the approved one, or None once there is no need to wait.
        """
        self.path = path
        # Why the file cannot be shown, if it cannot.
        self.problem: Failure | None = None
        self._last_good = stored
        self._is_readable = True
        self._read_as: tuple[int, ...] | None = None
        self._store = store
        self._on_change = on_change
        self._follow = follow
        self._comparing = comparing

    @property
    def snapshot(self) -> Snapshot | None:
        """What the file held when last read."""
        return self._last_good if self._is_readable else None

    @property
    def unshown_files(self) -> list[str]:
        """The paths of a folder's files that are not UTF-8."""
        return unshown_documents(self._last_good.content) if self._last_good else []

    @property
    def is_stale(self) -> bool:
        may_pass = self.problem is not None and self.problem.code not in _LASTING
        return may_pass or plan_stamp(self.path) != self._read_as

    async def refresh(self) -> None:
        """Rereads the file, waiting out the moment in a save when it is missing, empty or cut short.

        When this returns, it is known whether the approval holds for what was read.
        """
        give_up = time.monotonic() + SETTLE_SECONDS
        found, read_as = self._read(), self._read_as
        while self._is_too_early_for(found) and time.monotonic() < give_up:
            await asyncio.sleep(_SETTLE_POLL_SECONDS)
            if plan_stamp(self.path) != read_as:
                found, read_as = self._read(), self._read_as
        if self._may_have_moved(found):
            await self._follow()
            found = self._read()
        self._accept(found)
        await self.until_compared()

    async def until_compared(self) -> None:
        while self.snapshot and (job := self._comparing(self.snapshot)):
            # Unlike a plain `await`, this leaves the job running for others if the caller is cancelled.
            await asyncio.wait([job])

    def is_as_read(self) -> bool:
        """Whether the file still holds what was last accepted. One that does not may be in the middle of a save."""
        try:
            content = read_plan(self.path)
        except Failure:
            return self.snapshot is None
        return self.snapshot is not None and self.snapshot.content == content

    def refresh_now(self) -> None:
        self._accept(self._read())

    def _read(self) -> Snapshot | Failure:
        self._read_as = plan_stamp(self.path)
        try:
            content = read_plan(self.path)
        except Failure as failure:
            return failure
        return self._last_good if self._last_good and self._last_good.content == content else Snapshot.of(content)

    def _may_have_moved(self, found: Snapshot | Failure) -> bool:
        if isinstance(found, Failure):
            return found.code == "file-missing"
        return self._last_good is not None and is_another_plan(self._last_good.content, found.content)

    def _is_too_early_for(self, found: Snapshot | Failure) -> bool:
        # A text that is accepted before it has been compared would make the page say for a moment that it departs.
        return self._looks_half_saved(found) or (isinstance(found, Snapshot) and self._comparing(found) is not None)

    def _looks_half_saved(self, found: Snapshot | Failure) -> bool:
        if isinstance(found, Failure):
            return self.problem is None and found.code in ("file-missing", "not-utf8", "no-documents")
        known = self._last_good.content if self._last_good else b""
        before, now = split_documents(known), split_documents(found.content)
        # An editor's temporary file is there for a moment, and the one that it replaces is not.
        if before and before.keys() != now.keys():
            return True
        # A document that is cut off inside a character is not UTF-8.
        if before and unshown_documents(known) != unshown_documents(found.content):
            return True
        texts = zip(before.values(), now.values(), strict=True) if before else [(known, found.content)]
        return any(len(new) < len(old) and old.startswith(new) for old, new in texts)

    def _accept(self, found: Snapshot | Failure) -> None:
        before = (self.snapshot, str(self.problem))
        self._is_readable = isinstance(found, Snapshot)
        self.problem = found if isinstance(found, Failure) else None
        if isinstance(found, Snapshot):
            self._last_good = found
            try:
                self._store(found)
            except Failure as failure:
                self.problem = failure
        if before != (self.snapshot, str(self.problem)):
            self._on_change()
