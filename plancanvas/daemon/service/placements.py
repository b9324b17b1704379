"""Where comments stand in a given revision."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from plancanvas.compare.changes import same_words
from plancanvas.daemon.service.revisions import Revisions
from plancanvas.review.messages import Comment, Message
from plancanvas.review.source import Span

# A long run of revisions is sampled, so that the cost of following a comment stays bounded.
MAX_STEPS = 12


class Pin(NamedTuple):
    revision: int
    span: Span


def pin_of(message: Message) -> Pin | None:
    content = message.content
    return Pin(message.revision, content.span) if isinstance(content, Comment) and content.span else None


class Placement(NamedTuple):
    span: Span | None
    then: str
    now: str

    @property
    def state(self) -> Literal["same", "changed", "detached"]:
        if self.span is None:
            return "detached"
        return "same" if self.then == self.now or same_words(self.then, self.now) else "changed"


class _Trail(NamedTuple):
    """The last place that a comment was followed to, and the last revision that was tried."""

    pin: Pin
    tried: int


class Placements:
    def __init__(self, revisions: Revisions) -> None:
        self._revisions = revisions
        self._trails: dict[Pin, _Trail] = {}
        self._known: dict[Pin, Placement] = {}
        self._known_for = 0

    async def place(self, pins: Iterable[Pin], revision: int) -> dict[Pin, Placement]:
        """Straight from where each was written if that finds it, else by way of the revisions between.

        The first survives a passing deletion, and the second a rewrite in several steps.
        """
        if self._known_for != revision:
            self._known, self._known_for = {}, revision
        known = self._known
        wanted = set(pins)
        missing = wanted - known.keys()
        spans = await self._carry(missing, revision)
        lost = [pin for pin, span in spans.items() if span is None and pin.revision < revision - 1]
        spans |= await self._step_by_step(lost, revision)
        for pin, span in sorted(spans.items(), key=lambda entry: entry[0]):
            now = self._revisions.source(revision).quote(span) if span else ""
            known[pin] = Placement(span, self._revisions.source(pin.revision).quote(pin.span), now)
        return {pin: known[pin] for pin in wanted}

    async def _carry(self, pins: Iterable[Pin], revision: int) -> dict[Pin, Span | None]:
        by_origin: defaultdict[int, list[Pin]] = defaultdict(list)
        for pin in pins:
            by_origin[pin.revision].append(pin)
        spans: dict[Pin, Span | None] = {pin: pin.span for pin in by_origin.pop(revision, [])}
        for origin, group in by_origin.items():
            spans |= await self._carry_from(origin, group, revision)
        return spans

    async def _carry_from(self, origin: int, pins: list[Pin], revision: int) -> dict[Pin, Span | None]:
        comparison = await self._revisions.comparison(origin, revision)
        return await self._revisions.in_thread(lambda: {pin: comparison.carry(pin.span) for pin in pins})

    async def _step_by_step(self, pins: list[Pin], revision: int) -> dict[Pin, Span | None]:
        trails = {}
        for pin in pins:
            trail = self._trails.get(pin)
            trails[pin] = trail if trail and trail.tried <= revision else _Trail(pin, pin.revision)
        start = min((trail.tried for trail in trails.values()), default=revision)
        stride = (revision - start) // MAX_STEPS + 1
        for step in reversed(range(revision, start, -stride)):
            behind = {pin: trail for pin, trail in trails.items() if trail.tried < step}
            spans = await self._carry({trail.pin for trail in behind.values()}, step)
            for pin, trail in behind.items():
                span = spans[trail.pin]
                trails[pin] = _Trail(Pin(step, span) if span else trail.pin, step)
        self._trails |= trails
        return {pin: trail.pin.span if trail.pin.revision == revision else None for pin, trail in trails.items()}
