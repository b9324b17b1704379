"""All that can happen to a review."""

from dataclasses import dataclass

from plancanvas.review.messages import Content, Question, State
from plancanvas.review.model import Phase
from plancanvas.review.snapshot import AssetHashes, Snapshot

# A process's pid and start time. None where the agent cannot be told.
Agent = tuple[int, float] | None


# The person's.


@dataclass(frozen=True)
class Item:
    # Names it in a refusal.
    label: str
    content: Content
    revision: int
    uid: str = ""
    # The id of a message in the thread that it goes under.
    thread: str = ""


@dataclass(frozen=True)
class Sent:
    items: tuple[Item, ...]
    # The one on screen.
    revision: int
    ends_review: bool
    # The verdicts that the person knew of when they approved, by id or uid. None where the sender does not say.
    known_verdicts: frozenset[str] | None = None


@dataclass(frozen=True)
class Resolved:
    thread: str
    resolved: bool


@dataclass(frozen=True)
class Shown:
    revision: int


@dataclass(frozen=True)
class DocumentShown:
    path: str


@dataclass(frozen=True)
class Viewed:
    revision: int
    change_ids: frozenset[str]
    assets: AssetHashes


@dataclass(frozen=True)
class MarkedRead:
    revision: int
    assets: AssetHashes
    # The marks to clear, where the comparison on screen did not show all that there are.
    only_ids: frozenset[str] | None = None


@dataclass(frozen=True)
class Rebased:
    """Changes that were in view have gone into the baseline."""

    baseline: int | Snapshot
    # The revision that `still_viewed` are changes of.
    revision: int | None
    still_viewed: frozenset[str]
    ends_round: bool


# The agent's.


@dataclass(frozen=True)
class Opened:
    agent: Agent
    reopen: bool = False
    # A review that has been decided or ended gives way to a new one, which asks again.
    anew: bool = False
    # The plan is not the one that the agent ended the review on, ticks aside.
    differs_from_ended: bool = False
    # It differs, but is still that plan and not another in the same file.
    is_reworking: bool = False


@dataclass(frozen=True)
class Response:
    text: str
    to: str = ""
    resolve: bool = False


@dataclass(frozen=True)
class Replied:
    responses: tuple[Response, ...]


@dataclass(frozen=True)
class Asked:
    questions: tuple[Question, ...]
    # The one that their lines are in.
    revision: int


@dataclass(frozen=True)
class Applying:
    """`apply` is about to make those edits in that revision, which then has that hash."""

    numbers: frozenset[int]
    revision: int
    sha256: str


@dataclass(frozen=True)
class Informed:
    """The agent knows the plan as it is in that revision."""

    revision: int


@dataclass(frozen=True)
class Signalled:
    agent: Agent
    is_working: bool


@dataclass(frozen=True)
class Waited:
    id: str
    # When the command started, in nanoseconds.
    since: int
    # Whether it has been parked before.
    resumed: bool
    agent: Agent


@dataclass(frozen=True)
class Offered:
    """All that is undelivered is being written to an `await`."""


@dataclass(frozen=True)
class Acknowledged:
    numbers: frozenset[int]


@dataclass(frozen=True)
class Reminded:
    """The stop hook has said that nobody listens."""


@dataclass(frozen=True)
class Ended:
    pass


@dataclass(frozen=True)
class Forgotten:
    force: bool


# The plan's.


@dataclass(frozen=True)
class Saved:
    snapshot: Snapshot
    # Whether an `await` is parked.
    is_awaited: bool = False


@dataclass(frozen=True)
class Loaded:
    revision: int
    hashes: AssetHashes


@dataclass(frozen=True)
class Titled:
    title: str


@dataclass(frozen=True)
class Moved:
    file: str
    project: str
    project_identity: str
    # The review to go back to, if a later one was started for another plan at the old path.
    generation: int | None = None


@dataclass(frozen=True)
class Located:
    """What `open` notes about the plan's place, so that the plan can be recognised later."""

    project_identity: str
    link: str


@dataclass(frozen=True)
class Imported:
    """From ECC. Each entry has its time, or ''."""

    entries: tuple[tuple[Content, State, str], ...]
    # None leaves it as it is.
    phase: Phase | None


Event = (
    (Sent | Resolved | Shown | DocumentShown | Viewed | MarkedRead | Rebased)
    | (Opened | Replied | Asked | Signalled | Waited | Offered | Acknowledged | Reminded | Ended | Forgotten)
    | (Applying | Informed)
    | (Saved | Loaded | Titled | Moved | Located | Imported)
)
