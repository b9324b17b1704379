"""Which changes are marked, and which of those the person has yet to see.

Marks are the difference from a baseline. When a round ends, the changes that were in view go into the baseline, and
the others do not. The baseline may then be a text that was never saved.
"""

import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from plancanvas.assets import asset_file
from plancanvas.daemon.service.live_review import LiveReview
from plancanvas.review import events
from plancanvas.review.model import Asset
from plancanvas.review.snapshot import AssetHashes, Snapshot
from plancanvas.review.ticks import lines_set_back

# Comparing and rendering are slow to import, and the daemon starts without them.
if TYPE_CHECKING:
    from plancanvas.compare.changes import Change


@dataclass(frozen=True)
class Mark:
    id: str
    change: "Change"
    # Where it is a file beside the plan that changed. The change is then the line that names it.
    asset: str = ""


async def note_assets(live: LiveReview, revision: int) -> dict[str, int]:
    """Those that the revision names, each with its line."""
    from plancanvas.render.loaded_files import loaded_files

    document = await live.revisions.document(revision)
    named = await live.revisions.derived("assets", [revision], lambda: loaded_files(document))
    named = {path: line for path, line in named.items() if asset_file(live.file.path, path)}
    live.note(events.Loaded(revision, live.assets.hashes(live.file.path, named)))
    return named


async def marks_between(live: LiveReview, base: int, revision: int) -> list[Mark]:
    """In reading order. The newest revision has those of its assets too, and of tasks that were set back."""
    marks = await _text_marks(live, base, revision)
    if revision != live.review.revision:
        return marks
    lines = await note_assets(live, revision)
    others = [_line_mark(f"task {line}", line) for line in _tasks_set_back(live)]
    for asset, now in _with_hashes(live):
        if now != asset.read or now != asset.viewed:
            others.append(_line_mark(_asset_id(asset.path, now), lines.get(asset.path, 1), asset.path))
    return sorted([*marks, *others], key=_first_line) if others else marks


async def unseen(live: LiveReview) -> list[str]:
    """The ids of the newest revision's marks that have not been in view."""
    async with live.reading_turn:
        revision = live.review.revision
        await _catch_up(live, revision)
        marks = await marks_between(live, live.review.baseline(revision), revision)
        viewed = live.review.viewed if live.review.viewed_revision == revision else frozenset()
        viewed |= {_asset_id(asset.path, asset.viewed) for asset in live.review.assets}
        return [mark.id for mark in marks if mark.id not in viewed]


async def note_viewed(live: LiveReview, revision: int, ids: frozenset[str]) -> None:
    async with live.reading_turn:
        if revision < (live.review.viewed_revision or 0):
            return
        await _catch_up(live, revision)
        marks = await marks_between(live, live.review.baseline(revision), revision)
        assets = tuple((asset.path, now) for asset, now in _with_hashes(live) if _asset_id(asset.path, now) in ids)
        live.record(events.Viewed(revision, ids & {mark.id for mark in marks if not mark.asset}, assets))


async def mark_read(live: LiveReview, revision: int, assets: AssetHashes) -> None:
    async with live.reading_turn:
        live.record(events.MarkedRead(revision, assets))


async def end_round(live: LiveReview, revision: int) -> None:
    """The person has answered on `revision`."""
    async with live.reading_turn:
        await _catch_up(live, revision)
        review = live.review
        if review.viewed and review.viewed_revision:
            await _take_in(live, review.viewed_revision, review.viewed, ends_round=True)
            return
        baseline = review.baseline(revision)
        is_read = baseline < revision and not await _text_marks(live, baseline, revision)
        live.record(events.Rebased(revision if is_read else baseline, review.viewed_revision, frozenset(), True))


async def _catch_up(live: LiveReview, revision: int) -> None:
    """A change that was in view and has changed again, or back, is compared with how it was seen."""
    review = live.review
    if not review.viewed or not review.viewed_revision or review.viewed_revision >= revision:
        return
    present = {mark.id for mark in await _text_marks(live, review.baseline(revision), revision)}
    # Under an approval it is the departure from that which counts.
    if review.viewed - present and not review.has_approved:
        await _take_in(live, review.viewed_revision, review.viewed - present, ends_round=False)
    live.record(events.Rebased(live.review.baseline(revision), revision, live.review.viewed & present, False))


async def _take_in(live: LiveReview, revision: int, ids: frozenset[str], ends_round: bool) -> None:
    """Puts those changes of `revision` into the baseline. If that would cost another its mark, they stay marked."""
    review = live.review
    marks = await _text_marks(live, review.baseline(revision), revision)
    staying = [mark for mark in marks if mark.id not in ids]
    baseline = await _without(live, staying, review.baseline(revision), revision) if staying else revision
    if live.review.generation != review.generation:
        return
    if baseline is None:
        live.record(events.Rebased(review.baseline(revision), revision, review.viewed, ends_round))
    else:
        live.record(events.Rebased(baseline, revision, review.viewed - ids, ends_round))


async def _without(live: LiveReview, marks: list[Mark], base: int, revision: int) -> Snapshot | None:
    from plancanvas.compare.partly_read import with_changes_undone

    old, new = live.revisions.source(base), live.revisions.source(revision)
    text = await live.revisions.in_thread(lambda: with_changes_undone([mark.change for mark in marks], old, new))
    if text is None:
        return None
    snapshot = Snapshot.of(text.encode())
    with live.revisions.trying(snapshot) as number:
        found = await _text_marks(live, number, revision)
    return snapshot if {mark.id for mark in marks} <= {mark.id for mark in found} else None


async def _text_marks(live: LiveReview, base: int, revision: int) -> list[Mark]:
    from plancanvas.compare.changes import list_changes
    from plancanvas.compare.partly_read import change_ids

    revisions = live.revisions
    if revisions.sha256(base) == revisions.sha256(revision):
        return []
    old, new, comparison = (
        revisions.source(base),
        revisions.source(revision),
        await revisions.comparison(base, revision),
    )

    def compare() -> list[Mark]:
        changes = list_changes(comparison)
        return list(map(Mark, change_ids(changes, old, new), changes))

    return await revisions.derived("marks", [base, revision], compare)


def _tasks_set_back(live: LiveReview) -> list[int]:
    """A tick is no change to read, but here it is all that voids the approval."""
    approval, on_disk = live.review.approval, live.file.snapshot
    if not (approval and approval.is_last_verdict and on_disk) or live.file.problem:
        return []
    return lines_set_back(approval.snapshot.content, on_disk.content, approval.task_lines) or []


def _with_hashes(live: LiveReview) -> list[tuple[Asset, str]]:
    now = dict(live.asset_hashes)
    return [(asset, now[asset.path]) for asset in live.review.assets if asset.path in now]


def _asset_id(path: str, sha256: str) -> str:
    return hashlib.sha256(f"{sha256} {path}".encode(errors="replace")).hexdigest()[:16]


def _line_mark(name: str, line: int, asset: str = "") -> Mark:
    return Mark(name.replace(" ", "-"), {"kind": "changed", "lines": (line, line), "edits": []}, asset)


def _first_line(mark: Mark) -> float:
    return mark.change["lines"][0] if "lines" in mark.change else mark.change["after"] + 0.5
