"""What `apply` is to write. The command writes it: the daemon never does."""

from dataclasses import dataclass
from functools import partial

from plancanvas.daemon.service import reading
from plancanvas.daemon.service.editing import Edited, edited, found_in, is_written
from plancanvas.daemon.service.live_review import LiveReview
from plancanvas.errors import Failure
from plancanvas.review.events import Applying, Informed
from plancanvas.review.messages import Comment, Message, Verdict, number_of
from plancanvas.work import facts


@dataclass(frozen=True)
class Application:
    # Of the plan that the splices are for.
    sha256: str
    result: Edited
    already: list[str]
    # Open edits that were not named, and are not made unasked.
    left: list[str]


async def prepare(live: LiveReview, ids: list[str]) -> Application:
    await live.file.refresh()
    if live.file.problem:
        raise live.file.problem
    revision = live.review.revision
    threads = [each for each in live.conversation.threads(live.review.generation) if _suggests(each[0])]
    wanted = [_named(live, name) for name in dict.fromkeys(ids)] if ids else _due(live, threads)
    looked_at = {each.id: each for each in (*wanted, *(thread[0] for thread in threads if not thread[0].resolved))}
    done = {name for name, each in looked_at.items() if is_written(live, _comment(each))}
    done |= {name for name, each in looked_at.items() if name not in done and await _is_made_by_hand(live, each)}
    comments = {each.id: (each.revision, _comment(each)) for each in wanted if each.id not in done}
    result = await edited(live, comments, revision)
    if result.made:
        # Before the file is written, so that no crash can leave an edit made and not known to be.
        live.record(Applying(frozenset(map(number_of, result.made)), revision, result.snapshot.sha256))
        live.previewed = "" if await reading.unseen(live) else result.snapshot.sha256
    names = [each.id for each in wanted]
    left = [] if ids else [name for name in looked_at if name not in done and name not in names]
    return Application(live.revisions.sha256(revision), result, [name for name in names if name in done], left)


async def note_written(live: LiveReview) -> None:
    """That write is whole, and must be a revision even if nothing watches the plan."""
    live.file.refresh_now()
    revision, is_previewed = live.review.revision, live.review.sha256 == live.previewed
    live.note(Informed(revision))
    if is_previewed and live.review.seen_revision:
        await reading.note_viewed(live, revision, frozenset(await reading.unseen(live)))


def _due(live: LiveReview, threads: list[list[Message]]) -> list[Message]:
    """Any edit but an approval's own would void it. One that has been answered under may have been declined."""
    standing = live.standing
    if standing.receipt and standing.holds:
        approval = live.conversation.get(standing.receipt.number)
        edits = approval.content.edits if approval and isinstance(approval.content, Verdict) else ()
        return [_named(live, name) for name in edits]
    return [thread[0] for thread in threads if len(thread) == 1 and not thread[0].resolved]


def _named(live: LiveReview, name: str) -> Message:
    message = live.conversation.get(number_of(name))
    if message is None or not _suggests(message):
        advice = "`{cli} threads {file}` lists the comments that have a `suggestion`. Nothing was written."
        raise Failure("bad-request", f"{name[:40]!r} is no edit of this plan.", advice)
    return message


def _suggests(message: Message) -> bool:
    return isinstance(message.content, Comment) and message.content.suggestion is not None


def _comment(message: Message) -> Comment:
    assert isinstance(message.content, Comment)
    return message.content


async def _is_made_by_hand(live: LiveReview, message: Message) -> bool:
    comment, revision = _comment(message), live.review.revision
    suggestion, span = comment.suggestion, comment.span
    then, now = live.revisions.source(message.revision), live.revisions.source(revision)
    if not (suggestion and span) or then is now or live.standing.awaits_edits:
        return False
    if await found_in(live, comment, message.revision, revision) and suggestion.old not in suggestion.new:
        return False
    return await live.revisions.work(
        partial(facts.was_applied, suggestion=suggestion, span=span), message.revision, revision
    )
