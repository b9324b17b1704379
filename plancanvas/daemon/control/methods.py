"""The methods of the control socket, which the agent's commands call. None of them can give a verdict.

The method `name` is `Methods.on_name`. It gets the request's fields, and the caller's pid as `peer`.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import Any

from plancanvas import __version__
from plancanvas.daemon.control import reports
from plancanvas.daemon.live.agent import applying, delivery, hearing
from plancanvas.daemon.live.agent.opening import open_review, take_over
from plancanvas.daemon.live.agent.questions import asked
from plancanvas.daemon.live.agent.standby import Alarm, stand_by
from plancanvas.daemon.live.gates import agents_of
from plancanvas.daemon.live.live_review import LiveReview
from plancanvas.daemon.live.outcomes import unaddressed
from plancanvas.daemon.live.presence import Activity, WaitResult
from plancanvas.daemon.live.service import Service
from plancanvas.daemon.live.store_reader import read_in_thread
from plancanvas.errors import Failure, Json
from plancanvas.host.builds import answer_greeting, other_build_refusal, this_build
from plancanvas.host.processes import agent_behind, process_with
from plancanvas.host.public_url import public_origin
from plancanvas.host.system import real_path
from plancanvas.plan.moves import recorded_place, review_holding
from plancanvas.plan.neighbours import neighbours_warning
from plancanvas.review import events
from plancanvas.review.decision import Decision
from plancanvas.review.fields import Fields
from plancanvas.review.messages import Question, number_of
from plancanvas.review.model import Phase, Review
from plancanvas.review.work_state import work_state
from plancanvas.store.backlog import backlog_in_words
from plancanvas.store.reviews import find_stranded_key

# Any program may call these. The others are only for commands of this build.
_PUBLIC = {"hello", "stop"}
# These methods do not count as use, so they do not keep an idle daemon alive.
_LOOKING_ONLY = {"hello", "status", "attention", "reminded"}
# How long `status` waits for plans that it finds missing to be searched for.
_SEARCH_WAIT_SECONDS = 0.5
_ACTIVITIES: dict[str, Activity | None] = {"thinking": "thinking", "typing": "typing", "idle": None}


class Methods:
    def __init__(
        self, service: Service, touch: Callable[[], None], stop: Callable[[str], None], run_by_systemd: bool
    ) -> None:
        self._service = service
        self._touch = touch
        self._stop = stop
        self._run_by_systemd = run_by_systemd
        self._build = this_build()

    async def call(self, name: str, params: Any, peer: int) -> Json:
        method: Callable[[Fields, int], Awaitable[Json]] | None = getattr(self, f"on_{name}", None)
        if method is None:
            raise Failure("unknown-method", "Method not found", "Run `{cli} stop`, so that a current daemon starts.")
        try:
            fields = Fields(params, "The request")
            if name not in _PUBLIC and fields.optional("build", str) != self._build.digest:
                raise other_build_refusal()
            if "file" in fields and "from" not in fields:
                await self._service.moves.follow_path(_file(fields))
            try:
                result = await method(fields, peer)
                await self._service.gates.until_written()
                return result
            except Failure as failure:
                if failure.code == "not-opened" and "file" in fields and "from" not in fields:
                    await self._refuse_if_in_folder(fields)
                raise
        finally:
            if name not in _LOOKING_ONLY:
                self._touch()

    def _live(self, params: Fields) -> LiveReview:
        live = self._service.find(_file(params))
        if live is None:
            raise Failure("not-opened", f"{_file(params)} has no review.", "Run `{cli} open {file}` first.")
        return live

    async def _refuse_if_in_folder(self, params: Fields) -> None:
        """Point to the folder's review. Told to open the document, an agent would start a second review beside it."""
        if found := await read_in_thread(self._service.database, review_holding, _file(params), recorded_place):
            message = f"{_file(params)} has no review of its own: it is a document of {found[1]}."
            raise Failure("not-opened", message, "Run the command on that folder.")

    def _to_deliver_from(self, params: Fields, own: LiveReview) -> LiveReview:
        """Return `own`, unless another review now leads to the same file and has feedback that nobody would fetch."""
        return self._service.live(find_stranded_key(self._service.database, _file(params))) or own

    async def on_hello(self, params: Fields, peer: int) -> Json:
        hello = {"version": __version__, "pid": os.getpid(), "systemd": self._run_by_systemd}
        if "home" not in params:
            return hello
        home, version, digest = params.name("home"), params.text("version"), params.text("build")
        is_served = answer_greeting(self._build, home, version, digest, can_be_replaced=not self._run_by_systemd)
        return hello | {"build": self._build.digest} if is_served else hello

    async def on_stop(self, params: Fields, peer: int) -> Json:
        # The daemon stops only after this answer has been written.
        asyncio.get_running_loop().call_soon(self._stop, "replaced" if params.flag("replacing") else "stopped")
        return {"status": "stopping"}

    async def on_status(self, params: Fields, peer: int) -> Json:
        service = self._service
        about = {"server": service.origin, "version": __version__, "pid": os.getpid(), "url": service.inbox_url}
        standings = await service.standings()
        if sweep := service.moves.next_sweep:
            await asyncio.wait([sweep], timeout=_SEARCH_WAIT_SECONDS)
            standings = await service.standings()
        return about | {"sessions": [reports.session(*each) for each in standings]}

    async def on_open(self, params: Fields, peer: int) -> Json:
        service, file = self._service, _file(params)
        project, agent = params.name("project") or os.path.dirname(file), _agent(params, peer)
        service.public_origin = public_origin(params.text("publicUrl")) or service.public_origin
        if "from" in params:
            await take_over(service, file, _file(params, "from"))
        known = service.find(file)
        so_far = agents_of(known) if known else ()
        reopen, anew, link = params.flag("reopen"), params.flag("anew"), params.name("link")
        try:
            live = await open_review(
                service, file, project, agent, reopen=reopen, anew=anew, link=link, reason=params.text("reason")
            )
        except Failure as failure:
            if failure.code != "user-ended":
                raise
            live = self._live(params)
            return {"status": "user-ended", "key": live.key} | _approval(live) | _pending(live)
        service.gates.assign(live, agent, params.each("sessions", str), so_far if live is known else ())
        origin = None if live is known else await service.moves.suggest_origin(file)
        moved_from = live.review.recently_moved_from
        neighbours = await read_in_thread(service.database, neighbours_warning, live.review)
        key = live.key
        ticket = None if live.tabs else service.secrets.issue_ticket(key)
        warning = f"{service.warning} {neighbours}".strip()
        return {
            "status": "open",
            "url": service.persons_origin + service.canvas_path(key),
            "key": key,
            "file": file,
            "revision": live.review.revision,
            "sha256": live.review.sha256,
            "files": reports.files(live, live.review.revision),
            **_approval(live),
            "launchUrl": ticket and f"{service.persons_origin}/canvas/{key}#ticket={ticket}",
            "isPublic": bool(service.public_origin),
            **_pending(live),
            **({"movedFrom": moved_from} if moved_from else {}),
            **({"maybeFrom": origin} if origin else {}),
            **({"warning": warning} if warning else {}),
        }

    async def on_adopt(self, params: Fields, peer: int) -> Json:
        self._service.gates.adopt(self._live(params), _agent(params, peer), params.each("sessions", str))
        return {"status": "ok"}

    async def on_revoke(self, params: Fields, peer: int) -> Json:
        service = self._service
        service.public_origin = public_origin(params.text("publicUrl")) or service.public_origin
        service.revoke()
        return {"status": "revoked", "url": service.inbox_url}

    async def on_missing(self, params: Fields, peer: int) -> Json:
        """Return the plan's references to code that the repository lacks. `open` does not wait long for them."""
        return await reports.missing(self._live(params))

    async def on_await(self, params: Fields, peer: int) -> Json:
        live = self._service.find(_file(params))
        if live is None:
            holding = await read_in_thread(self._service.database, review_holding, _file(params), recorded_place)
            return {"status": "missing"} | ({"folder": holding[1]} if holding else {})
        if not params.flag("resumed"):
            self._service.gates.assign(live, _agent(params, peer), params.each("sessions", str), agents_of(live))
        request_id = params.name("id") or os.urandom(8).hex()
        since, timeout_ms = params.optional("since", int) or 0, params.optional("timeoutMs", int)
        event = events.Waited(request_id, since, params.flag("resumed"), _agent(params, peer))
        source = self._to_deliver_from(params, live)
        if live.review.is_paused:
            # An agent that obeys the pause is never refused. It waits, and its hook would refuse anything else.
            await live.look_for_steps()
            if hearing.is_hook_running(live) and not live.review.tally.undelivered:
                live.note(events.Halted())
        result = reports.delivery(await delivery.wait(source, event, timeout_ms, self._service.started_at))
        if result["status"] == "waiting" and _awaits_answer(live):
            result["awaitsAnswer"] = True
        return result | ({"movedTo": live.file.path} if live.file.path != _file(params) else {})

    async def on_standby(self, params: Fields, peer: int) -> Json:
        """Wait until the person acts on one of the plans. Nothing is delivered."""
        after, pid = params.optional("after", int) or 0, params.optional("agentPid", int)
        agent = process_with(pid) if pid else None
        if pid and agent is None:
            return reports.alarm(Alarm(WaitResult.AGENT_GONE), after)
        found = (self._service.find(real_path(file)) for file in params.each("files", str))
        reviews = list(dict.fromkeys(filter(None, found)))
        return reports.alarm(await stand_by(reviews, after, agent), after)

    async def on_news(self, params: Fields, peer: int) -> Json:
        """Return what a hook is to tell a working agent, or nothing. This changes no message's state."""
        live = self._live(params)
        waiting = await hearing.news_for_hook(live, self._service.settings.state_dir)
        return reports.news(waiting, live.review.is_paused) if waiting else {}

    async def on_handed(self, params: Fields, peer: int) -> Json:
        numbers = frozenset(map(number_of, params.each("ids", str)))
        hearing.note_handed(self._live(params), params.required("newest", int), numbers)
        return {"status": "ok"}

    async def on_halted(self, params: Fields, peer: int) -> Json:
        self._live(params).record(events.Halted())
        return {"status": "ok"}

    async def on_confirm(self, params: Fields, peer: int) -> Json:
        """Say whether an approval that `await` was given still holds. The command may have been paused since."""
        live = self._to_deliver_from(params, self._live(params))
        await live.file.refresh()
        holds = live.standing.validity.holding_number == params.required("approvalNumber", int)
        return {"holds": holds and not live.review.is_paused}

    async def on_acknowledge(self, params: Fields, peer: int) -> Json:
        live = self._to_deliver_from(params, self._live(params))
        delivery.acknowledge(live, frozenset(map(number_of, params.each("ids", str))))
        return {"status": "ok"}

    async def on_typing(self, params: Fields, peer: int) -> Json:
        state = params.required("state", str)
        if state not in _ACTIVITIES:
            raise params.refusal("`state` must be thinking, typing or idle")
        live = self._live(params)
        if state == "idle" and live.review.agent_has_turn:
            # This ends the agent's turn, and what was saved during the turn is its own.
            await live.file.refresh()
            live.note(events.Informed(live.review.revision))
        so_far = agents_of(live)
        live.record(events.Signalled(_agent(params, peer), is_working=state != "idle"))
        self._service.gates.assign(live, live.review.agent, params.each("sessions", str), so_far)
        live.agent_presence.signal(_ACTIVITIES[state])
        return {"status": "ok", "state": state, "presence": live.standing.presence}

    async def on_end(self, params: Fields, peer: int) -> Json:
        live = self._live(params)
        await live.file.refresh()
        live.record(events.Ended(closes=params.flag("done")))
        live.agent_presence.signal(None)
        return reports.ending(live.standing)

    async def on_reply(self, params: Fields, peer: int) -> Json:
        live = self._live(params)
        return await _reply(live, _responses(params), params.name("id")) | await _left(live)

    async def on_brief(self, params: Fields, peer: int) -> Json:
        """Do the first half of `await`: post its replies, and say which comments are still unaddressed."""
        live, responses, request_id = self._service.find(_file(params)), _responses(params), params.name("id")
        if live is None:
            return {}
        is_news = bool(responses) and not live.ledger.first_answer(_agents_request(request_id))
        if is_news:
            await _reply(live, responses, request_id)
        return {"hasPosted": is_news} | await _left(live)

    async def on_ask(self, params: Fields, peer: int) -> Json:
        live = self._live(params)
        event = await asked(live, params)

        def receipt(decision: Decision, _: Review) -> Json:
            ids = [each.id for each in decision.messages.values() if isinstance(each.content, Question)]
            return {"status": "asked", "id": ids[0]} | ({"ids": ids} if "questions" in params else {})

        answer = live.record_once(event, _agents_request(params.name("id")), receipt)
        live.agent_presence.signal(None)
        return answer | {"work": work_state(live.standing)}

    async def on_edits(self, params: Fields, peer: int) -> Json:
        live = self._live(params)
        planned = await applying.prepare(live, params.each("ids", str))
        result = planned.result
        to_write = {"file": live.file.path, "sha256": planned.sha256, "splices": result.splices, "made": result.made}
        to_write["editedSha256"] = result.snapshot.sha256
        return to_write | {"conflicts": result.conflicts, "already": planned.already, "left": planned.left}

    async def on_saved(self, params: Fields, peer: int) -> Json:
        live = self._live(params)
        await applying.note_written(live, params.text("sha256"))
        now = live.standing
        return {"isApproved": now.is_approved, "work": work_state(now)} | now.terms_json()

    async def on_unsaved(self, params: Fields, peer: int) -> Json:
        applying.note_taken_back(self._live(params), params.each("ids", str))
        return {"status": "ok"}

    async def on_threads(self, params: Fields, peer: int) -> Json:
        return await reports.threads(self._live(params))

    async def on_history(self, params: Fields, peer: int) -> Json:
        live = self._live(params)
        history = await reports.history(live)
        replaced = applying.replaced_revisions(live)
        return history | ({"replacedByApply": replaced} if replaced else {})

    async def on_revision(self, params: Fields, peer: int) -> Json:
        return await reports.revision_text(self._live(params), params.required("number", int))

    async def on_export(self, params: Fields, peer: int) -> Json:
        return await reports.export(self._live(params))

    async def on_forget(self, params: Fields, peer: int) -> Json:
        live = self._live(params)
        await self._service.forget(live, params.flag("force"))
        return {"status": "forgotten", "key": live.key}

    async def on_attention(self, params: Fields, peer: int) -> Json:
        unattended = [
            {"file": live.review.file, "project": live.review.project, "agent": live.review.agent}
            | {"work": work_state(live.standing), "session": live.review.session}
            for live in self._service.in_use.values()
            if _is_unattended(live)
        ]
        return {"backlog": backlog_in_words(self._service.database), "unattended": unattended}

    async def on_reminded(self, params: Fields, peer: int) -> Json:
        self._live(params).record(events.Reminded())
        return {"status": "ok"}


