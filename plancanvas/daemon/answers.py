"""What the agent says: replies, questions, and the end."""

from collections.abc import Callable
from typing import NamedTuple

from plancanvas.daemon.room import Room
from plancanvas.errors import Failure, Json
from plancanvas.review.messages import State, number_of
from plancanvas.store.reviews import timestamp

MAX_OPTIONS = 50


class Reply(NamedTuple):
    text: str
    to: str = ""
    resolve: bool = False


def reply(room: Room, request_id: str, replies: list[Reply]) -> Json:
    def post() -> Json:
        for each in replies:
            thread = thread_of(room, each.to) if each.to else None
            if each.resolve and not each.to:
                raise Failure("bad-request", "Only a comment's thread can be resolved.", "Name it with `--to ID`.")
            if each.text.strip():
                room.conversation.add("chat", {"text": each.text}, State.FROM_AGENT, thread=thread)
            elif not each.resolve:
                raise Failure("bad-request", "A reply has no text.", "Give it some. Nothing was sent.")
            room.conversation.answer(thread)
            if thread and each.resolve:
                room.conversation.set_resolved(thread, True)
        return {"status": "sent"}

    return _once(room, request_id, post)


def ask(room: Room, request_id: str, question: str, options: list[str], multiple: bool) -> Json:
    if not all(text.strip() for text in (question, *options)) or len(options) > MAX_OPTIONS:
        raise Failure(
            "bad-request", f"A question needs text, and at most {MAX_OPTIONS} options, none empty.", "Ask again."
        )
    if room.review.ended_by:
        raise Failure("ended", "This review has ended, so nobody can answer.", "Ask in the conversation instead.")

    def post() -> Json:
        body = {"text": question, "options": list(dict.fromkeys(options)), "multiple": multiple}
        number = room.conversation.add("question", body, State.FROM_AGENT)
        room.conversation.answer(None)
        return {"status": "asked", "id": f"re-{number}"}

    return _once(room, request_id, post)


async def end(room: Room) -> Json:
    await room.plan.refresh()

    def close() -> None:
        room.conversation.settle()
        if not room.review.ended_by:
            room.update(ended_by="agent", ended_revision=room.plan.revision, updated_at=timestamp())

    room.database.atomically(close)
    room.signal(None)
    room.wake_waiter()
    summary = room.summary
    return {"status": "ended", "endedBy": summary.review.ended_by} | (
        {"pending": summary.pending} if summary.pending else {}
    )


def thread_of(room: Room, message_id: str) -> int | None:
    """The thread that a message starts or stands in. None in the chat, or an earlier review."""
    message = room.conversation.get(number_of(message_id))
    if message is None:
        raise Failure(
            "bad-request",
            f"This review has no message {message_id[:40]!r}.",
            "`{cli} threads {file}` lists the ids. Nothing was sent.",
        )
    root = room.conversation.get(message.thread) if message.thread else message
    return root.number if root and root.starts_thread and root.generation == room.review.generation else None


def _once(room: Room, request_id: str, post: Callable[[], Json]) -> Json:
    """A command that lost its daemon sends its request again, and must not speak twice."""
    name = f"agent {request_id}"
    if request_id and (first := room.reviews.first_answer(room.key, name)):
        return first

    def store() -> Json:
        answer = post()
        room.update(updated_at=timestamp())
        if request_id:
            room.reviews.keep_answer(room.key, name, answer)
        return answer

    answer = room.database.atomically(store)
    room.signal(None)
    return answer
