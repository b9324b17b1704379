"""Which changes are marked, and which of those the person has yet to see.

Marks are the difference from a baseline. When a round ends, the changes that were in view go into the baseline, and
the others do not. The baseline may then be a text that was never saved.
"""

from dataclasses import dataclass
from functools import partial

from plancanvas.compare.partly_read import is_shown_by
from plancanvas.daemon.live.live_review import LiveReview
from plancanvas.daemon.live.person.marks import assets_with_hashes, marks_between, text_marks
from plancanvas.jobs import marking
from plancanvas.jobs.marking import Mark
from plancanvas.review import events
from plancanvas.review.model import Review
from plancanvas.review.reading_rules import asset_id, unseen_among
from plancanvas.review.snapshot import AssetHashes, Snapshot
from plancanvas.review.source import Source


async def unseen(live: LiveReview) -> list[str]:
    """The ids of the newest revision's marks that have not been in view."""
    async with live.reading_turn:
        revision = live.review.revision
        await _catch_up(live, revision)
        marks = await marks_between(live, live.review.baseline(revision), revision)
        return unseen_among(live.review, revision, (mark.id for mark in marks))


async def note_viewed(live: LiveReview, revision: int, ids: frozenset[str]) -> None:
    """Record that these changes of `revision` were in view. A tab that was offline says so after later saves."""
    async with live.reading_turn:
        assets = tuple((asset.path, now) for asset, now in assets_with_hashes(live) if asset_id(asset.path, now) in ids)
        live.record(events.Viewed(*await _brought_up_to_date(live, revision, ids), assets))


async def mark_read(live: LiveReview, revision: int, base: int | None, assets: AssetHashes) -> None:
    """Clear the marks that the comparison of `revision` with `base` shows. None compares with the baseline."""
    async with live.reading_turn:
        await _catch_up(live, revision)
        baseline = live.review.baseline(revision)
        if revision < (live.review.seen_revision or 0):
            return
        marks = read = await text_marks(live, baseline, revision)
        if base and base != baseline and 0 < base <= live.review.revision:
            shown = await text_marks(live, base, revision)
            done, changes = live.review.cleared | {mark.id for mark in shown}, [mark.change for mark in shown]
            read = [mark for mark in marks if mark.id in done or is_shown_by(mark.change, changes)]
        if len(read) == len(marks):
            live.record(events.MarkedRead(revision, assets))
        else:
            newest, ids = await _brought_up_to_date(live, revision, frozenset(mark.id for mark in read))
            live.record(events.MarkedRead(newest, assets, only_ids=ids))


async def end_round(live: LiveReview, revision: int) -> None:
    """The person has answered on `revision`."""
    async with live.reading_turn:
        await _catch_up(live, revision)
        review, revision = live.review, max(revision, live.review.viewed_revision or 0)
        base = review.baseline(revision)
        staying = [mark for mark in await text_marks(live, base, revision) if mark.id not in review.viewed]
        event = events.Rebased(base if staying else revision, revision, review.viewed if staying else frozenset(), True)
        if staying and review.viewed:
            attempt = await _undone(live, staying, base, revision, revision)
            if attempt and {mark.id for mark in attempt.marks} == {mark.id for mark in staying}:
                event = events.Rebased(attempt.snapshot, revision, frozenset(), True)
        _record_in_same_review(live, review, event)


async def _brought_up_to_date(live: LiveReview, revision: int, ids: frozenset[str]) -> tuple[int, frozenset[str]]:
    """Return the newest revision in which anything was in view, and the ids of the marks there that these stand for."""
    await _catch_up(live, revision)
    marks = await marks_between(live, live.review.baseline(revision), revision)
    ids &= {mark.id for mark in marks if not mark.asset}
    newest = max(revision, live.review.viewed_revision or 0)
    if ids and revision < newest:
        ids = await _carry(live, ids, revision, newest)
    return newest, ids


async def _catch_up(live: LiveReview, revision: int) -> None:
    viewed, seen_in = live.review.viewed, live.review.viewed_revision
    if viewed and seen_in and seen_in < revision:
        await _carry(live, viewed, seen_in, revision)


async def _carry(live: LiveReview, viewed: frozenset[str], seen_in: int, revision: int) -> frozenset[str]:
    """Carry changes that were in view to a later revision, and return the ids of those that it still has.

    A change that has changed again, or back, goes into the baseline, so that it is compared with how it was seen.
    """
    review = live.review
    base = review.baseline(seen_in)
    marks = await text_marks(live, base, revision)
    present = viewed & {mark.id for mark in marks}
    still_viewed = present | review.viewed if review.viewed_revision == revision else present
    baseline: int | Snapshot = base
    # Under an approval it is the departure from that which counts.
    if present != viewed and not review.has_approved:
        others = [mark for mark in await text_marks(live, base, seen_in) if mark.id not in viewed - present]
        if not others:
            baseline = seen_in
        elif attempt := await _undone(live, others, base, seen_in, revision):
            unseen = [mark for mark in marks if mark.id not in still_viewed]
            baseline = attempt.snapshot if _covers(attempt, unseen, live.revisions.source(base)) else base
    _record_in_same_review(live, review, events.Rebased(baseline, revision, still_viewed, False))
    return present


def _record_in_same_review(live: LiveReview, before: Review, event: events.Rebased) -> None:
    """Unless another plan has taken its place meanwhile, which has no baseline yet."""
    if live.review.seen_revision == before.seen_revision:
        live.record(event)


@dataclass(frozen=True)
class _Attempt:
    """At a new baseline, with the marks that it would give."""

    snapshot: Snapshot
    source: Source
    marks: list[Mark]


async def _undone(live: LiveReview, marks: list[Mark], base: int, made_in: int, revision: int) -> _Attempt | None:
    """The revision `made_in` without those of its changes, as a baseline for `revision`."""
    text = await live.revisions.work(partial(marking.undone, changes=[mark.change for mark in marks]), base, made_in)
    if text is None:
        return None
    snapshot = Snapshot.of(text.encode())
    with live.revisions.trying(snapshot) as number:
        return _Attempt(snapshot, live.revisions.source(number), await text_marks(live, number, revision))


def _covers(attempt: _Attempt, marks: list[Mark], old: Source) -> bool:
    """Whether all those stay marked, if perhaps grouped otherwise."""
    found = [mark.change for mark in attempt.marks]
    lines = {line for change in found if "lines" in change for line in _between(change["lines"])}
    former = {attempt.source.lines[line - 1] for change in found if "was" in change for line in _between(change["was"])}
    return all(
        not lines.isdisjoint(_between(change["lines"]))
        if "lines" in change
        else old.lines[change["was"][0] - 1] in former
        for change in (mark.change for mark in marks)
    )


def _between(lines: tuple[int, int]) -> range:
    return range(lines[0], lines[1] + 1)
