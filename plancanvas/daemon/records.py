"""A review as the agent reads it back: threads, history and the exported record."""

import os
from collections import defaultdict

from plancanvas.daemon.room import Room
from plancanvas.errors import Json
from plancanvas.review.messages import Message, placed_anchor, record_item


async def anchors_of(room: Room, messages: list[Message], revision: int) -> dict[int, Json]:
    """Each message's anchor in that revision. An answer in a thread has the thread's."""
    roots = {
        message.number: root
        for message in messages
        if (root := message if message.starts_thread else room.conversation.get(message.thread or 0))
    }
    placed = await room.place_threads(list(roots.values()), revision) if room.plan.content is not None else {}
    anchors = {}
    for number, root in roots.items():
        placement = placed.get(root.number)
        anchors[number] = placed_anchor(root, placement.span if placement else None)
        anchors[number] |= {"changed": True} if placement and placement.state == "changed" else {}
    return anchors


async def threads(room: Room) -> Json:
    await room.plan.refresh()
    revision = room.plan.revision
    conversations: defaultdict[int, list[Message]] = defaultdict(list)
    for message in room.conversation.current():
        if message.starts_thread or message.thread:
            conversations[message.thread or message.number].append(message)
    roots = [messages[0] for messages in conversations.values()]
    placed = await room.place_threads(roots, revision) if room.plan.content is not None else {}
    listed = []
    for root in roots:
        placement = placed.get(root.number)
        thread = {
            "id": root.id,
            "state": "resolved" if root.resolved else "open",
            "placement": placement.state if placement else "detached",
            "anchor": placed_anchor(root, placement.span if placement else None),
            "messages": [record_item(message) for message in conversations[root.number]],
        }
        if placement and placement.state != "same":
            thread |= {"then": placement.then, "now": placement.now}
        listed.append(thread)
    return {"revision": revision, "threads": listed}


async def history(room: Room) -> Json:
    await room.plan.refresh()
    messages = room.conversation.everything()
    anchors = await anchors_of(room, messages, room.plan.revision)
    # Agents act on the word `approve` alone, so it stands only for the approval that holds now.
    holding = room.conversation.of_kind("verdict")[-1:] if room.approval()["status"] == "approved" else []
    messages = [each.as_lapsed() if each.approves and each not in holding else each for each in messages]
    items = [record_item(message, anchors.get(message.number)) | {"review": message.generation} for message in messages]
    review = room.review
    about = {"file": review.file, "revision": review.revision, "review": review.generation}
    return about | {"endedBy": review.ended_by, "approval": room.approval()["status"], "items": items}


async def export(room: Room) -> Json:
    listed = await threads(room)
    revision, messages = listed["revision"], room.conversation.current()
    verdicts = [
        {"id": message.id, "at": message.at, "revision": message.revision, "lapsed": "lapsed" in message.body}
        | {name: message.body.get(name) for name in ("verdict", "sha256", "text")}
        for message in messages
        if message.kind == "verdict"
    ]
    chat = [message for message in messages if message.kind not in ("verdict", "annotation") and not message.thread]
    return {
        "file": room.plan.file,
        "name": os.path.basename(room.plan.file),
        "title": (await room.plan.document(revision)).title if revision else "",
        "format": room.plan.format,
        "revision": revision,
        "sha256": room.reviews.sha256(room.key, revision),
        "approval": room.approval(),
        "verdicts": verdicts,
        "threads": listed["threads"],
        "chat": [record_item(message) for message in chat],
        "revisions": room.reviews.revisions(room.key),
        "plan": room.plan.source(revision).text if revision else "",
    }
