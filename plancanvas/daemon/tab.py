"""Keeps one open page up to date. Each push holds only what that page does not have yet."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable

from plancanvas.daemon import page_data
from plancanvas.daemon.answers import thread_of
from plancanvas.daemon.placements import Pin
from plancanvas.daemon.room import Room
from plancanvas.daemon.service import Service
from plancanvas.errors import Failure, Json
from plancanvas.render.plan import source_blocks
from plancanvas.review.fields import Fields
from plancanvas.review.messages import Message
from plancanvas.review.source import Span
from plancanvas.review.words import common_ends

log = logging.getLogger(__name__)


class Tab:
    def __init__(self, service: Service, room: Room, send: Callable[[Json], Awaitable[None]]) -> None:
        self._service = service
        self._room = room
        self._send = send
        # What the page asked to see. None follows the newest revision, or the last one read.
        self._as_source = False
        self._revision: int | None = None
        self._base: int | None = None
        self._drafts: dict[str, Pin] = {}
        # What the page has.
        self._state: Json = {}
        self._clock = 0
        self._roots: dict[int, Message] = {}
        self._shown: tuple[int, bool] | None = None
        self._marked: object = None
        self._block_ids: set[str] = set()
        self._lines: list[str] = []
        # Two loops, so that a slow render does not hold up the conversation.
        self._talk_due, self._plan_due = asyncio.Event(), asyncio.Event()
        self._loops = [
            service.spawn(self._keep_pushing(self._talk_due, self._push_conversation)),
            service.spawn(self._keep_pushing(self._plan_due, self._push_plan)),
        ]
        room.tabs.add(self._changed)
        room.check_agent()
        if room.plan.is_stale:
            service.spawn(room.plan.refresh())
        self._changed()

    def close(self) -> None:
        self._room.tabs.discard(self._changed)
        for loop in self._loops:
            loop.cancel()

    def receive(self, request: Fields) -> None:
        room = self._room
        match request.text("type"):
            case "view":
                self._as_source = request.flag("source")
                self._revision, self._base = request.optional("revision", int), request.optional("base", int)
                drafts = ((entry, entry.each("span", int)) for entry in request.entries("drafts", "Draft"))
                self._drafts = {
                    entry.text("uid"): Pin(entry.required("revision", int), Span(*span))
                    for entry, span in drafts
                    if len(span) == len(Span._fields)
                }
                return self._changed()
            case "read":
                room.update(seen_revision=min(request.required("revision", int), room.plan.revision) or None)
            case "resolve" if room.review.ended_by != "user":
                room.conversation.set_resolved(thread_of(room, request.name("thread")) or 0, request.flag("resolved"))
        return room.changed()

    def _changed(self) -> None:
        self._talk_due.set()

    async def _keep_pushing(self, due: asyncio.Event, push: Callable[[], Awaitable[None]]) -> None:
        while await due.wait():
            due.clear()
            try:
                await push()
            except Failure as failure:
                await self._send({"type": "gone"} if self._room.forgotten else {"type": "error", **failure.to_json()})
            except Exception:
                log.exception("a push to a tab failed")
                await self._send({"type": "error", "error": "The page could not be updated. See daemon.log."})

    async def _push_conversation(self) -> None:
        room = self._room
        state = page_data.state(self._service, room)
        is_fresh = state["generation"] != self._state.get("generation")
        if is_fresh:
            self._clock, self._roots = 0, {}
        messages, self._clock = room.conversation.current(self._clock), room.conversation.clock
        self._roots |= {message.number: message for message in messages if message.starts_thread}
        if state == self._state and not messages:
            self._plan_due.set()
            return
        revisions = room.reviews.revisions(room.key, after=self._state.get("revision", 0))
        self._state = state
        if any(message.from_agent for message in messages):
            shown = await asyncio.to_thread(lambda: list(map(page_data.message, messages)))
        else:
            shown = list(map(page_data.message, messages))
        await self._send(
            {"type": "state", "state": state, "fresh": is_fresh, "messages": shown, "revisions": revisions}
        )
        # Only now: a page that is connected but knows no revision would send its comments without their lines.
        self._plan_due.set()

    async def _push_plan(self) -> None:
        room, plan = self._room, self._room.plan
        revision = min(self._revision or plan.revision, plan.revision)
        if not revision:
            return
        if self._shown != (revision, self._as_source):
            await self._push_blocks(revision, self._as_source)
        review = room.review
        if review.seen_revision is None:
            room.update(seen_revision=revision)
        base = min(self._base or min(review.seen_revision or revision, revision), plan.revision)
        wanted = (self._shown, base, dict(self._drafts), set(self._roots))
        if wanted != self._marked:
            marks = await page_data.marks(room, revision, base, self._as_source, self._roots.values(), self._drafts)
            self._marked = wanted
            await self._send(marks)

    async def _push_blocks(self, revision: int, as_source: bool) -> None:
        room = self._room
        document = await room.plan.document(revision)
        blocks, lines = document.blocks, document.source.lines
        if as_source:
            blocks = await room.plan.remembered(("lines", revision), lambda: source_blocks(document.source))
        head, tail = common_ends(self._lines, lines)
        message = {
            "type": "plan",
            "revision": revision,
            "source": as_source or bool(document.notice),
            "notice": document.notice,
            "blocks": [(block.content.id, block.first) for block in blocks],
            "html": {
                block.content.id: block.content.html for block in blocks if block.content.id not in self._block_ids
            },
            "text": {"head": head, "tail": tail, "lines": lines[head : len(lines) - tail]},
            "outline": [
                (*heading, name) for heading, name in zip(document.headings, document.heading_ids(), strict=True)
            ],
            "tasks": [task.state for task in document.tasks],
            "title": document.title or os.path.basename(room.plan.file),
        }
        self._shown, self._lines = (revision, as_source), lines
        self._block_ids = {block.content.id for block in blocks}
        await self._send(message)
        if revision == room.plan.revision:
            room.update(title=document.title)
