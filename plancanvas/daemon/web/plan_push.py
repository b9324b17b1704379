"""Sends a page the plan: only what it lacks, and of a large one first a glimpse."""

import os
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Literal, cast

from plancanvas.daemon.live.live_review import LiveReview
from plancanvas.daemon.web import wire
from plancanvas.jobs import showing
from plancanvas.jobs.runner import MAX_SHARED_BYTES
from plancanvas.plan.file import plan_text
from plancanvas.review import events
from plancanvas.review.folder_text import NAME_SIGN
from plancanvas.review.formats import format_of
from plancanvas.review.source import Part, Source

# A push, or its JSON.
Send = Callable[[wire.Push | bytes], Awaitable[None]]

# More than a screen holds.
_GLIMPSE_CHARS = 6_000
_FORMATS: dict[str, Literal["html", "text"]] = {"html": "html", "text": "text"}


class PlanSender:
    def __init__(self, live: LiveReview, send: Send) -> None:
        self._live = live
        self._send = send
        # What the page has: a revision, and whether as raw lines.
        self.shown: tuple[int, bool] | None = None
        self._listing = ""
        self._has_glimpsed = False

    async def glimpse(self, revision: int) -> None:
        if self.shown or self._has_glimpsed:
            return
        self._has_glimpsed, content = True, self._live.revisions.snapshot(revision).content
        if len(content) > MAX_SHARED_BYTES and (start := _start_of(content, self._live.review.file)):
            blocks = await self._live.side_runner.work(partial(showing.glimpse, start))
            await self._send(wire.GlimpsePush(type="glimpse", path=start.parts[0].path, blocks=blocks))

    async def show(self, revision: int, as_source: bool) -> None:
        live, job = self._live, partial(showing.showing, as_source=as_source, shown=self._listing)
        made = await live.revisions.work(job, revision, *(self.shown[:1] if self.shown else ()))
        push = wire.PlanPush(
            type="plan",
            revision=revision,
            sha256=live.revisions.sha256(revision),
            source=as_source,
            documents=[_document(*each) for each in made.documents],
            kept=made.kept,
            **cast(wire.PlanContent, made.content),
            title=made.title or os.path.basename(live.review.file),
        )
        self.shown, self._listing = (revision, as_source), made.listing
        for piece in made.pieces:
            await self._send(piece)
        await self._send(push)
        if revision == live.review.revision:
            live.note(events.Titled(made.title))


def _start_of(content: bytes, file: str) -> Source | None:
    """The first lines of the first document, where that is Markdown."""
    text = plan_text(content[: 4 * _GLIMPSE_CHARS].decode(errors="ignore").encode())[:_GLIMPSE_CHARS]
    whole_lines = text[: text.rfind("\n") + 1]
    following = whole_lines.find(NAME_SIGN, 1)
    start = Source.of_plan(whole_lines[:following] if following > 0 else whole_lines, format_of(file) or "markdown")
    return start if start.text.strip() and start.parts[0].format not in _FORMATS else None


def _document(part: Part, is_unformatted: bool) -> wire.PlanDocument:
    format: Literal["markdown", "html", "text"] = _FORMATS.get(part.format, "markdown")
    return wire.PlanDocument(
        path=part.path, format=format, offset=part.offset, last=part.last, isUnformatted=is_unformatted
    )
