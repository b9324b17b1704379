"""Fetches the marks that the rules of reading need, and records what those rules decide.

The rules are in `review/reading_rules.py` and `review/baseline.py`. Fetching takes several jobs, so each public
function holds the review's `reading_turn`.
"""

from functools import partial

from plancanvas.compare.partly_read import is_shown_by
from plancanvas.daemon.live.live_review import LiveReview
from plancanvas.daemon.live.person.marks import assets_with_hashes, marks_between, text_marks
from plancanvas.jobs import marking
from plancanvas.review import events
from plancanvas.review.baseline import Carry, MarkedLines, RoundEnd, Trial
from plancanvas.review.reading_rules import asset_id, unseen_among
from plancanvas.review.snapshot import AssetHashes, Snapshot


async def unseen(live: LiveReview) -> list[str]:
    """Return the ids of the newest revision's marks that have not been in view."""
    async with live.reading_turn:
        revision = live.review.revision
        await _catch_up(live, revision)
        marks = await marks_between(live, live.review.reading.baseline_for(revision), revision)
        return unseen_among(live.review.reading, revision, (mark.id for mark in marks))


async def note_viewed(live: LiveReview, revision: int, ids: frozenset[str]) -> None:
    """Record that these changes of `revision` were in view. A tab that was offline says so after later saves."""
    async with live.reading_turn:
        assets = tuple((asset.path, now) for asset, now in assets_with_hashes(live) if asset_id(asset.path, now) in ids)
        live.record(events.Viewed(*await _brought_up_to_date(live, revision, ids), assets))


async def mark_read(live: LiveReview, revision: int, base: int | None, assets: AssetHashes) -> None:
    """Clear the marks that the comparison of `revision` with `base` shows. None compares with the baseline."""
    async with live.reading_turn:
        await _catch_up(live, revision)
        if live.review.reading.is_past(revision):
            return
        only_ids = await _marks_shown(live, revision, base)
        if only_ids is not None:
            revision, only_ids = await _brought_up_to_date(live, revision, only_ids)
        live.record(events.MarkedRead(revision, assets, only_ids))


async def end_round(live: LiveReview, revision: int) -> None:
    """Take the marks off the viewed changes, now that the person has answered on `revision`."""
    async with live.reading_turn:
        await _catch_up(live, revision)
        reading = live.review.reading
        revision = reading.latest_in_view(revision)
        marks = await _marked_lines(live, reading.baseline_for(revision), revision)
        await _move_baseline(live, RoundEnd(reading, revision, marks), made_in=revision)


async def _marks_shown(live: LiveReview, revision: int, base: int | None) -> frozenset[str] | None:
    """Return the ids of the marks that a comparison with `base` shows or that are cleared, or None if that is all."""
    baseline = live.review.reading.baseline_for(revision)
    if not base or base == baseline or not 0 < base <= live.review.revision:
        return None
    marks, on_screen = await text_marks(live, baseline, revision), await text_marks(live, base, revision)
    known_ids = live.review.reading.cleared | {mark.id for mark in on_screen}
    changes = [mark.change for mark in on_screen]
    shown = frozenset(mark.id for mark in marks if mark.id in known_ids or is_shown_by(mark.change, changes))
    return None if len(shown) == len(marks) else shown


async def _brought_up_to_date(live: LiveReview, revision: int, ids: frozenset[str]) -> tuple[int, frozenset[str]]:
    """Return the newest revision in which anything was in view, and the ids of the marks there that these stand for."""
    await _catch_up(live, revision)
    marks = await marks_between(live, live.review.reading.baseline_for(revision), revision)
    ids &= {mark.id for mark in marks if not mark.asset}
    newest = live.review.reading.latest_in_view(revision)
    if ids and revision < newest:
        ids = await _carry(live, ids, revision, newest)
    return newest, ids


async def _catch_up(live: LiveReview, revision: int) -> None:
    """Carry what was viewed in an earlier revision to this one."""
    reading = live.review.reading
    if reading.viewed and reading.viewed_revision and reading.viewed_revision < revision:
        await _carry(live, reading.viewed, reading.viewed_revision, revision)


async def _carry(live: LiveReview, viewed: frozenset[str], viewed_in: int, revision: int) -> frozenset[str]:
    """Carry viewed marks to a later revision, and return the ids of the marks that it still has."""
    review = live.review
    marks = await _marked_lines(live, review.reading.baseline_for(viewed_in), revision)
    carry = Carry(review.reading, viewed, viewed_in, revision, marks, review.has_approved)
    await _move_baseline(live, carry, made_in=viewed_in)
    return carry.surviving


async def _move_baseline(live: LiveReview, move: RoundEnd | Carry, made_in: int) -> None:
    """Record the move. `made_in` is the revision whose changes it would absorb."""
    trial = await _trial(live, move, made_in) if move.to_absorb else None
    # Another plan may have taken this one's place while the jobs ran, and that plan has no baseline yet.
    if live.review.reading.baseline == move.reading.baseline:
        live.record(move.event(trial))


async def _trial(live: LiveReview, move: RoundEnd | Carry, made_in: int) -> Trial | None:
    """Return `made_in` with all changes undone but those to absorb, or None if the texts are too far apart."""
    base, to_absorb = move.reading.baseline_for(made_in), move.to_absorb
    to_undo = [mark.change for mark in await text_marks(live, base, made_in) if mark.id not in to_absorb]
    if not to_undo:
        return Trial(made_in)
    text = await live.revisions.work(partial(marking.undone, changes=to_undo), base, made_in)
    if text is None:
        return None
    snapshot = Snapshot.of(text.encode())
    with live.revisions.trying(snapshot) as number:
        return Trial(snapshot, await _marked_lines(live, number, move.revision))


async def _marked_lines(live: LiveReview, base: int, revision: int) -> tuple[MarkedLines, ...]:
    marks = await text_marks(live, base, revision)
    old_lines = live.revisions.source(base).lines if marks else []
    marked = []
    for mark in marks:
        first, last = mark.change.get("lines", (1, 0))
        old_first, old_last = mark.change.get("was", (1, 0))
        marked.append(MarkedLines(mark.id, range(first, last + 1), tuple(old_lines[old_first - 1 : old_last])))
    return tuple(marked)
