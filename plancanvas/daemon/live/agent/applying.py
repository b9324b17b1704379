"""Works out what `apply` is to write. The command does the writing, since the daemon never writes to a plan."""

from dataclasses import dataclass
from functools import partial

from plancanvas.daemon.live.live_review import LiveReview
from plancanvas.daemon.live.person import reading
from plancanvas.daemon.live.person.editing import Edited, edited, found_in, is_written
from plancanvas.errors import Failure
from plancanvas.jobs import facts
from plancanvas.review.agent_rules import is_from_earlier_round
from plancanvas.review.events import Applying, Informed
from plancanvas.review.messages import Comment, Message, Verdict, number_of


@dataclass(frozen=True)
class Application:
    # The hash of the text that the splices fit.
    sha256: str
    result: Edited
    # The ids of the wanted edits that are in the plan already.
    already: list[str]
    # The ids of the open edits that `apply` makes only when it is given their ids.
    left: list[str]


async def prepare(live: LiveReview, ids: list[str]) -> Application:
    """Combine the edits with those ids, or without ids the edits that are due."""
    await live.file.refresh()
    if live.file.problem:
        raise live.file.problem
    revision = live.review.revision
    threads = [each for each in live.conversation.threads(live.review.generation) if _suggests(each[0])]
    wanted = [_named(live, name) for name in dict.fromkeys(ids)] if ids else _due(live, threads)
    looked_at = {each.id: each for each in (*wanted, *(thread[0] for thread in threads if not thread[0].resolved))}
    done = {name for name, each in looked_at.items() if await _is_done(live, each)}
    comments = {each.id: (each.revision, _comment(each)) for each in wanted if each.id not in done}
    result = await edited(live, comments, revision)
    if result.made:
        # This is recorded before the file is written, so that no crash can leave an edit made and not recorded.
        live.record(Applying(frozenset(map(number_of, result.made)), revision, result.snapshot.sha256))
        live.previewed = "" if await reading.unseen(live) else result.snapshot.sha256
    names = [each.id for each in wanted]
    left = [] if ids else [name for name in looked_at if name not in done and name not in names]
    return Application(live.revisions.sha256(revision), result, [name for name in names if name in done], left)


async def note_written(live: LiveReview, sha256: str) -> None:
    """Store the text with that hash, which `apply` has written, even if nothing watches the plan."""
    await live.file.refresh_now()
    revision, is_previewed = live.review.revision, live.review.sha256 == live.previewed
    written = live.revisions.find(sha256)
    # A save of the person's, before or after this one, is still news to the agent.
    if written and live.review.known_revision == written - 1:
        live.note(Informed(written))
    if is_previewed and live.review.reading.baseline:
        await reading.note_viewed(live, revision, frozenset(await reading.unseen(live)))


def note_taken_back(live: LiveReview, ids: list[str]) -> None:
    """Record that `apply` gave way to a save. The edits are not made, even if the watcher saw them for a moment."""
    live.record(Applying(frozenset(map(number_of, ids)), revision=0, sha256=""))


def replaced_revisions(live: LiveReview) -> list[int]:
    """Return the revisions that `apply` has written over."""
    comments = [each.content for each in live.conversation if isinstance(each.content, Comment)]
    return sorted({comment.applying[0] for comment in comments if comment.applying and is_written(live, comment)})


def _due(live: LiveReview, threads: list[list[Message]]) -> list[Message]:
    """Return the edits that a plain `apply` makes.

    Under an approval these are its own, since any other would void it. Otherwise they are the edits of this round,
    since the agent may have declined earlier ones.
    """
    if live.standing.holds and not live.standing.is_partly_approved:
        return [_named(live, name) for name in _approved_edits(live)]
    unanswered = [thread[0] for thread in threads if len(thread) == 1 and not thread[0].resolved]
    return [each for each in unanswered if not is_from_earlier_round(each, live.conversation)]


def _approved_edits(live: LiveReview) -> tuple[str, ...]:
    receipt = live.standing.receipt
    approval = live.conversation.get(receipt.number) if receipt else None
    return approval.content.edits if approval and isinstance(approval.content, Verdict) else ()


async def _is_done(live: LiveReview, message: Message) -> bool:
    if live.standing.awaits_edits and message.id in _approved_edits(live):
        # The plan is the text that the person edited, whatever was written and undone before.
        return False
    return is_written(live, _comment(message)) or await _is_made_by_hand(live, message)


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
