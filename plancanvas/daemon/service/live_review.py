"""A review that is in use: its ledger, its plan on disk, and who attends."""

import time
from collections.abc import Callable

from plancanvas.daemon.service.agent_side import AgentSide
from plancanvas.daemon.service.assets import Assets
from plancanvas.daemon.service.placements import Placements
from plancanvas.daemon.service.plan_file import PlanFile
from plancanvas.daemon.service.revisions import Revisions
from plancanvas.errors import Json
from plancanvas.review.change import Change
from plancanvas.review.conversation import Conversation
from plancanvas.review.events import Event, Saved
from plancanvas.review.model import Review
from plancanvas.review.standing import Standing, standing
from plancanvas.store.ledger import Ledger, MakeAnswer
from plancanvas.store.revisions import load_snapshot


class LiveReview:
    def __init__(self, ledger: Ledger, on_change: Callable[[], None]) -> None:
        review, database = ledger.review, ledger.database
        stored = load_snapshot(database, review.key, review.revision) if review.revision else None
        self.key = review.key
        self.ledger = ledger
        self.file = PlanFile(review.file, stored, lambda snapshot: self.record(Saved(snapshot)), self.changed)
        self.revisions = Revisions(database, review.key, review.file)
        self.placements = Placements(self.revisions)
        self.agent_side = AgentSide(self.changed)
        self.assets = Assets()
        # Each tab's way to be told of a change.
        self.tabs: set[Callable[[], None]] = set()
        self.used_at = time.monotonic()
        self._on_change = on_change

    @property
    def review(self) -> Review:
        self.ledger.require_stored()
        return self.ledger.review

    @property
    def conversation(self) -> Conversation:
        return self.ledger.conversation

    @property
    def standing(self) -> Standing:
        return self.standing_of(self.review)

    @property
    def is_attended(self) -> bool:
        return bool(self.tabs or self.agent_side.waiter)

    def standing_of(self, review: Review) -> Standing:
        return standing(review, self.file.snapshot, self.agent_side.attendance)

    def record(self, event: Event) -> Change:
        change = self.ledger.record(event, self.file.snapshot)
        if not change.is_empty:
            self._announce()
        return change

    def record_once(self, event: Event, request_id: str, make_answer: MakeAnswer) -> Json:
        answer = self.ledger.record_once(event, self.file.snapshot, request_id, make_answer)
        self._announce()
        return answer

    def changed(self) -> None:
        for tell in self.tabs:
            tell()
        self._on_change()

    def _announce(self) -> None:
        self.agent_side.wake()
        self.changed()
