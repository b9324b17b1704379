"""The plan as it is on disk, for judging a stored review where no daemon watches it."""

from __future__ import annotations

from plancanvas.assets import asset_hash
from plancanvas.planfile import read_plan
from plancanvas.review.model import Review
from plancanvas.review.snapshot import Snapshot


def read_snapshot(file: str, review: Review) -> Snapshot:
    covered = review.approval.snapshot.assets if review.approval else ()
    assets = tuple((path, asset_hash(file, path)) for path, _ in covered)
    return Snapshot.of(read_plan(file))._replace(assets=assets)
