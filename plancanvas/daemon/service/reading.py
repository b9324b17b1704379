"""Which changes are marked, and which of those the person has yet to see.

Marks are the difference from a baseline. When a round ends, the changes that were in view go into the baseline, and
the others do not. The baseline may then be a text that was never saved.
"""

from dataclasses import dataclass
from functools import partial

from plancanvas.daemon.service.live_review import LiveReview
from plancanvas.daemon.service.marks import asset_id, assets_with_hashes, marks_between, text_marks
from plancanvas.review import events
from plancanvas.review.model import Review
from plancanvas.review.snapshot import AssetHashes, Snapshot
from plancanvas.review.source import Source
from plancanvas.work import marking
from plancanvas.work.marking import Mark


async def unseen(live: LiveReview) -> list[str]:
    """The ids of the newest revision's marks that have not been in view."""
    async with live.reading_turn:
        revision = live.review.revision
        await _catch_up(live, revision)
        marks = await marks_between(live, live.review.baseline(revision), revision)
        viewed = live.review.viewed if live.review.viewed_revision == revision else frozenset()
        viewed |= {asset_id(asset.path, asset.viewed) for asset in live.review.assets}
        return [mark.id for mark in marks if mark.id not in viewed]


async def note_viewed(live: LiveReview, revision: int, ids: frozenset[str]) -> None:
    async with live.reading_turn:
        if revision < (live.review.viewed_revision or 0):
            return
        await _catch_up(live, revision)
        marks = await marks_between(live, live.review.baseline(revision), revision)
        assets = tuple((asset.path, now) for asset, now in assets_with_hashes(live) if asset_id(asset.path, now) in ids)
        live.record(events.Viewed(revision, ids & {mark.id for mark in marks if not mark.asset}, assets))


async def mark_read(live: LiveReview, revision: int, assets: AssetHashes) -> None:
    async with live.reading_turn:
        live.record(events.MarkedRead(revision, assets))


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


async def _catch_up(live: LiveReview, revision: int) -> None:
    """A change that was in view and has changed again, or back, is compared with how it was seen."""
    review, seen_in = live.review, live.review.viewed_revision
    if not review.viewed or not seen_in or seen_in >= revision:
        return
    base = review.baseline(seen_in)
    marks = await text_marks(live, base, revision)
    present = review.viewed & {mark.id for mark in marks}
    baseline: int | Snapshot = base
    # Under an approval it is the departure from that which counts.
    if present != review.viewed and not review.has_approved:
        others = [mark for mark in await text_marks(live, base, seen_in) if mark.id not in review.viewed - present]
        if not others:
            baseline = seen_in
        elif attempt := await _undone(live, others, base, seen_in, revision):
            unseen = [mark for mark in marks if mark.id not in review.viewed]
            baseline = attempt.snapshot if _covers(attempt, unseen, live.revisions.source(base)) else base
    _record_in_same_review(live, review, events.Rebased(baseline, revision, present, False))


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
