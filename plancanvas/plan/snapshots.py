"""Reads the plan and its assets as they are on disk, to judge a stored review that no daemon is watching."""

from __future__ import annotations

from contextlib import suppress

from plancanvas.errors import Failure
from plancanvas.plan.assets import Surroundings, asset_file, asset_hash
from plancanvas.plan.file import read_plan
from plancanvas.review.model import Review
from plancanvas.review.snapshot import Snapshot
from plancanvas.store.database import Database
from plancanvas.store.revisions import load_snapshot


def read_snapshot(review: Review, state_dir: str) -> Snapshot:
    """Return the plan's present text, with the hashes of the assets that its approval covers."""
    assets = tuple((path, asset_hash(real)) for path, real in covered_assets(review, state_dir).items())
    return Snapshot.of(read_plan(review.file))._replace(assets=assets)


def is_displaced(database: Database, key: str, file: str, revision: int) -> bool:
    """Return whether the review's path holds another plan than that revision."""
    # Imported here because the usual `check` never gets this far.
    from plancanvas.review.similarity import is_another_plan

    with suppress(Failure):
        return is_another_plan(load_snapshot(database, key, revision).content, read_plan(file))
    return False


def covered_assets(review: Review, state_dir: str) -> dict[str, str | None]:
    """Map the path of each asset that the approval covers to its real file."""
    if not (review.approval and review.approval.snapshot.assets):
        return {}
    around = Surroundings.of(review.file, review.project, state_dir, review.former_files)
    return {path: asset_file(around, path) for path, _ in review.approval.snapshot.assets}
