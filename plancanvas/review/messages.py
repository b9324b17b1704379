"""The conversation's entries, the states they pass through, and how the agent sees them."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum

from plancanvas.errors import Json
from plancanvas.review.source import Span


class State(StrEnum):
    QUEUED = "queued"
    # Written to an `await` that has not acknowledged it. The next one gets it again.
    OFFERED = "offered"
    DELIVERED = "delivered"
    # The agent has gone on, with a new `await` or an `end`, but without a word.
    SETTLED = "settled"
    ANSWERED = "answered"
    FROM_AGENT = "sent"


LAPSED_TEXT = (
    "The person approved revision {revision}, but that approval no longer holds: the plan changed, "
    "or they withdrew it. Do not implement on the strength of it."
)
_ID = re.compile(r"(?:fb|re)-([0-9]{1,15})")
_AS_STORED = ("verdict", "sha256", "suggestion", "question", "choices", "options", "multiple")


@dataclass(frozen=True)
class Message:
    number: int
    generation: int
    kind: str
    body: Json
    revision: int
    thread: int | None
    state: State
    resolved: bool
    uid: str | None
    at: str

    @property
    def from_agent(self) -> bool:
        return self.state is State.FROM_AGENT

    @property
    def id(self) -> str:
        return f"re-{self.number}" if self.from_agent else f"fb-{self.number}"

    @property
    def starts_thread(self) -> bool:
        return self.kind == "annotation" and self.thread is None

    @property
    def approves(self) -> bool:
        return self.body.get("verdict") == "approve"

    def as_lapsed(self) -> "Message":
        return replace(self, body=self.body | {"lapsed": True})

    @property
    def span(self) -> Span | None:
        return Span(*self.body["span"]) if "span" in self.body else None


def number_of(message_id: str) -> int:
    """0 for what is no id."""
    found = _ID.fullmatch(message_id)
    return int(found[1]) if found else 0


def placed_anchor(root: Message, place: Span | None) -> Json:
    """The anchor of the thread that `root` started, at `place` in the file as it is now."""
    anchor = root.body["anchor"] | {"lines": {"start": place.start_line, "end": place.end_line} if place else None}
    if place and "textRange" in anchor:
        anchor["columns"] = {"start": place.start_column + 1, "end": place.end_column}
    return dict(anchor)


def agent_item(message: Message, anchor: Json | None = None) -> Json:
    item: Json = {"id": message.id, "kind": message.kind, "at": message.at, "revision": message.revision}
    if message.body.get("lapsed"):
        note = f"\n\nThey had written: {message.body['text']}" if message.body["text"] else ""
        text = LAPSED_TEXT.format(revision=message.revision) + note
        return item | {"kind": "chat", "text": text, "lapsedApproval": True}
    item["text"] = message.body["text"]
    item |= {name: message.body[name] for name in _AS_STORED if name in message.body}
    if anchor:
        item["anchor"] = anchor
    if message.thread:
        item["thread"] = f"fb-{message.thread}"
    if "attachments" in message.body:
        item["attachments"] = [{"path": file["path"], "type": file["type"]} for file in message.body["attachments"]]
    return item


def record_item(message: Message, anchor: Json | None = None) -> Json:
    """An item as `history`, `threads` and `export` show it."""
    origin = {"from": "agent"} if message.from_agent else {"from": "person", "state": shown_state(message)}
    return agent_item(message, anchor) | origin


def shown_state(message: Message) -> str:
    return {State.OFFERED: State.QUEUED, State.SETTLED: State.DELIVERED}.get(message.state, message.state).value
