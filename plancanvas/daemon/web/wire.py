"""The shapes of all that the pages are sent. `contrib/generate.py` copies them to `static/common/wire.js`."""

from typing import Literal, NotRequired, TypedDict

from plancanvas.compare.change import Change
from plancanvas.errors import Failure
from plancanvas.review.codec import PageMessage
from plancanvas.review.outcomes import TextFate
from plancanvas.review.source import Span

ApprovalStatus = Literal["approved", "partly-approved", "changed", "unapproved"]
Stage = Literal["review", "in-progress", "done"]
Presence = Literal["ended", "typing", "thinking", "listening", "queued", "waiting"]
# How soon the agent would hear what the person sends.
Hearing = Literal["at-once", "next-step", "if-prompted"]
# A hook has stopped the paused agent, or will. Where no hook is known to run, the agent has been told, or has not.
PauseState = Literal["stopped", "stopping", "told", "unheard"]


class Condition(TypedDict):
    """Words that came with an approval. `id` is that of their message."""

    id: str
    text: str


class Amendment(TypedDict):
    """The names of the approved sections that have changed, and the ids of the messages with the agent's reasons."""

    sections: list[str]
    reasons: list[str]
    isDeclined: bool
    # The approved sections that unapproved text has come into.
    widened: list[str]


class Progress(TypedDict):
    """The tasks that the approval covers. `current` is the words of the one that is under way or next, or ''."""

    done: int
    total: int
    current: str
    # How many tasks outside the approved part have been ticked since the approval.
    unapproved: NotRequired[int]
    # The plan is done, and has gained nothing but notes or a status.
    hasOnlyNotes: NotRequired[bool]


class Approval(TypedDict):
    status: ApprovalStatus
    # True while the plan is approved, and also while an approval waits for its edits to be made.
    holds: bool
    approvedRevision: NotRequired[int]
    approvedSha256: NotRequired[str]
    # How many edits the approval includes, and whether they have yet to be made.
    editCount: NotRequired[int]
    awaitsEdits: NotRequired[bool]
    # The names of the covered sections. An approval of the whole plan has none.
    sections: NotRequired[list[str]]
    conditions: NotRequired[list[Condition]]
    amendment: NotRequired[Amendment]


class ErrorInfo(TypedDict):
    """A failure. `error` is in English, so the page builds its own message from `code` and `facts`."""

    code: str
    error: str
    facts: dict[str, str]


def error_info(failure: Failure) -> ErrorInfo:
    return ErrorInfo(code=failure.code, error=str(failure), facts=failure.facts)


class Review(TypedDict):
    build: str
    # This changes when `forget` deletes a review with this key, whose unsent text must not reach a later review.
    forgetToken: str
    name: str
    file: str
    quotedFile: str
    # The plan's previous path, until the person next sends something.
    movedFrom: str | None
    project: str
    label: str
    hasRepository: bool
    isPlanMode: bool
    offersAcceptEdits: bool
    confirmsInTerminal: bool
    # The revision that the agent knows, where the plan has been saved since while it was not the agent's turn.
    editedSince: int | None
    format: Literal["markdown", "html"]
    generation: int
    # The earlier generations in which something was said.
    earlierReviews: list[int]
    revision: int
    endedBy: Literal["user", "agent"] | None
    presence: Presence
    pending: int
    agentGone: bool
    hearing: Hearing
    pause: PauseState | None
    # The agent has ended this review before any approval.
    endedUnapproved: bool
    yourTurn: bool
    # The ids of the agent's questions that have no answer.
    openQuestions: list[str]
    approval: Approval
    stage: Stage
    progress: Progress | None
    verdictLost: bool
    canWrite: bool
    canApprove: bool
    canWithdraw: bool
    # Why the plan on disk cannot be shown.
    problem: ErrorInfo | None
    folderUrl: str
    pageName: str
    opened: list[str]
    changedFiles: list[str]
    # A folder's files that are not UTF-8. Each is listed as a document that holds only its hash.
    unshownFiles: list[str]
    assets: dict[str, str]
    changedAssets: list[str]
    mermaid: list[str]
    # The other origins that the plan may load from, and whether each is remembered for every plan.
    hosts: dict[str, bool]


class Message(PageMessage):
    """A message has the fields that `review/messages.py` marks for its kind. Only the agent's have `html`."""

    html: NotRequired[str]


class EarlierDocument(TypedDict):
    """A document of an earlier plan. Markdown has `html`, and any other format is shown as its `text`."""

    path: str
    text: str
    html: NotRequired[str]


class EarlierReview(TypedDict):
    """An earlier generation's messages, and the text that the person last judged or wrote about."""

    messages: list[Message]
    revision: int
    documents: list[EarlierDocument]


