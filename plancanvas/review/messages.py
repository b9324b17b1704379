"""What the person and the agent say, and the states that a message passes through."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, Literal, NamedTuple

from plancanvas.review.anchors import Anchor
from plancanvas.review.snapshot import AssetHashes
from plancanvas.review.source import Span
from plancanvas.review.splices import Splice
from plancanvas.review.start import Start
from plancanvas.review.suggestions import in_words

Kind = Literal["chat", "annotation", "verdict", "answer", "question"]
ShownState = Literal["queued", "delivered", "answered", "sent"]
_ID = re.compile(r"(?:fb|re)-([0-9]{1,15})")


class State(StrEnum):
    QUEUED = "queued"
    # Written to an `await` that has not acknowledged it. The next one gets it again.
    OFFERED = "offered"
    DELIVERED = "delivered"
    # The agent has gone on, with a new `await` or an `end`, but without a word.
    SETTLED = "settled"
    ANSWERED = "answered"
    FROM_AGENT = "sent"


UNDELIVERED = (State.QUEUED, State.OFFERED)
_SHOWN_AS: dict[State, ShownState] = {
    State.QUEUED: "queued",
    State.OFFERED: "queued",
    State.DELIVERED: "delivered",
    State.SETTLED: "delivered",
    State.ANSWERED: "answered",
    State.FROM_AGENT: "sent",
}


@dataclass(frozen=True)
class Attachment:
    name: str
    path: str
    type: str


class Swap(NamedTuple):
    """A move, as two stretches of lines that change places. Lines count from 0, and a stretch excludes its stop."""

    upper_start: int
    upper_stop: int
    lower_start: int
    lower_stop: int

    def shifted(self, lines: int) -> "Swap":
        return Swap(*(line + lines for line in self))


@dataclass(frozen=True)
class Suggestion:
    old: str
    new: str


@dataclass(frozen=True, kw_only=True)
class Content:
    # Its public name.
    kind: ClassVar[Kind]
    text: str = ""
    attachments: tuple[Attachment, ...] = ()

    @property
    def words(self) -> str:
        """For a reader of text alone."""
        return self.text


@dataclass(frozen=True, kw_only=True)
class Chat(Content):
    kind = "chat"


@dataclass(frozen=True, kw_only=True)
class Comment(Content):
    """It starts a thread."""

    kind = "annotation"
    anchor: Anchor
    # None on something that is not in the source.
    span: Span | None = None
    suggestion: Suggestion | None = None
    # Set if the suggestion moves a block, so that other edits can move along. Lines count from `old`'s first.
    swap: Swap | None = None
    # The revision that `apply` last fitted it to, and the hash that the plan was to have then.
    applying: tuple[int, str] | None = None

    @property
    def words(self) -> str:
        if self.suggestion is None:
            return self.text
        edit = in_words(self.suggestion.old, self.suggestion.new)
        return f"{edit}\n\n{self.text}" if self.text.strip() else edit


@dataclass(frozen=True, kw_only=True)
class FollowUp(Content):
    """The person's, under a comment."""

    kind = "annotation"


@dataclass(frozen=True, kw_only=True)
class Reopening(FollowUp):
    text: str = "The person reopened this thread: it is not settled."


@dataclass(frozen=True, kw_only=True)
class Verdict(Content):
    kind = "verdict"
    approves: bool
    # Of what was on screen. A verdict from ECC has none.
    sha256: str | None = None
    task_lines: tuple[int, ...] = ()
    assets: AssetHashes = ()
    # Of an approval, if the plan has a repository.
    start: Start | None = None
    lapsed: bool = False
    # An approval with edits is of the text on screen with these made, whose hash is `edited_sha256`.
    edits: tuple[str, ...] = ()
    splices: tuple[Splice, ...] = ()
    edited_sha256: str = ""
    # In Claude Code's plan mode: the agent's own edits are not asked about afterwards.
    accepts_edits: bool = False
    # The ids of the questions that it left open.
    unanswered: tuple[str, ...] = ()

    @property
    def name(self) -> Literal["approve", "request-changes"]:
        return "approve" if self.approves else "request-changes"


@dataclass(frozen=True, kw_only=True)
class Answer(Content):
    kind = "answer"
    # The question's id, and its text.
    asked: str
    question: str = ""
    choices: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Reply(Content):
    """The agent's, in the chat or under a comment."""

    kind = "chat"


@dataclass(frozen=True, kw_only=True)
class Question(Content):
    kind = "question"
    options: tuple[str, ...] = ()
    multiple: bool = False
    recommended: str = ""
    # Of the passage that it is about.
    anchor: Anchor | None = None
    span: Span | None = None


@dataclass(frozen=True)
class Message:
    number: int
    generation: int
    content: Content
    revision: int
    state: State
    at: str
    # The number of the comment that it stands under.
    thread: int | None = None
    resolved: bool = False
    # The page's own name for it, so that two tabs cannot store it twice.
    uid: str | None = None

    @property
    def from_agent(self) -> bool:
        return self.state is State.FROM_AGENT

    @property
    def id(self) -> str:
        return f"re-{self.number}" if self.from_agent else f"fb-{self.number}"

    @property
    def thread_id(self) -> str | None:
        return f"fb-{self.thread}" if self.thread else None

    @property
    def shown_state(self) -> ShownState:
        return _SHOWN_AS[self.state]


def approves(content: Content) -> bool:
    return isinstance(content, Verdict) and content.approves


def number_of(message_id: str) -> int:
    """0 for what is no id."""
    found = _ID.fullmatch(message_id)
    return int(found[1]) if found else 0
