"""Knows which agent has each plan, and keeps the files of `host/in_play.py` in step with the reviews."""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

import psutil

from plancanvas.daemon.live import repository
from plancanvas.daemon.live.background import Tasks
from plancanvas.daemon.live.live_review import LiveReview
from plancanvas.errors import Failure
from plancanvas.host.git import shared_folder
from plancanvas.host.in_play import LIFETIME_SECONDS, Play, keys_in_play, read_play, remove_play, write_play
from plancanvas.host.processes import Process
from plancanvas.host.sessions import has_own_process, sessions_in
from plancanvas.host.settings import PLAN_MODE_FOLDER
from plancanvas.host.steps import clear_step
from plancanvas.jobs.runner import in_thread
from plancanvas.plan.assets import Surroundings, asset_file
from plancanvas.review.events import Agent
from plancanvas.review.hold import hold_of, is_in_play
from plancanvas.review.model import EarlierAgent, Phase, Review
from plancanvas.review.standing import standing
from plancanvas.store.backlog import recent_keys_with_agent
from plancanvas.store.database import Database
from plancanvas.store.reviews import load_review

log = logging.getLogger(__name__)

# An agent whose process tells nothing counts as at work for this long after the review last changed.
AT_WORK_SECONDS = 15 * 60
MAX_EARLIER_AGENTS = 16


class Gates:
    def __init__(
        self, database: Database, state_dir: str, tasks: Tasks, find: Callable[[str], LiveReview | None]
    ) -> None:
        """`find` returns the review with a key, and counts as a use of it."""
        self._database = database
        self._state_dir = state_dir
        self._tasks = tasks
        self._find = find
        self._written: dict[str, Play] = {}
        self._stale: set[str] = set()
        self._failed: set[str] = set()
        # For each plan, the number of the approval whose files are listed or being listed.
        self._listed: dict[str, int] = {}
        self._footprints: dict[tuple[str, int], tuple[tuple[str, ...], tuple[str, ...]]] = {}
        self._writer: asyncio.Task[None] = tasks.spawn(self._start())
        tasks.each_tick(lambda: [self._check])

    def assign(self, live: LiveReview, agent: Agent, sessions: list[str], so_far: tuple[EarlierAgent, ...]) -> None:
        """Give the plan to the agent whose command names these sessions.

        `so_far` is the result of `agents_of` from before the command changed the review.
        """
        session = _own_session(agent, sessions)
        earlier = tuple(each for each in so_far if not _is_same_agent(each, agent, session))
        # On a full disk, `await` must still hand over what waits.
        with suppress(Failure):
            live.ledger.assign(agent, session, earlier[-MAX_EARLIER_AGENTS:])
        self.changed(live.key)

    def adopt(self, live: LiveReview, agent: Agent, sessions: list[str]) -> None:
        """Give the plan to the agent, unless another is at work on it."""
        review = live.review
        is_gone = not _may_be_alive(review)
        can_be_seen = review.agent is not None and has_own_process(review.session)
        is_quiet = not can_be_seen and time.time() - _updated(review) > AT_WORK_SECONDS
        is_same = review.session in sessions
        if not live.agent_presence.waiter and (is_gone or is_quiet or is_same):
            self.assign(live, agent, sessions, agents_of(live))
            live.changed()

    def changed(self, key: str) -> None:
        self._stale.add(key)
        if self._writer.done():
            self._writer = self._tasks.spawn(self._write_stale())

    async def until_written(self) -> None:
        """Wait for the files to be current. An agent that is told of an approval must find its edits allowed."""
        if not self._writer.done():
            await asyncio.wait([self._writer])

    async def _start(self) -> None:
        """Mend what a daemon may have left unwritten when it died."""
        for key in await in_thread(keys_in_play, self._state_dir):
            try:
                play = await in_thread(read_play, self._state_dir, key)
            except (OSError, ValueError, TypeError, AttributeError):
                play = None
            self._written[key] = play or Play(key, "", "")
        for key in {*self._written, *recent_keys_with_agent(self._database, LIFETIME_SECONDS)}:
            with suppress(Failure):
                if self._may_be_outdated(key):
                    self._stale.add(key)
            await asyncio.sleep(0)
        await self._write_stale()

    def _may_be_outdated(self, key: str) -> bool:
        """Tell from the store alone, so that a daemon does not take up every open review at its start."""
        review, play = load_review(self._database, key), self._written.get(key)
        if review and review.earlier_agents:
            return True
        if review is None or not _may_be_alive(review):
            return play is not None
        hold = hold_of(review, standing(review, None))
        if play is None:
            return bool(hold) or review.is_end_untold
        stored = ("review", review.file, review.agent, review.session, review.tally.undelivered > 0)
        return hold != "review" or (play.hold, play.file, play.agent, play.session, play.has_news) != stored

    def _check(self) -> None:
        agents = {play.agent for play in self._written.values()}
        dead = {agent for agent in agents if agent and not Process(*agent).is_alive()}
        for key, play in list(self._written.items()):
            if play.agent in dead or play.has_expired:
                self.changed(key)
            elif play.hold != "review":
                # A review that is in use has its plan watched, so the save that ticks its last task is noticed.
                self._find(key)
        for key in self._failed:
            self.changed(key)

    async def _write_stale(self) -> None:
        while self._stale:
            key = self._stale.pop()
            try:
                await self._write(key)
            except (OSError, Failure) as error:
                if key not in self._failed:
                    log.warning("the gate's file was not written: %s", type(error).__name__)
                self._failed.add(key)
            else:
                self._failed.discard(key)

    async def _write(self, key: str) -> None:
        live = self._find(key)
        if live and live.review.earlier_agents:
            _update_earlier_agents(live)
        play = self._play_of(live) if live else None
        before = self._written.get(key)
        if live and play and play != before:
            try:
                if before and (before.agent, before.session) != (play.agent, play.session):
                    await in_thread(clear_step, self._state_dir, key)
                await in_thread(_complete_and_write, self._state_dir, play, live.assets.around)
            except OSError:
                # An outdated file could refuse work that is approved by now.
                await self._remove(key)
                raise
            self._written[key] = play
        elif before and not play:
            await self._remove(key)

    async def _remove(self, key: str) -> None:
        await in_thread(remove_play, self._state_dir, key)
        self._written.pop(key, None)
        self._footprints.pop((key, self._listed.pop(key, 0)), None)

    def _play_of(self, live: LiveReview) -> Play | None:
        review, now = live.review, live.standing
        if not is_in_play(review, now) or not _may_be_alive(review):
            return None
        hold = hold_of(review, now)
        # Plan mode holds the edits itself, and the person can leave it without a word to us.
        is_still_planning = hold == "review" or (hold == "withdrawn" and not review.is_withdrawn_after_end)
        if is_still_planning and review.file.startswith(os.path.join(self._state_dir, PLAN_MODE_FOLDER, "")):
            hold = ""
        approval = review.approval.message_number if review.approval and now.stage == "in-progress" else 0
        if approval and self._listed.get(live.key) != approval:
            self._footprints.pop((live.key, self._listed.get(live.key, 0)), None)
            self._listed[live.key] = approval
            self._tasks.spawn(self._list_files(live, approval))
        footprint, unapproved = self._footprints.get((live.key, approval), ((), ()))
        around = live.assets.around
        assets = {asset.path for asset in review.reading.assets if asset.revision == review.revision}
        return Play(
            key=live.key,
            file=review.file,
            project=around.root or review.project,
            agent=(review.agent[0], review.agent[1]) if review.agent else None,
            session=review.session,
            hold=hold,
            also_held=tuple((each.agent, each.session) for each in review.earlier_agents if each.is_held),
            has_ended=review.phase is Phase.ENDED_BY_PERSON,
            is_end_untold=review.is_end_untold,
            is_halted=review.is_halted,
            has_news=review.tally.undelivered > 0,
            assets=tuple(sorted(assets)),
            footprint=footprint,
            unapproved=unapproved,
            updated=_updated(review),
        )

    async def _list_files(self, live: LiveReview, approval: int) -> None:
        with suppress(Failure):
            listed = await repository.approved_files(live)
            if self._listed.get(live.key) == approval:
                self._footprints[live.key, approval] = listed
                self.changed(live.key)


