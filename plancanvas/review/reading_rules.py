"""What the person has seen. Only having a change in view, or Mark read, can take its mark away."""

import hashlib
from collections.abc import Iterable

from plancanvas.host.settings import MAX_ASSETS
from plancanvas.review.decision import Decision
from plancanvas.review.events import Loaded, MarkedRead, Rebased, Viewed
from plancanvas.review.model import PARTLY_READ, Asset, Review
from plancanvas.review.snapshot import Snapshot


def load(decision: Decision, event: Loaded) -> None:
    """An asset starts as seen, since the line that names it is marked. Those of earlier revisions make room."""
    known = {asset.path: asset for asset in decision.review.assets}
    for path, sha256 in event.hashes:
        earlier = known.get(path) or Asset(path, sha256, sha256, event.revision)
        known[path] = earlier._replace(revision=max(earlier.revision, event.revision))
    newest = sorted(known.values(), key=lambda asset: -asset.revision)[:MAX_ASSETS]
    decision.review = decision.review._replace(assets=tuple(sorted(newest)))


def view(decision: Decision, event: Viewed) -> None:
    review, hashes = decision.review, dict(event.assets)
    assets = tuple(asset._replace(viewed=hashes.get(asset.path, asset.viewed)) for asset in review.assets)
    viewed = review.viewed | event.change_ids if review.viewed_revision == event.revision else event.change_ids
    decision.review = review._replace(viewed=viewed, viewed_revision=event.revision, assets=assets)


def unseen_among(review: Review, revision: int, ids: Iterable[str]) -> list[str]:
    """Return the ids of those changes of `revision` that have not been in view."""
    viewed = review.viewed if review.viewed_revision == revision else frozenset()
    viewed |= {asset_id(asset.path, asset.viewed) for asset in review.assets}
    return [name for name in ids if name not in viewed]


def asset_id(path: str, sha256: str) -> str:
    """Return the id of the mark that says that an asset now has this content."""
    return hashlib.sha256(f"{sha256} {path}".encode(errors="replace")).hexdigest()[:16]


def mark_read(decision: Decision, event: MarkedRead) -> None:
    view(decision, Viewed(event.revision, event.only_ids or frozenset(), event.assets))
    if event.only_ids is None:
        rebase(decision, Rebased(event.revision, event.revision, frozenset(), ends_round=True))
        return
    review = decision.review
    decision.review = review._replace(cleared=review.cleared | event.only_ids, assets=_as_read(review.assets))


def _as_read(assets: tuple[Asset, ...]) -> tuple[Asset, ...]:
    return tuple(asset._replace(read=asset.viewed) for asset in assets)


def rebase(decision: Decision, event: Rebased) -> None:
    review, baseline = decision.review, event.baseline
    if isinstance(baseline, Snapshot):
        decision.partly_read, baseline = baseline, PARTLY_READ
    assets = _as_read(review.assets) if event.ends_round else review.assets
    cleared = event.still_viewed if event.ends_round else event.still_viewed & review.cleared
    decision.review = review._replace(
        seen_revision=baseline,
        viewed=event.still_viewed,
        cleared=cleared,
        viewed_revision=event.revision,
        assets=assets,
    )


def forget_reading(decision: Decision) -> None:
    """Another plan starts with nothing marked."""
    rebase(decision, Rebased(0, None, frozenset(), ends_round=True))
    decision.review = decision.review._replace(seen_revision=None, assets=(), opened=frozenset())
