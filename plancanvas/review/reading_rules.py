"""How events change what the person has read. Only having a change in view, or Mark read, can take its mark away."""

import hashlib
from collections.abc import Iterable

from plancanvas.host.settings import MAX_ASSETS
from plancanvas.review.events import Loaded, MarkedRead, Rebased, Viewed
from plancanvas.review.reading import PARTLY_READ, Asset, Reading
from plancanvas.review.snapshot import Snapshot


def show(reading: Reading, revision: int) -> Reading:
    """Make the first revision that the person is shown the baseline."""
    return reading._replace(baseline=reading.baseline or revision or None)


def show_document(reading: Reading, path: str) -> Reading:
    return reading._replace(opened=reading.opened | {path})


def load(reading: Reading, event: Loaded) -> Reading:
    """Note the assets that a revision loads. At the limit, the assets of earlier revisions make room.

    A new asset starts as seen, since the line that names it has a mark already.
    """
    known = {asset.path: asset for asset in reading.assets}
    for path, sha256 in event.hashes:
        earlier = known.get(path) or Asset(path, sha256, sha256, event.revision)
        known[path] = earlier._replace(revision=max(earlier.revision, event.revision))
    newest = sorted(known.values(), key=lambda asset: -asset.revision)[:MAX_ASSETS]
    return reading._replace(assets=tuple(sorted(newest)))


def view(reading: Reading, event: Viewed) -> Reading:
    hashes = dict(event.assets)
    assets = tuple(asset._replace(viewed=hashes.get(asset.path, asset.viewed)) for asset in reading.assets)
    viewed = reading.viewed_in(event.revision) | event.change_ids
    return reading._replace(viewed=viewed, viewed_revision=event.revision, assets=assets)


def mark_read(reading: Reading, event: MarkedRead) -> Reading:
    reading = view(reading, Viewed(event.revision, event.only_ids or frozenset(), event.assets))
    if event.only_ids is None:
        return rebase(reading, Rebased(event.revision, event.revision, frozenset(), ends_round=True))
    return reading._replace(cleared=reading.cleared | event.only_ids, assets=_as_read(reading.assets))


def rebase(reading: Reading, event: Rebased) -> Reading:
    return reading._replace(
        baseline=PARTLY_READ if isinstance(event.baseline, Snapshot) else event.baseline,
        viewed=event.still_viewed,
        viewed_revision=event.revision,
        cleared=event.still_viewed if event.ends_round else event.still_viewed & reading.cleared,
        assets=_as_read(reading.assets) if event.ends_round else reading.assets,
    )


def unseen_among(reading: Reading, revision: int, ids: Iterable[str]) -> list[str]:
    """Return the ids of those marks of `revision` that have not been in view."""
    viewed = reading.viewed_in(revision) | {asset_id(asset.path, asset.viewed) for asset in reading.assets}
    return [mark_id for mark_id in ids if mark_id not in viewed]


def asset_id(path: str, sha256: str) -> str:
    """Return the id of the mark that says that an asset now has this content."""
    return hashlib.sha256(f"{sha256} {path}".encode(errors="replace")).hexdigest()[:16]


def _as_read(assets: tuple[Asset, ...]) -> tuple[Asset, ...]:
    return tuple(asset._replace(read=asset.viewed) for asset in assets)