def _file(params: Fields, name: str = "file") -> str:
    file = params.name(name)
    if not os.path.isabs(file):
        raise params.refusal(f"`{name}` must be an absolute path")
    return real_path(file)


def _agent(params: Fields, peer: int) -> events.Agent:
    """Return the agent's process, if it can be identified.

    A caller whose pid is not the one that the socket reports is in another namespace. One that gives none is detached.
    """
    return agent_behind(peer) if peer and params.optional("pid", int) == peer else None


def _agents_request(request_id: str) -> str:
    """Return the id under which the request's answer is stored, apart from the ids of the person's batches."""
    return f"agent {request_id}" if request_id else ""


def _responses(params: Fields) -> tuple[events.Response, ...]:
    entries = params.entries("replies", "Reply")
    return tuple(events.Response(entry.text("text"), entry.name("to"), entry.flag("resolve")) for entry in entries)


async def _reply(live: LiveReview, responses: tuple[events.Response, ...], request_id: str) -> Json:
    # The reply may make the last save the agent's, so that save is stored first.
    await live.file.refresh()
    answer = live.record_once(events.Replied(responses), _agents_request(request_id), lambda *_: {"status": "sent"})
    live.agent_presence.signal(None)
    return answer


def _approval(live: LiveReview) -> Json:
    now = live.standing
    amended = {"changedSections": now.validity.changed_sections} if now.validity.is_amended else {}
    return {"approval": now.approval, "work": work_state(now)} | now.terms_json() | amended


def _pending(live: LiveReview) -> Json:
    return {"pending": live.standing.undelivered} if live.standing.undelivered else {}


async def _left(live: LiveReview) -> Json:
    ids = await unaddressed(live)
    return {"unaddressed": ids} if ids else {}


def _awaits_answer(live: LiveReview) -> bool:
    """Return whether the agent has asked something since the approval that the person has not answered."""
    receipt = live.standing.receipt
    questions = live.conversation.open_questions(live.review.generation)
    return receipt is not None and any(question.number > receipt.number for question in questions)


def _is_unattended(live: LiveReview) -> bool:
    """Return whether the review is undecided in a tab with no `await`, and this round has had no reminder yet."""
    if not live.tabs or live.agent_presence.waiter:
        return False
    review, now = live.review, live.standing
    work = work_state(now)
    is_undecided = work == "part-done" or (not now.holds and work != "finished") or _awaits_answer(live)
    return now.phase is Phase.OPEN and is_undecided and review.reminded_at != review.tally.newest
