"""The one review service: the rooms, their life cycle, and what concerns all of them."""

import asyncio
import hashlib
import logging
import os
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from plancanvas.daemon.attachments import Attachments
from plancanvas.daemon.room import Room
from plancanvas.daemon.secrets import Secrets
from plancanvas.errors import Failure, Json
from plancanvas.planfile import read_plan
from plancanvas.processes import Process
from plancanvas.review.approval import same_but_for_ticks
from plancanvas.review.presence import presence
from plancanvas.settings import PLAN_MODE_FOLDER, Settings, path_key
from plancanvas.store.database import Database
from plancanvas.store.reviews import Reviews, Summary, timestamp
from plancanvas.system import real_path

if TYPE_CHECKING:
    from plancanvas.daemon.watcher import Watcher

log = logging.getLogger(__name__)

TICK_SECONDS = 1
# A room that nobody has used for this long is let go. All that matters of it is in the store.
ROOM_SECONDS = 600


class Service:
    def __init__(self, settings: Settings, database: Database, secrets: Secrets, origin: str) -> None:
        self.settings = settings
        self.database = database
        self.secrets = secrets
        self.origin = origin
        self.reviews = Reviews(database)
        self.attachments = Attachments(settings.path("files"))
        self.inboxes: set[Callable[[], None]] = set()
        # Said with each `open`.
        self.warning = ""
        self._rooms: dict[str, Room] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self.spawn(self._tick())

    @property
    def inbox_url(self) -> str:
        return f"{self.origin}/#token={self.secrets.inbox()}"

    @property
    def is_busy(self) -> bool:
        return bool(self.inboxes) or any(room.tabs or room.waiter for room in self._rooms.values())

    def canvas_path(self, key: str) -> str:
        return f"/canvas/{key}#token={self.secrets.reviewer(key)}"

    def room_of(self, file: str) -> Room | None:
        return self.room(path_key(file))

    def room(self, key: str) -> Room | None:
        if key not in self._rooms:
            review = self.reviews.get(key)
            if review is None:
                return None
            self._rooms[key] = Room(self.database, review, self._tell_inboxes)
            self.spawn(self._watch(self._rooms[key]))
        self._rooms[key].used_at = time.monotonic()
        return self._rooms[key]

    async def open(self, file: str, project: str, agent: Process | None, *, reopen: bool, anew: bool) -> Json:
        """With `anew`, a review that has been decided or ended gives way to a new one, which asks again."""
        key = path_key(file)
        review = self.reviews.get(key)
        if review and review.ended_by == "user" and not reopen:
            return {"status": "user-ended", "key": key}
        read_plan(file)
        if review is None:
            self.reviews.add(key, file, project)
        room = self.room(key)
        assert room
        await room.plan.refresh()
        if room.plan.problem:
            raise room.plan.problem
        is_over = anew and (room.review.ended_by or room.approval()["status"] == "approved")
        starts_anew = is_over or (not reopen and await self._is_another_plan(room))

        def begin() -> None:
            if starts_anew:
                room.update(generation=room.review.generation + 1, seen_revision=None)
                room.conversation.bring_along_unread()
            if room.review.ended_by:
                room.update(ended_by=None, reminded_at=None, updated_at=timestamp())
            room.adopt(agent)

        self.database.atomically(begin)
        room.changed()
        self.spawn(self._prepare(room))
        return {
            "status": "open",
            "url": self.origin + self.canvas_path(key),
            "key": key,
            "file": file,
            "revision": room.plan.revision,
            "sha256": hashlib.sha256(room.plan.content or b"").hexdigest(),
            "approval": room.approval()["status"],
            "launchUrl": None if room.tabs else f"{self.origin}/canvas/{key}#ticket={self.secrets.issue_ticket(key)}",
        } | ({"warning": self.warning} if self.warning else {})

    def forget(self, room: Room, force: bool) -> Json:
        if (pending := room.summary.pending) and not force:
            raise Failure(
                "undelivered",
                f"The person has sent {pending} item(s) that no agent has received.",
                "Take them with `{cli} await {file}`, or delete them too with `--force`.",
            )
        self.reviews.delete(room.key)
        self.attachments.delete_all(room.key)
        # Not the person's file, but the copy that `hook plan-mode` made.
        if room.plan.file.startswith(real_path(self.settings.path(PLAN_MODE_FOLDER)) + os.sep):
            with suppress(OSError):
                os.unlink(room.plan.file)
                os.rmdir(os.path.dirname(room.plan.file))
        room.forgotten = True
        room.dismiss_waiter({"status": "missing"})
        room.changed()
        self._close(room)
        return {"status": "forgotten", "key": room.key}

    def session(self, summary: Summary) -> Json:
        review, room = summary.review, self._rooms.get(summary.review.key)
        absent = presence(ended=bool(review.ended_by), signal=None, listening=False, pending=summary.pending, now=0)
        return {
            "key": review.key,
            "file": review.file,
            "status": "ended" if review.ended_by else "feedback" if summary.pending else "open",
            **({"endedBy": review.ended_by} if review.ended_by else {}),
            "pending": summary.pending,
            "presence": room.presence(summary) if room else absent,
            "updatedAt": review.updated_at,
        }

    def unattended(self) -> list[Json]:
        """The undecided reviews that are open in a tab with nobody listening, not yet reminded of in this round."""
        return [
            {"file": room.plan.file, "agent": room.agent}
            for room in self._rooms.values()
            if room.tabs and not room.waiter and not room.review.ended_by
            if room.review.reminded_at != room.conversation.latest_from_person
            if room.approval()["status"] != "approved"
        ]

    def release_waiters(self, will_return: bool) -> None:
        stopped = {"status": "waiting", "note": "The daemon was stopped on purpose."}
        for room in self._rooms.values():
            room.dismiss_waiter({"status": "restarting"} if will_return else stopped)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("background work failed", exc_info=error)

    async def _is_another_plan(self, room: Room) -> bool:
        review = room.review
        if review.ended_by != "agent" or review.ended_revision in (None, 0, review.revision):
            return False
        assert review.ended_revision
        task_lines = [task.line for task in (await room.plan.document(review.ended_revision)).tasks]
        ended_as = self.reviews.content(room.key, review.ended_revision)
        return not same_but_for_ticks(ended_as, room.plan.content or b"", task_lines)

    async def _prepare(self, room: Room) -> None:
        """Renders while the browser starts."""
        document = await room.plan.document(room.plan.revision)
        room.update(title=document.title)
        room.changed()

    @cached_property
    def _watcher(self) -> "Watcher":
        from plancanvas.daemon.watcher import Watcher

        return Watcher(self._saved)

    async def _watch(self, room: Room) -> None:
        self._watcher.watch(room.plan.file)
        if room.plan.is_stale:
            await room.plan.refresh()

    def _saved(self, file: str) -> None:
        if room := self._rooms.get(path_key(file)):
            self.spawn(room.plan.refresh())

    def _close(self, room: Room) -> None:
        del self._rooms[room.key]
        self._watcher.unwatch(room.plan.file)

    def _tell_inboxes(self) -> None:
        for tell in self.inboxes:
            tell()

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            for room in list(self._rooms.values()):
                self._check(room)

    def _check(self, room: Room) -> None:
        room.check_agent()
        room.check_timers()
        if room.tabs or room.waiter:
            room.used_at = time.monotonic()
        elif time.monotonic() - room.used_at > ROOM_SECONDS:
            self._close(room)
        if room.tabs:
            room.check_assets()
            # For what sends no events: lost ones, network mounts, a folder that was deleted and made again.
            if room.plan.is_stale and not self._watcher.is_being_saved(room.plan.file):
                self.spawn(room.plan.refresh())
