"""The control socket's methods. None of them can give a verdict."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import Any

from plancanvas import __version__
from plancanvas.builds import this_build
from plancanvas.daemon import answers, delivery, records
from plancanvas.daemon.listeners import Listeners
from plancanvas.daemon.reaper import Reaper
from plancanvas.daemon.room import Room
from plancanvas.daemon.service import Service
from plancanvas.errors import Failure, Json
from plancanvas.processes import Process, agent_behind
from plancanvas.review.fields import Fields
from plancanvas.review.messages import number_of
from plancanvas.store.reading import backlog
from plancanvas.system import real_path

# Asking after the daemon does not keep it alive.
_LOOKING_ONLY = {"hello", "status", "attention", "reminded"}


class Methods:
    def __init__(self, service: Service, reaper: Reaper, listeners: Listeners, stop: Callable[[str], None]) -> None:
        self._service = service
        self._reaper = reaper
        self._listeners = listeners
        self._stop = stop
        self._build = this_build()

    async def call(self, name: str, params: Any, peer: int) -> Json:
        method: Callable[[Fields, int], Awaitable[Json]] | None = getattr(self, f"on_{name}", None)
        if method is None:
            raise Failure("unknown-method", "Method not found", "Run `{cli} stop`, so that a current daemon starts.")
        try:
            return await method(Fields(params, "The request"), peer)
        finally:
            if name not in _LOOKING_ONLY:
                self._reaper.touch()

    def _room(self, params: Fields) -> Room:
        room = self._service.room_of(_file(params))
        if room is None:
            raise Failure("not-opened", f"{_file(params)} has no review.", "Run `{cli} open {file}` first.")
        return room

    async def on_hello(self, params: Fields, peer: int) -> Json:
        hello = {"version": __version__, "pid": os.getpid(), "systemd": self._listeners.run_by_systemd}
        # Decided here, so that the caller need not import anything for it.
        home = params.name("home")
        return hello | {"outdated": bool(home) and self._build.gives_way_to(home, params.text("version"))}

    async def on_stop(self, params: Fields, peer: int) -> Json:
        # After this answer has been written.
        asyncio.get_running_loop().call_soon(self._stop, "replaced" if params.flag("replacing") else "stopped")
        return {"status": "stopping"}

    async def on_status(self, params: Fields, peer: int) -> Json:
        service = self._service
        about = {"server": service.origin, "version": __version__, "pid": os.getpid(), "url": service.inbox_url}
        return about | {"sessions": [service.session(summary) for summary in service.reviews.summaries()]}

    async def on_open(self, params: Fields, peer: int) -> Json:
        project = params.name("project") or os.path.dirname(_file(params))
        reopen, anew = params.flag("reopen"), params.flag("anew")
        return await self._service.open(_file(params), project, _agent(params, peer), reopen=reopen, anew=anew)

    async def on_await(self, params: Fields, peer: int) -> Json:
        room = self._service.room_of(_file(params))
        if room is None:
            return {"status": "missing"}
        request_id = params.name("id") or os.urandom(8).hex()
        # `reply` is how a waiter from the first release, which outlives its daemon, gives its one reply.
        in_chat = [answers.Reply(params.text("reply"))] if params.text("reply").strip() else []
        request = delivery.AwaitRequest(
            id=request_id,
            since=params.optional("since", int) or 0,
            resumed=params.flag("resumed"),
            replies=_replies(params) if "replies" in params else in_chat,
            replies_id=params.name("repliesId") or request_id,
            timeout_ms=params.optional("timeoutMs", int),
            agent=_agent(params, peer),
        )
        return await delivery.wait(room, request)

    async def on_acknowledge(self, params: Fields, peer: int) -> Json:
        delivery.acknowledge(self._room(params), [number_of(each) for each in params.each("ids", str)])
        return {"status": "ok"}

    async def on_typing(self, params: Fields, peer: int) -> Json:
        state = params.required("state", str)
        if state not in ("thinking", "typing", "idle"):
            raise params.refusal("`state` must be thinking, typing or idle")
        room = self._room(params)
        room.adopt(_agent(params, peer))
        room.signal(None if state == "idle" else state)
        return {"status": "ok", "state": state, "presence": room.presence()}

    async def on_end(self, params: Fields, peer: int) -> Json:
        return await answers.end(self._room(params))

    async def on_reply(self, params: Fields, peer: int) -> Json:
        return answers.reply(self._room(params), params.name("id"), _replies(params))

    async def on_ask(self, params: Fields, peer: int) -> Json:
        question, options = params.required("question", str), params.each("options", str)
        return answers.ask(self._room(params), params.name("id"), question, options, params.flag("multiple"))

    async def on_threads(self, params: Fields, peer: int) -> Json:
        return await records.threads(self._room(params))

    async def on_history(self, params: Fields, peer: int) -> Json:
        return await records.history(self._room(params))

    async def on_export(self, params: Fields, peer: int) -> Json:
        return await records.export(self._room(params))

    async def on_forget(self, params: Fields, peer: int) -> Json:
        return self._service.forget(self._room(params), params.flag("force"))

    async def on_attention(self, params: Fields, peer: int) -> Json:
        return {"backlog": backlog(self._service.database), "unattended": self._service.unattended()}

    async def on_reminded(self, params: Fields, peer: int) -> Json:
        room = self._room(params)
        room.update(reminded_at=room.conversation.latest_from_person)
        return {"status": "ok"}


def _file(params: Fields) -> str:
    file = params.name("file")
    if not os.path.isabs(file):
        raise params.refusal("`file` must be an absolute path")
    return real_path(file)


def _replies(params: Fields) -> list[answers.Reply]:
    entries = params.entries("replies", "Reply")
    return [answers.Reply(entry.text("text"), entry.name("to"), entry.flag("resolve")) for entry in entries]


def _agent(params: Fields, peer: int) -> Process | None:
    """A caller whose pid is not the one that we see is in another namespace. One that gives none is detached."""
    return agent_behind(peer) if peer and params.optional("pid", int) == peer else None
