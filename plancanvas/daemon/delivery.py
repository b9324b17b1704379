"""Hands feedback to `await`: at least once, in order, and `approve` only while it holds."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from plancanvas.daemon import answers
from plancanvas.daemon.records import anchors_of
from plancanvas.daemon.room import Room, Waiter
from plancanvas.errors import Json
from plancanvas.processes import Process
from plancanvas.review.messages import Message, State, agent_item
from plancanvas.store.reading import approval_status

SUPERSEDED = {"status": "superseded"}


@dataclass(frozen=True)
class AwaitRequest:
    id: str
    # When the command started, in nanoseconds.
    since: int
    # Whether the command has been parked before, with a daemon that went away.
    resumed: bool
    replies: list[answers.Reply]
    # They are posted once under this id.
    replies_id: str
    timeout_ms: int | None
    agent: Process | None


async def wait(room: Room, request: AwaitRequest) -> Json:
    review = room.review
    is_outranked = request.resumed and review.waiter_id != request.id and review.waiter_since > request.since

    def enter() -> None:
        if request.replies:
            answers.reply(room, request.replies_id, request.replies)
        if review.waiter_id != request.id and not is_outranked:
            room.conversation.settle()
            room.update(waiter_id=request.id, waiter_since=request.since)
            room.adopt(request.agent)

    room.database.atomically(enter)
    if is_outranked:
        return dict(SUPERSEDED)
    room.dismiss_waiter(dict(SUPERSEDED))
    # The stored agent: a resumed command whose agent has died no longer has it as an ancestor.
    waiter = room.waiter = Waiter(room.agent)
    room.signal(None)
    try:
        await room.plan.refresh()
        result = await _park(room, waiter, request.timeout_ms)
        is_approved = result["status"] in ("feedback", "ended") and room.approval()["status"] == "approved"
        return result | ({"approval": "approved"} if is_approved else {})
    finally:
        if room.waiter is waiter:
            room.waiter = None
            room.changed()


def acknowledge(room: Room, numbers: list[int]) -> None:
    room.conversation.acknowledge(numbers)
    room.signal("thinking" if room.waiter is None else None)


async def _park(room: Room, waiter: Waiter, timeout_ms: int | None) -> Json:
    deadline = None if timeout_ms is None else asyncio.get_running_loop().time() + timeout_ms / 1000
    is_first_look = True
    while True:
        waiter.wake.clear()
        room.check_agent()
        if waiter.dismissal:
            return waiter.dismissal
        if room.conversation.undelivered():
            if feedback := await _offer(room, waiter):
                return feedback
            continue
        if ended_by := room.review.ended_by:
            return {"status": "ended", "endedBy": ended_by}
        if is_first_look and (problem := room.plan.problem):
            if problem.code == "file-missing":
                return {"status": "missing"}
            raise problem
        is_first_look = False
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                await waiter.wake.wait()
            continue
        return {"status": "waiting"}


async def _offer(room: Room, waiter: Waiter) -> Json | None:
    """None if something changed while the comments were being placed."""
    await room.plan.refresh()
    if waiter.dismissal:
        return None
    revision, messages = room.plan.revision, room.conversation.undelivered()
    anchors = await anchors_of(room, messages, revision)
    # From here on nothing else runs until the answer is written.
    if any(message.approves for message in messages):
        room.plan.refresh_now()
    if waiter.dismissal or room.plan.revision != revision or room.conversation.undelivered() != messages:
        return None

    def mark() -> None:
        for message in messages:
            if message.approves and not _holds(room, message):
                room.conversation.lapse(message)
        room.conversation.offer(message.number for message in messages)

    room.database.atomically(mark)
    items = [
        agent_item(now, anchors.get(now.number)) | ({"redelivered": True} if before.state is State.OFFERED else {})
        for before, now in zip(messages, room.conversation.undelivered(), strict=True)
    ]
    ended_by = room.review.ended_by
    return {"status": "feedback", "items": items} | ({"sessionEnded": True, "endedBy": ended_by} if ended_by else {})


def _holds(room: Room, approval: Message) -> bool:
    later = [verdict for verdict in room.conversation.of_kind("verdict") if verdict.number >= approval.number]
    is_current = bool(later) and later[0].number == approval.number
    if not is_current or not all(verdict.approves for verdict in later) or "sha256" not in approval.body:
        return False
    status = approval_status(room.database, room.key, room.plan.content)
    return status["status"] == "approved" and (len(later) == 1 or status["approvedSha256"] == approval.body["sha256"])
