"""The plan as it is on disk, for judging a stored review where no daemon watches it."""

from __future__ import annotations

from plancanvas.assets import Surroundings, asset_file, asset_hash
from plancanvas.planfile import read_plan
from plancanvas.review.model import Review
from plancanvas.review.snapshot import Snapshot


def read_snapshot(review: Review, state_dir: str) -> Snapshot:
    assets = tuple((path, asset_hash(real)) for path, real in covered_assets(review, state_dir).items())
    return Snapshot.of(read_plan(review.file))._replace(assets=assets)


def covered_assets(review: Review, state_dir: str) -> dict[str, str | None]:
    """The real file of each that the approval covers, by its path."""
    if not (review.approval and review.approval.snapshot.assets):
        return {}
    around = Surroundings.of(review.file, review.project, state_dir, review.former_files)
    return {path: asset_file(around, path) for path, _ in review.approval.snapshot.assets}