class Revision(TypedDict):
    number: int
    sha256: str
    at: str
    # The revision only moved tasks forward.
    isTick: bool


class StatePush(TypedDict):
    """The review's state. With `fresh` the lists replace the page's own, and otherwise they hold what is new."""

    type: Literal["state"]
    state: Review
    fresh: bool
    messages: list[Message]
    revisions: list[Revision]


class StoredDraft(TypedDict):
    """An unsent comment, or the text of a box, as JSON. The value is null once the draft is sent or discarded."""

    name: str
    version: str
    value: str | None


class DraftsPush(TypedDict):
    """All of the review's drafts if `fresh` is set, and otherwise the drafts that have changed."""

    type: Literal["drafts"]
    fresh: bool
    drafts: list[StoredDraft]


class PlanDocument(TypedDict):
    """A document of the plan. Its line 1 is the plan's line `offset + 1`. A one-file plan's has an empty path."""

    path: str
    format: Literal["markdown", "html", "text"]
    offset: int
    last: int
    # Whether the document is shown as raw lines, since it was too slow to format.
    isUnformatted: bool


class PlanContent(TypedDict):
    """The lists that make up a plan. A block is a first line and an id. `html` has the new blocks' HTML, by id.

    The outline has each heading's line, level, text and id.
    """

    lines: list[str]
    blocks: list[tuple[int, str]]
    html: list[tuple[str, str]]
    outline: list[tuple[int, int, str, str]]
    tasks: list[str]


class PlanPush(PlanContent):
    """A revision, as a change to the one that the page has.

    For each list, `kept` counts the entries that the page keeps at the start and at the end, and the pushed list goes
    between them. The kept blocks and headings at the end move by the number of lines added.
    `source` is set if the plan is shown as raw lines.
    """

    type: Literal["plan"]
    revision: int
    sha256: str
    source: bool
    documents: list[PlanDocument]
    title: str
    kept: dict[str, tuple[int, int]]


class PiecePush(PlanContent):
    """The start of the next PlanPush's lists, where they are too much for one message."""

    type: Literal["piece"]


class Placement(TypedDict):
    state: Literal["same", "changed", "detached"]
    span: Span | None
    diff: NotRequired[list[tuple[Literal["same", "del", "ins"], str]]]


class Mark(Change):
    """A marked change. With `asset`, that file changed and `lines` name it. Without `was`, no words can be shown."""

    id: str
    asset: str
    # The document that `was` starts in, and its line there. Line 0 is its name.
    wasIn: tuple[str, int] | None
    # Only an amendment's mark says whether it only adds words to a finished task, and names its section.
    bearing: Literal["work", "note", ""]
    section: str


class MarksPush(TypedDict):
    """Where the comments stand in a revision, and what changed since `base`. Old blocks are HTML and a first line.

    A `base` of -1 is what the person has read, where that lies between two revisions.
    """

    type: Literal["marks"]
    revision: int
    sha256: str
    base: int
    baseSha256: str
    source: bool
    placements: dict[str, Placement]
    changes: list[Mark]
    oldBlocks: list[tuple[str, int]]
    # The changes are those since the approved text, within the approved sections.
    isAmendment: bool


class SectionChoice(TypedDict):
    """A section or document that can be approved by itself, under its `name`. Its lines include its subsections."""

    name: str
    title: str
    depth: int
    first: int
    last: int


class SectionsPush(TypedDict):
    """A revision's sections. `covered` has the first and last line of each stretch that a partial approval covers."""

    type: Literal["sections"]
    sha256: str
    choices: list[SectionChoice]
    covered: list[tuple[int, int]]


class Tracked(TypedDict):
    """The changes from the edited text back to the text on screen. A tick is a line and its new state."""

    changes: list[Change]
    oldBlocks: list[tuple[str, int]]
    ticks: list[tuple[int, str]]


class Preview(TypedDict):
    """The plan with the person's edits. `conflicts` has the edits that cannot be made, by their uid."""

    editedSha256: str
    conflicts: dict[str, Literal["changed", "overlaps", "unfit"]]
    tracked: Tracked
    sections: list[SectionChoice]


class Outcome(TypedDict):
    """What has come of a comment since the person last wrote in its thread."""

    # The id of the person's last message in the thread, and whether the agent has received that message.
    since: str
    isDelivered: bool
    name: Literal["applied", "replied", "changed", "nothing"]
    hasReply: bool
    text: TextFate


class RoundPush(TypedDict):
    """For the newest revision: the ids of the marks that have not been in view, and each comment's outcome."""

    type: Literal["round"]
    sha256: str
    assets: dict[str, str]
    unseen: list[str]
    # Whether `unseen` is about the marks of an amendment.
    isAmendment: bool
    outcomes: dict[str, Outcome]


