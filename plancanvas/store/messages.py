"""Messages as rows. A message's content is JSON in the column `body`."""

import json
from dataclasses import asdict
from typing import Any

from plancanvas.errors import Json
from plancanvas.review import messages as model
from plancanvas.review.anchors import Anchor
from plancanvas.review.conversation import Conversation
from plancanvas.review.messages import Content, Message, State
from plancanvas.review.source import Span
from plancanvas.review.splices import Splice
from plancanvas.review.start import Start
from plancanvas.store.database import Database


def load_conversation(database: Database, key: str) -> Conversation:
    return Conversation().with_messages(load_messages(database, key, *State))


def load_messages(database: Database, key: str, *states: State) -> list[Message]:
    sql = f"SELECT * FROM messages WHERE key = ? AND state IN ({', '.join('?' * len(states))}) ORDER BY number"
    return [
        Message(
            number=row["number"],
            generation=row["generation"],
            content=_content(row["kind"], json.loads(row["body"]), State(row["state"])),
            revision=row["revision"],
            state=State(row["state"]),
            at=row["at"],
            thread=row["thread"],
            resolved=bool(row["resolved"]),
            uid=row["uid"],
        )
        for row in database.rows(sql, key, *(state.value for state in states))
    ]


def put_message(database: Database, key: str, message: Message) -> None:
    columns = {
        "key": key,
        "generation": message.generation,
        "kind": message.content.kind,
        "body": json.dumps(_body(message.content)),
        "revision": message.revision,
        "thread": message.thread,
        "state": message.state.value,
        "resolved": message.resolved,
        "uid": message.uid,
        "at": message.at,
    }
    database.put("messages", {"number": message.number}, columns)


def highest_number(database: Database) -> int:
    """Deleted messages count, so that an id is never used twice."""
    row = database.row("SELECT seq FROM sqlite_sequence WHERE name = 'messages'")
    return row["seq"] if row else 0


def _body(content: Content) -> Json:
    body: Json = {"text": content.words}
    if content.attachments:
        body["attachments"] = [asdict(image) for image in content.attachments]
    match content:
        case model.Comment(anchor=anchor, span=span, suggestion=suggestion):
            body["anchor"] = anchor.to_json()
            if span:
                body["span"] = list(span)
            if suggestion:
                body |= {"suggestion": asdict(suggestion), "note": content.text}
                body |= {"swap": content.swap} if content.swap else {}
                body |= {"applying": content.applying} if content.applying else {}
        case model.Reopening():
            body["reopens"] = True
        case model.Verdict():
            body |= {"verdict": content.name, "sha256": content.sha256}
            body |= {"taskLines": content.task_lines, "assets": content.assets, "lapsed": content.lapsed}
            rare: Json = {
                "start": content.start,
                "acceptsEdits": content.accepts_edits,
                "unanswered": content.unanswered,
            }
            rare |= {"edits": content.edits, "splices": content.splices, "editedSha256": content.edited_sha256}
            body |= {name: value for name, value in rare.items() if value}
        case model.Answer():
            body |= {"asked": content.asked, "question": content.question, "choices": content.choices}
        case model.Question():
            body |= {"options": content.options, "multiple": content.multiple, "recommended": content.recommended}
            body |= {"anchor": content.anchor.to_json(), "span": content.span} if content.anchor else {}
    return body


def _content(kind: str, body: Json, state: State) -> Content:
    attachments = tuple(model.Attachment(**image) for image in body.get("attachments", ()))
    said: dict[str, Any] = {"text": body.get("note", body["text"]), "attachments": attachments}
    span = Span(*body["span"]) if "span" in body else None
    anchor = Anchor.from_json(body["anchor"]) if "anchor" in body else None
    match kind:
        case "annotation" if anchor:
            suggestion = model.Suggestion(**body["suggestion"]) if "suggestion" in body else None
            applying = tuple(body["applying"]) if "applying" in body else None
            swap = model.Swap(*body["swap"]) if "swap" in body else None
            return model.Comment(**said, anchor=anchor, span=span, suggestion=suggestion, swap=swap, applying=applying)
        case "annotation":
            return model.Reopening(**said) if body.get("reopens") else model.FollowUp(**said)
        case "verdict":
            return model.Verdict(
                **said,
                approves=body["verdict"] == "approve",
                sha256=body.get("sha256"),
                task_lines=tuple(body.get("taskLines", ())),
                assets=tuple((path, sha256) for path, sha256 in body.get("assets", ())),
                start=Start.stored(body.get("start")),
                lapsed=body.get("lapsed", False),
                edits=tuple(body.get("edits", ())),
                splices=tuple(Splice(*each) for each in body.get("splices", ())),
                edited_sha256=body.get("editedSha256", ""),
                accepts_edits=body.get("acceptsEdits", False),
                unanswered=tuple(body.get("unanswered", ())),
            )
        case "answer":
            return model.Answer(**said, asked=body["asked"], question=body["question"], choices=tuple(body["choices"]))
        case "question":
            said |= {"options": tuple(body["options"]), "multiple": body["multiple"]}
            return model.Question(**said, recommended=body.get("recommended", ""), anchor=anchor, span=span)
    return model.Reply(**said) if state is State.FROM_AGENT else model.Chat(**said)
