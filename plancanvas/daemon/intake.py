"""Takes in a reviewer's batch. It is on disk, whole, before anyone is told so."""

from plancanvas.daemon.answers import thread_of
from plancanvas.daemon.attachments import Attachments
from plancanvas.daemon.room import Room
from plancanvas.errors import Failure, Json
from plancanvas.review.batch import Batch, Item, complete_comment, locate
from plancanvas.review.messages import State, number_of
from plancanvas.store.reviews import timestamp


async def submit(room: Room, batch: Batch, attachments: Attachments) -> Json:
    if first := _first_answer(room, batch):
        return first
    if batch.revision is None:
        await room.plan.refresh()
    revision = room.plan.revision if batch.revision is None else batch.revision
    for item in batch.items:
        if item.attachments:
            item.body["attachments"] = [attachments.describe(room.key, name) for name in item.attachments]
        item.revision = revision if item.revision is None else item.revision
        if not min(room.plan.revision, 1) <= item.revision <= room.plan.revision:
            code = "stale" if item.approves else "bad-request"
            raise Failure(code, f"This plan has no revision {item.revision}.", "Reload the page.")
        if item.approves:
            item.body["taskLines"] = [task.line for task in (await room.plan.document(revision)).tasks]
    for origin in {item.revision for item in batch.items if item.starts_thread and item.revision}:
        await _describe(room, origin, [item for item in batch.items if item.starts_thread and item.revision == origin])

    # From here on nothing else runs, so what is checked is what is stored.
    if first := _first_answer(room, batch):
        return first
    _require_open(room, batch)
    if any(item.approves for item in batch.items):
        _require_unchanged(room, revision, batch.sha256)
    answer = room.database.atomically(lambda: _store(room, batch, revision))
    room.wake_waiter()
    room.changed()
    return answer


def _first_answer(room: Room, batch: Batch) -> Json | None:
    return room.reviews.first_answer(room.key, f"reviewer {batch.id}") if batch.id else None


async def _describe(room: Room, revision: int, comments: list[Item]) -> None:
    from plancanvas.render.describe import Describer

    document = await room.plan.document(revision)

    def complete() -> None:
        describer = Describer(document)
        for item in comments:
            known: Json = {}
            if span := locate(item, document.source):
                is_named = {"selector", "tag", "snippet"} <= item.body["anchor"].keys()
                known = {"headings": document.headings_above(span.start_line)}
                known |= {} if is_named else describer.describe(span)
            complete_comment(item, document.source, span, known)

    await room.plan.in_thread(complete)


def _require_open(room: Room, batch: Batch) -> None:
    ended_by = room.review.ended_by
    if ended_by == "user":
        raise Failure("ended", "You have ended this review.", "Ask the agent to reopen it.")
    if ended_by and any(item.approves for item in batch.items):
        raise Failure(
            "ended", "The agent has ended this review, so it cannot be approved.", "Ask it to open the plan again."
        )


def _require_unchanged(room: Room, revision: int, sha256: str) -> None:
    plan = room.plan
    plan.refresh_now()
    if plan.problem:
        raise Failure("stale", f"The plan cannot be approved now. {plan.problem}", "Approve it once it is back.")
    read, current = (room.reviews.sha256(room.key, each) for each in (revision, plan.revision))
    if read != current or sha256 not in ("", read):
        raise Failure(
            "stale",
            f"The plan changed after revision {revision}, the one you read, so it was not approved.",
            "Read what changed, then approve again.",
        )


def _store(room: Room, batch: Batch, revision: int) -> Json:
    accepted = sum(_store_item(room, item) for item in batch.items)
    room.update(updated_at=timestamp())
    # Answering in one thread does not mean that the other changes have been read.
    if not all(item.thread or item.kind == "answer" for item in batch.items):
        room.update(seen_revision=max(revision, room.review.seen_revision or 0))
    if batch.ends_review:
        room.update(ended_by="user", ended_revision=room.plan.revision)
    summary = room.summary
    answer = {"status": "queued", "accepted": accepted, "pending": summary.pending, "presence": room.presence(summary)}
    if batch.id:
        room.reviews.keep_answer(room.key, f"reviewer {batch.id}", answer)
    return answer


def _store_item(room: Room, item: Item) -> bool:
    thread = thread_of(room, item.thread) if item.thread else None
    if item.thread and not thread:
        raise item.fields.refusal("`thread` must be the id of a comment")
    if item.kind == "verdict":
        item.body["sha256"] = room.reviews.sha256(room.key, item.revision or 0)
    elif item.kind == "answer":
        _complete_answer(room, item)
    number = room.conversation.add(
        item.kind, item.body, State.QUEUED, revision=item.revision, thread=thread, uid=item.uid or None
    )
    if number and thread:
        room.conversation.set_resolved(thread, False)
    return number is not None


def _complete_answer(room: Room, item: Item) -> None:
    question = room.conversation.get(number_of(item.body["asked"]))
    if question is None or question.kind != "question":
        raise item.fields.refusal("`question` must be the id of a question")
    choices = item.body["choices"]
    if not set(choices) <= set(question.body["options"]) or (len(choices) > 1 and not question.body["multiple"]):
        raise item.fields.refusal("its `choices` are not ones that the question offers")
    earlier = (answer for answer in room.conversation.of_kind("answer") if answer.body["asked"] == question.id)
    if any(not item.uid or answer.uid != item.uid for answer in earlier):
        raise item.fields.refusal("that question has been answered already")
    item.body |= {"asked": question.id, "question": question.body["text"]}
