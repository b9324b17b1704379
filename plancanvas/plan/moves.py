"""Finds the review that a path leads to, once plans have moved. Nothing is written here, so `check` and the daemon
agree.

`check` imports this module at every run and most plans have not moved, so the modules that follow a move are imported
only when needed.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from contextlib import suppress

from plancanvas.errors import Failure
from plancanvas.host.git import repository_about, repository_of
from plancanvas.plan.file import read_plan
from plancanvas.review.folder_text import split_documents
from plancanvas.review.model import Review
from plancanvas.store.database import Database
from plancanvas.store.reviews import find_key, load_review
from plancanvas.store.revisions import load_snapshot

# A review's key, and the path of its plan.
Place = tuple[str, str]


def recorded_place(database: Database, file: str) -> Place | None:
    """Look the path up without searching the disk. A path that is gone also leads to the review that once had it."""
    key = find_key(database, file)
    if os.path.exists(file):
        return (key, file) if key else None
    rows = database.rows(
        """SELECT key, file, former_files FROM reviews WHERE key = ?1 OR former_files != '[]'
        ORDER BY key IS ?1 DESC, updated_at DESC""",
        key,
    )
    for row in rows:
        if row["key"] == key or file in json.loads(row["former_files"]):
            return row["key"], row["file"]
    return None


def locate(database: Database, file: str) -> Place | None:
    """Look the path up, and search for a move that has not been recorded yet."""
    place = recorded_place(database, file)
    if place and not os.path.lexists(place[1]):
        from plancanvas.plan.move_search import find_moves

        key, recorded = place
        return key, find_moves(database, [key]).get(key, recorded)
    if place is None and os.path.exists(file) and is_any_plan_missing(database):
        from plancanvas.plan.move_search import find_arrival

        arrived = find_arrival(database, file)
        return (arrived, file) if arrived else None
    return place


def locate_displaced(database: Database, file: str) -> Place | None:
    """Search for the review whose plan has moved to this path, and whose own path now holds another plan.

    This reads the project's other reviewed plans, so it comes after `locate` and `review_holding`.
    """
    if not os.path.exists(file):
        return None
    from plancanvas.plan.move_search import find_arrival

    arrived = find_arrival(database, file, with_displaced=True)
    return (arrived, file) if arrived else None


def is_any_plan_missing(database: Database) -> bool:
    return not all(os.path.lexists(row["file"]) for row in database.rows("SELECT file FROM reviews"))


def project_after(review: Review, file: str) -> str:
    """Return the project that the review has once its plan is at this path."""

    from plancanvas.plan.projects import project_identities

    project = project_identities(set(), file).get(review.project_identity) or os.path.realpath(review.project)
    return repository_about(file, project) or (project if os.path.isdir(project) else os.path.dirname(file))


def review_holding(
    database: Database, file: str, find: Callable[[Database, str], Place | None] = locate
) -> Place | None:
    """Return the nearest reviewed folder that has this file as a document, or had it last."""
    folder, root = file, repository_of(file) or "/"
    while folder != root:
        folder = os.path.dirname(folder)
        found = find(database, folder)
        review = load_review(database, found[0]) if found else None
        if found and review and os.path.relpath(file, folder) in documents_of(database, review, found[1]):
            return found
    return None


def documents_of(database: Database, review: Review, folder: str) -> set[str]:
    """Return the paths, from the folder, of the documents that it has now, had last, or was approved with."""
    texts = [load_snapshot(database, review.key, review.revision).content] if review.revision else []
    if review.approval:
        texts.append(review.approval.snapshot.content)
    with suppress(Failure):
        texts.append(read_plan(folder))
    return {path for text in texts for path in split_documents(text)}
