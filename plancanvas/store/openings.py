"""The repository as it was when a review was opened, and the files that had changed by its first approval."""

import json

from plancanvas.review.model import Review
from plancanvas.review.start import Start
from plancanvas.store.database import Database

_OF_REVIEW = "FROM openings WHERE key = ? AND generation = ?"


def start_at_opening(database: Database, review: Review) -> Start | None:
    row = database.row(f"SELECT start {_OF_REVIEW}", review.key, review.generation)
    return Start.stored(json.loads(row["start"])) if row else None


def changed_by_approval(database: Database, review: Review) -> list[str]:
    row = database.row(f"SELECT changed {_OF_REVIEW}", review.key, review.generation)
    return json.loads(row["changed"]) if row else []


def put_opening(database: Database, review: Review, start: Start, changed: list[str]) -> None:
    columns = {"generation": review.generation, "start": json.dumps(start), "changed": json.dumps(changed)}
    database.atomically(lambda: database.put("openings", {"key": review.key}, columns))
