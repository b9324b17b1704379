"""Finds where comments stand in a given revision.

The result depends only on the stored revisions. Everything that this module keeps is a cache.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from plancanvas.daemon.live.revisions import Revisions
from plancanvas.jobs import placing
from plancanvas.jobs.placing import Placement
from plancanvas.review.messages import Comment, Message, Question
from plancanvas.review.source import Span

# Text that is missing from this many revisions in a row is looked for only in the one that is asked about.
MAX_MISSES = 8


class Pin(NamedTuple):
    """A comment's range in the revision that it was written on."""

    revision: int
    span: Span


def pin_of(message: Message) -> Pin | None:
    content = message.content
    return Pin(message.revision, content.span) if isinstance(content, Comment | Question) and content.span else None


class _Trail(NamedTuple):
    """The last place that a comment was followed to, and the last revision that was tried."""

    pin: Pin
    tried: int

    @property
    def is_cold(self) -> bool:
        """Whether the text has been missing for too long to be followed further."""
        return self.tried - self.pin.revision >= MAX_MISSES


class Placements:
    def __init__(self, revisions: Revisions) -> None:
        self._revisions = revisions
        self._trails: dict[Pin, _Trail] = {}
        self._known: dict[Pin, Placement] = {}
        self._known_for = 0

    async def place(self, pins: Iterable[Pin], revision: int) -> dict[Pin, Placement]:
        """Return each pin's placement in the revision.

        A pin is first carried there directly, which survives text that was deleted and put back. If that finds nothing,
        it is carried through every revision in between, which survives a rewrite in several steps.
        """
        if self._known_for != revision:
            self._known, self._known_for = {}, revision
        known = self._known
        wanted = set(pins)
        for group in _by_revision(wanted - known.keys()):
            known |= await self._place_from(group[0].revision, group, revision)
        return {pin: known[pin] for pin in wanted}

    async def _place_from(self, origin: int, pins: list[Pin], revision: int) -> dict[Pin, Placement]:
        if origin == revision:
            source = self._revisions.source(origin)
            return {pin: placing.unmoved(source, pin.span) for pin in pins}
        spans = await self._carry(pins, revision)
        if origin < revision - 1:
            spans |= await self._step_by_step([pin for pin in pins if spans[pin] is None], revision)
        job = partial(placing.judged, moves=[(pin.span, spans[pin]) for pin in pins])
        return dict(zip(pins, await self._revisions.work(job, origin, revision), strict=True))

    async def _carry(self, pins: Iterable[Pin], revision: int) -> dict[Pin, Span | None]:
        spans: dict[Pin, Span | None] = {}
        for group in _by_revision(pins):
            spans |= await self._carry_from(group[0].revision, group, revision)
        return spans

    async def _carry_from(self, origin: int, pins: list[Pin], revision: int) -> dict[Pin, Span | None]:
        if origin == revision:
            return {pin: pin.span for pin in pins}
        job = partial(placing.carried, spans=[pin.span for pin in pins])
        return dict(zip(pins, await self._revisions.work(job, origin, revision), strict=True))

    async def _step_by_step(self, pins: list[Pin], revision: int) -> dict[Pin, Span | None]:
        """Carry the pins through each revision. None is skipped, so the result does not depend on what was cached."""
        trails = {}
        for pin in pins:
            trail = self._trails.get(pin)
            trails[pin] = trail if trail and trail.tried < revision else _Trail(pin, pin.revision)
        start = min((trail.tried for trail in trails.values() if not trail.is_cold), default=revision)
        for step in range(start + 1, revision):
            behind = {pin: trail for pin, trail in trails.items() if trail.tried < step and not trail.is_cold}
            spans = await self._carry({trail.pin for trail in behind.values()}, step)
            for pin, trail in behind.items():
                span = spans[trail.pin]
                trails[pin] = _Trail(Pin(step, span) if span else trail.pin, step)
        self._trails |= trails
        spans = await self._carry({trail.pin for trail in trails.values()}, revision)
        return {pin: spans[trail.pin] for pin, trail in trails.items()}


def _by_revision(pins: Iterable[Pin]) -> list[list[Pin]]:
    groups: defaultdict[int, list[Pin]] = defaultdict(list)
    for pin in sorted(pins):
        groups[pin.revision].append(pin)
    return list(groups.values())