def agents_of(live: LiveReview) -> tuple[EarlierAgent, ...]:
    """Return the earlier agents that the plan will have if another takes it now."""
    review, now = live.review, live.standing
    if not is_in_play(review, now):
        return ()
    if not _may_be_alive(review):
        return review.earlier_agents
    return *review.earlier_agents, EarlierAgent(review.agent, review.session, bool(hold_of(review, now)))


def _is_same_agent(earlier: EarlierAgent, agent: Agent, session: str) -> bool:
    if session and session == earlier.session:
        return True
    return agent is not None and agent == earlier.agent and has_own_process(earlier.session)


def _update_earlier_agents(live: LiveReview) -> None:
    """Free the earlier agents once the hold has lifted, and give the plan back to one if its agent has exited."""
    review = live.review
    earlier = [each for each in review.earlier_agents if not each.agent or Process(*each.agent).is_alive()]
    if not hold_of(review, live.standing):
        earlier = [each._replace(is_held=False) for each in earlier]
    agent, session = review.agent, review.session
    # Before an approval there is no work to follow, and the person must learn that the agent which listened is gone.
    if earlier and review.approval and not _may_be_alive(review):
        agent, session, _ = earlier.pop()
    with suppress(Failure):
        live.ledger.assign(agent, session, tuple(earlier))
    if live.review != review:
        live.changed()


def _complete_and_write(state_dir: str, play: Play, around: Surroundings) -> None:
    """Write the file with what only the disk can tell: where the assets and the repository are."""
    files = filter(None, (asset_file(around, path) for path in play.assets))
    write_play(state_dir, play._replace(assets=tuple(files), repository=shared_folder(around.root)))


def _updated(review: Review) -> float:
    return datetime.fromisoformat(review.updated_at).timestamp()


def _may_be_alive(review: Review) -> bool:
    if review.agent and not Process(*review.agent).is_alive():
        return False
    return bool(review.agent or review.session) and time.time() - _updated(review) <= LIFETIME_SECONDS


def _own_session(agent: Agent, sessions: list[str]) -> str:
    """Return the session that the agent's harness has set, and not one that the harness itself was started with."""
    inherited: list[str] = []
    if agent and sessions:
        with suppress(psutil.Error):
            inherited = sessions_in(psutil.Process(agent[0]).environ())
    return next((session for session in sessions if session not in inherited), "")
