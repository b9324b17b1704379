"""All reviews: which are in use, and what concerns more than one."""

import os
import shutil
import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from plancanvas.daemon.service.agent_side import Outcome
from plancanvas.daemon.service.attachments import Attachments
from plancanvas.daemon.service.live_review import LiveReview
from plancanvas.daemon.service.overview import Overview
from plancanvas.daemon.service.secrets import Secrets
from plancanvas.daemon.service.tasks import Tasks
from plancanvas.review.events import Forgotten, Moved
from plancanvas.review.model import Review
from plancanvas.review.standing import Standing
from plancanvas.settings import PLAN_MODE_FOLDER, Settings
from plancanvas.store.database import Database
from plancanvas.store.ledger import Ledger
from plancanvas.store.reviews import all_keys, find_key, load_review
from plancanvas.system import real_path

if TYPE_CHECKING:
    from plancanvas.daemon.service.watcher import Watcher

# A review that nobody has used for this long is let go. All that matters of it is in the store.
UNUSED_SECONDS = 600


class Service:
    def __init__(self, settings: Settings, database: Database, secrets: Secrets, origin: str) -> None:
        self.settings = settings
        self.database = database
        self.secrets = secrets
        self.origin = origin
        self.attachments = Attachments(settings.path("files"))
        self.tasks = Tasks()
        self.inboxes: set[Callable[[], None]] = set()
        # Said with each `open`.
        self.warning = ""
        self.started_at = time.monotonic()
        self.in_use: dict[str, LiveReview] = {}
        self._overview = Overview(database)
        self.tasks.each_tick(
            lambda: [self._check_inbox, *(partial(self._check, each) for each in self.in_use.values())]
        )

    @property
    def inbox_url(self) -> str:
        return f"{self.origin}/#token={self.secrets.inbox()}"

    @property
    def is_busy(self) -> bool:
        return bool(self.inboxes) or any(live.is_attended for live in self.in_use.values())

    def canvas_path(self, key: str) -> str:
        return f"/canvas/{key}#token={self.secrets.reviewer(key)}"

    def live(self, key: str | None) -> LiveReview | None:
        if key in self.in_use:
            self.in_use[key].used_at = time.monotonic()
            return self.in_use[key]
        review = load_review(self.database, key) if key else None
        return self._take_up(Ledger(self.database, review)) if review else None

    def find(self, file: str) -> LiveReview | None:
        """By its real path. A review whose stored path now leads there follows."""
        live = self.live(find_key(self.database, file))
        if live and live.review.file != file:
            live.record(Moved(file, real_path(live.review.project)))
            self._watcher.unwatch(live.file.path)
            live.file.path = file
            self._watcher.watch(file)
        return live

    def start(self, file: str, project: str) -> LiveReview:
        return self._take_up(Ledger.start(self.database, file, project))

    def standings(self) -> list[tuple[Review, Standing]]:
        """The most recently active first."""
        return [
            (live.review, live.standing) if (live := self.in_use.get(key)) else self._overview.of(key)
            for key in all_keys(self.database)
        ]

    def forget(self, live: LiveReview, force: bool) -> None:
        live.record(Forgotten(force))
        self.attachments.delete_all(live.key)
        # Not the person's file, but the copy that `hook plan-mode` made.
        folder = os.path.dirname(live.file.path)
        if os.path.dirname(folder) == real_path(self.settings.path(PLAN_MODE_FOLDER)):
            shutil.rmtree(folder, ignore_errors=True)
        live.agent_side.dismiss(Outcome.MISSING)
        self._let_go(live)

    def release_waiters(self, will_return: bool) -> None:
        for live in self.in_use.values():
            live.agent_side.dismiss(Outcome.DAEMON_RESTARTING if will_return else Outcome.DAEMON_STOPPED)

    @cached_property
    def _watcher(self) -> "Watcher":
        # Slow to import, and the first `open` need not wait for it.
        from plancanvas.daemon.service.watcher import Watcher

        return Watcher(self._saved)

    def _take_up(self, ledger: Ledger) -> LiveReview:
        live = self.in_use[ledger.review.key] = LiveReview(ledger, self._tell_inboxes)
        self._overview.drop(live.key)
        self.tasks.spawn(self._watch(live))
        return live

    def _let_go(self, live: LiveReview) -> None:
        del self.in_use[live.key]
        self._watcher.unwatch(live.file.path)

    async def _watch(self, live: LiveReview) -> None:
        self._watcher.watch(live.file.path)
        if live.file.is_stale:
            await live.file.refresh()

    def _saved(self, file: str) -> None:
        for live in self.in_use.values():
            if live.file.path == file:
                self.tasks.spawn(live.file.refresh())

    def _tell_inboxes(self) -> None:
        for tell in self.inboxes:
            tell()

    def _check_inbox(self) -> None:
        if self.inboxes and self._overview.is_stale:
            self._tell_inboxes()

    def _check(self, live: LiveReview) -> None:
        live.agent_side.check(live.review.agent)
        if live.is_attended:
            live.used_at = time.monotonic()
        elif time.monotonic() - live.used_at > UNUSED_SECONDS:
            self._let_go(live)
            return
        if not (live.tabs or self.inboxes):
            return
        live.check_assets()
        # For what sends no events: lost ones, network mounts, a folder that was deleted and made again.
        if live.file.is_stale and not self._watcher.is_being_saved(live.file.path):
            self.tasks.spawn(live.file.refresh())
