"""Works out which of the person's edits can be made in a revision, and what the plan then is."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Literal

from plancanvas.daemon.live.live_review import LiveReview
from plancanvas.daemon.live.placements import Pin
from plancanvas.edits.carrying import carried
from plancanvas.edits.edit import Edit, Proposal
from plancanvas.edits.on_disk import PlanFiles, aliases_in, with_line_feeds
from plancanvas.edits.renumbered import carried_past_numbers
from plancanvas.errors import Failure
from plancanvas.jobs import facts
from plancanvas.review.messages import Comment, Verdict
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.source import Source
from plancanvas.review.splices import Splice, spliced

Conflict = Literal["changed", "overlaps", "unfit"]


@dataclass(frozen=True)
class Edited:
    """A revision with some edits made, and the reason for each edit that could not be."""

    made: list[str]
    conflicts: dict[str, Conflict]
    splices: tuple[Splice, ...]
    snapshot: Snapshot


async def edited(live: LiveReview, comments: dict[str, tuple[int, Comment]], revision: int) -> Edited:
    """Make the comments' edits in `revision`. `comments` maps an id or uid to a comment and its own revision."""
    revisions, now = live.revisions, live.revisions.source(revision)
    content = revisions.snapshot(revision).content
    approval = _awaited_approval(live)
    if approval and approval.sha256 == revisions.sha256(revision) and set(approval.edits) == set(comments):
        # The person approved that very text, even if another version of plancanvas would combine the edits otherwise.
        return Edited(list(comments), {}, approval.splices, Snapshot.of(spliced(content, approval.splices)))
    conflicts: dict[str, Conflict] = {}
    edits = {}
    for name, (origin, comment) in comments.items():
        edit = await found_in(live, comment, origin, revision) if comment.suggestion else None
        if edit:
            edits[name] = edit
        else:
            conflicts[name] = "changed" if comment.suggestion else "unfit"
    files = PlanFiles(now, content, aliases_in(live.file.path, content))
    proposals = {name: Proposal(files.in_original(edit), comments[name][1].swap) for name, edit in edits.items()}
    together, clashing = await revisions.work(partial(facts.combined, proposals=proposals), revision)
    for name in comments:
        if name in clashing:
            conflicts[name] = "overlaps"
            del edits[name]
    splices = files.splices(together)
    return Edited(list(edits), conflicts, splices, Snapshot.of(spliced(content, splices)))


async def found_in(live: LiveReview, comment: Comment, origin: int, revision: int) -> Edit | None:
    """Return the comment's edit as it applies to `revision`, or None if the text that it replaces has changed."""
    assert comment.span
    pin, then = Pin(origin, comment.span), live.revisions.source(origin)
    placement = (await live.placements.place([pin], revision))[pin]
    edit, now = _edit_of(comment, then), live.revisions.source(revision)
    return carried(edit, then, now, placement.span) or carried_past_numbers(edit, then, now, placement.span)


def is_written(live: LiveReview, comment: Comment) -> bool:
    """Return whether the text that `apply` was to write for this comment has been on disk since."""
    revision, sha256 = comment.applying or (0, "")
    return bool(sha256) and (live.revisions.find(sha256) or 0) > revision


def sent_edits(live: LiveReview, uids: Collection[str]) -> dict[str, tuple[int, Comment]]:
    sent = (each for each in live.conversation if each.uid in uids)
    return {each.uid: (each.revision, each.content) for each in sent if each.uid and isinstance(each.content, Comment)}


def require_as_previewed(result: Edited, sha256: str) -> None:
    if result.conflicts or result.snapshot.sha256 != sha256:
        message = "With your edits, the plan would not be what the page showed, so it was not approved."
        raise Failure("stale", message, "Look at your edits, then approve again.", cause="stale-edits")


def _awaited_approval(live: LiveReview) -> Verdict | None:
    """Return the approval whose edits have yet to be made, if there is one."""
    standing = live.standing
    message = live.conversation.get(standing.receipt.number) if standing.receipt and standing.awaits_edits else None
    return message.content if message and isinstance(message.content, Verdict) else None


def _edit_of(comment: Comment, source: Source) -> Edit:
    """Return the comment's edit. The old text's length gives its end, since no span passes the last line's end."""
    assert comment.span
    assert comment.suggestion
    start = source.offsets(comment.span)[0]
    return Edit(start, start + len(with_line_feeds(comment.suggestion.old)), with_line_feeds(comment.suggestion.new))