class LinkTarget(TypedDict):
    """Where a link leads: to a `document` of the plan, to the `url` of a file that a tab can show, or to neither."""

    name: str
    exists: bool
    document: NotRequired[str]
    url: NotRequired[str]


class Reference(TypedDict):
    """A file or symbol of the repository that the plan names at `span`. See `checks/references.py`."""

    span: Span
    text: str
    status: Literal["found", "new", "missing"]
    path: str
    lines: tuple[int, int] | None
    symbol: str
    candidates: list[tuple[str, int]]
    lacks: Literal["file", "lines", "symbol", ""]
    nearest: str
    # The document's path, if the file is one of the plan's own documents.
    document: str | None


class PlannedFile(TypedDict):
    """A file of the plan's footprint, with the lines of the plan that list it."""

    path: str
    intent: Literal["create", "change", "delete"]
    lines: list[int]
    exists: bool


class References(TypedDict):
    sha256: str
    references: list[Reference]
    # None if the repository could not be asked, which is not the same as a plan that lists no files.
    footprint: list[PlannedFile] | None


class Diff(TypedDict):
    change: Literal["added", "modified", "deleted", "renamed"]
    formerPath: str
    # For each line of the diff, its number when the work began and now, or 0 where it is absent.
    numbers: list[tuple[int, int]]
    # How many more lines the diff has than are sent.
    leftOut: int
    # The approved commit, if the file is compared with that because the work could not be told from other changes.
    comparedWith: str


class Code(TypedDict):
    """A file, its diff, a folder's entries, or an error. A line is pairs of text and CSS class.

    Markdown also has `html`. If the request already knows the `version`, the answer has only that and the path.
    """

    path: str
    version: NotRequired[str]
    lines: NotRequired[list[list[tuple[str, str]]]]
    diff: NotRequired[Diff]
    html: NotRequired[str]
    entries: NotRequired[list[str]]
    error: NotRequired[ErrorInfo]


class Touched(TypedDict):
    path: str
    change: NotRequired[Literal["added", "modified", "deleted", "renamed"]]
    added: NotRequired[int]
    removed: NotRequired[int]
    kind: NotRequired[Literal["lock", "test"]]
    despite: NotRequired[Literal["keep", "read", "remain", "create", "delete", "unapproved"]]
    # Only an untouched file has this.
    intent: NotRequired[Literal["create", "change", "delete"]]


class AuditSummary(TypedDict):
    """How many files have changed, how many of them depart from the plan, and the lines added and removed."""

    changed: int
    surprises: int
    added: int
    removed: int


class Audit(TypedDict):
    """The touched files, grouped by `checks/audit_groups.py`. With `error` and no `isAnyway`, the lists are empty."""

    summary: AuditSummary
    unplanned: list[Touched]
    against: list[Touched]
    planned: list[Touched]
    alongside: list[Touched]
    # The plan says that these files change, and they have not.
    untouched: list[Touched]
    # Where the work may have been done, if nothing has changed here.
    otherWorktrees: list[str]
    # The worktree that was compared, if it is not the one that the plan was approved in.
    worktree: NotRequired[str]
    error: NotRequired[ErrorInfo]
    # With `error`, the commit that can be compared with anyway, and whether the lists are that comparison.
    approvedCommit: NotRequired[str]
    isAnyway: NotRequired[bool]


class GonePush(TypedDict):
    type: Literal["gone"]


class PongPush(TypedDict):
    type: Literal["pong"]


class ErrorPush(ErrorInfo):
    type: Literal["error"]


class EarlyChanges(TypedDict):
    """The project's files that changed between `open` and the approval. Only the first paths are listed."""

    count: int
    paths: list[str]
    # The plan has been approved, so the list no longer changes.
    isFinal: bool


class InboxEntry(TypedDict):
    key: str
    url: str
    title: str
    name: str
    file: str
    project: str
    updatedAt: str
    endedBy: Literal["user", "agent"] | None
    presence: Presence
    pending: int
    approval: ApprovalStatus
    awaitsEdits: bool
    stage: Stage
    progress: Progress | None
    # An amendment waits for the person to accept or decline it.
    hasAmendment: bool
    agentGone: bool
    hearing: Hearing
    isPaused: bool
    yourTurn: bool


class InboxPush(TypedDict):
    type: Literal["inbox"]
    build: str
    reviews: list[InboxEntry]


Push = (
    StatePush
    | DraftsPush
    | PlanPush
    | PiecePush
    | MarksPush
    | SectionsPush
    | RoundPush
    | GonePush
    | PongPush
    | ErrorPush
    | InboxPush
)
