"""What the daemon holds in memory for one review: who is present, and the plan."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from plancanvas.daemon.placements import Pin, Placement, Placements
from plancanvas.daemon.plan import Plan, file_stamp
from plancanvas.errors import Failure, Json
from plancanvas.processes import Process
from plancanvas.review.messages import Message
from plancanvas.review.presence import Signal, presence
from plancanvas.store.conversation import Conversation
from plancanvas.store.database import Database
from plancanvas.store.reading import approval_status
from plancanvas.store.reviews import Review, Reviews, Summary

MAX_WATCHED_ASSETS = 200


@dataclass
class Waiter:
    """A parked `await`."""

    agent: Process | None
    wake: asyncio.Event = field(default_factory=asyncio.Event)
    # Set where it must return with this rather than take feedback.
    dismissal: Json | None = None


class Room:
    def __init__(self, database: Database, review: Review, on_change: Callable[[], None]) -> None:
        self.key = review.key
        self.database = database
        self.reviews = Reviews(database)
        self.conversation = Conversation(database, review.key)
        self.plan = Plan(self.reviews, review, self.changed)
        self.waiter: Waiter | None = None
        # Each tab's way to be told of a change.
        self.tabs: set[Callable[[], None]] = set()
        self.agent = Process(review.agent_pid, review.agent_started or 0) if review.agent_pid else None
        self.agent_gone = False
        self.assets_version = 0
        self.forgotten = False
        self.used_at = time.monotonic()
        self._assets: dict[str, tuple[int, ...]] = {}
        self._placements = Placements(self.plan)
        self._signal: Signal | None = None
        self._on_change = on_change

    @property
    def review(self) -> Review:
        return self.summary.review

    @property
    def summary(self) -> Summary:
        summaries = [] if self.forgotten else self.reviews.summaries(self.key)
        if not summaries:
            raise Failure("not-opened", "This review has been deleted.", "Run `{cli} open {file}` to start one.")
        return summaries[0]

    def update(self, **columns: object) -> None:
        self.reviews.update(self.key, **columns)

    def changed(self) -> None:
        for tell in self.tabs:
            tell()
        self._on_change()

    def presence(self, summary: Summary | None = None) -> str:
        summary = summary or self.summary
        return presence(
            ended=bool(summary.review.ended_by),
            signal=self._signal,
            listening=self.waiter is not None,
            pending=summary.pending,
            now=time.monotonic(),
        )

    def signal(self, state: str | None) -> None:
        self._signal = Signal(state, time.monotonic()) if state else None
        self.changed()

    def adopt(self, agent: Process | None) -> None:
        """Notes which agent works on this review. None where that cannot be told."""
        self.update(agent_pid=agent and agent.pid, agent_started=agent and agent.started)
        self.agent, self.agent_gone = agent, False

    def wake_waiter(self) -> None:
        if self.waiter:
            self.waiter.wake.set()

    def dismiss_waiter(self, result: Json) -> None:
        if self.waiter:
            self.waiter.dismissal = result
            self.waiter.wake.set()
            self.waiter = None
            self.changed()

    def check_agent(self) -> None:
        if self.waiter and self.waiter.agent and not self.waiter.agent.is_alive():
            self.dismiss_waiter({"status": "waiting", "note": "The agent that ran this command has exited."})
        is_asked_already = self.waiter and self.waiter.agent == self.agent
        if self.agent and not self.agent_gone and not is_asked_already and not self.agent.is_alive():
            self.agent_gone = True
            self.signal(None)

    def check_timers(self) -> None:
        if self._signal and not self._signal.holds(time.monotonic()):
            self.signal(None)

    def note_asset(self, path: str) -> None:
        if len(self._assets) < MAX_WATCHED_ASSETS:
            self._assets.setdefault(path, file_stamp(path))

    def check_assets(self) -> None:
        stamps = {path: file_stamp(path) for path in self._assets}
        if stamps != self._assets:
            self._assets = stamps
            self.assets_version += 1
            self.changed()

    def approval(self) -> Json:
        return approval_status(self.database, self.key, self.plan.content)

    async def place(self, pins: list[Pin], revision: int) -> dict[Pin, Placement]:
        return await self._placements.place(pins, revision)

    async def place_threads(self, roots: list[Message], revision: int) -> dict[int, Placement]:
        """By message number. A comment on something that is not in the source has no entry."""
        pins = {root.number: Pin(root.revision, span) for root in roots if (span := root.span)}
        placed = await self.place(list(pins.values()), revision)
        return {number: placed[pin] for number, pin in pins.items()}
