"""Which review a path leads to, once plans have moved. It only reads, so `check` and the daemon agree."""

from __future__ import annotations

import os
from contextlib import suppress

from plancanvas.errors import Failure
from plancanvas.git import repository_of
from plancanvas.joined import split_documents
from plancanvas.planfile import file_stamp, read_plan
from plancanvas.review.model import Review
from plancanvas.store.database import Database
from plancanvas.store.reviews import find_key, load_review
from plancanvas.store.revisions import list_revisions, load_snapshot

# Most plans are where they were, and a command pays for each import.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from plancanvas.store.move_search import Search, Trace


def locate(database: Database, file: str) -> tuple[str, str] | None:
    """The review's key, and where its plan is now."""
    key, is_there = find_key(database, file), os.path.exists(file)
    if key and is_there:
        return key, file
    sql = "SELECT key FROM reviews WHERE ? IN (SELECT value FROM json_each(former_files)) ORDER BY updated_at DESC"
    keys = [key] if key else [row["key"] for row in database.rows(sql, file)]
    for review in filter(None, (load_review(database, each) for each in keys)):
        if not is_there:
            return review.key, whereabouts(database, review)
        if _has_come_back(database, review, file):
            return review.key, file
    return _arrived_at(database, file) if is_there else None


def whereabouts(database: Database, review: Review, search: Search | None = None) -> str:
    """Where its plan is now. That is the stored path unless another is beyond doubt."""
    if review.former_files and _has_come_back(database, review, review.former_files[-1]):
        return review.former_files[-1]
    if os.path.lexists(review.file) or not review.revision:
        return review.file
    from plancanvas.store.move_search import Search

    places = (search or Search()).places_of(_trace(database, review))
    is_its_own = len(places) == 1 and not find_key(database, places[0]) and _claimant(database, places[0]) == review.key
    return places[0] if is_its_own else review.file


def project_after(review: Review, file: str) -> str:
    project = os.path.realpath(review.project)
    return repository_of(file) or (project if os.path.isdir(project) else os.path.dirname(file))


def review_holding(database: Database, file: str) -> tuple[str, str] | None:
    """The key and path of the nearest reviewed folder that has this file as a document, or had it last."""
    folder, top = file, repository_of(file) or "/"
    while folder != top:
        folder = os.path.dirname(folder)
        found = locate(database, folder)
        review = load_review(database, found[0]) if found else None
        if found and review and os.path.relpath(file, folder) in _documents(database, review, found[1]):
            return found
    return None


def _documents(database: Database, review: Review, folder: str) -> set[str]:
    texts = [load_snapshot(database, review.key, review.revision).content] if review.revision else []
    texts += [review.approval.snapshot.content] if review.approval else []
    with suppress(Failure):
        texts.append(read_plan(folder))
    return {path for text in texts for path in split_documents(text)}


def _has_come_back(database: Database, review: Review, file: str) -> bool:
    """What looked like a move was a backup, if the plan's next draft then stands at the old path."""
    if not (review.is_move_tentative and os.path.exists(file)) or find_key(database, file):
        return False
    from plancanvas.review.kinship import is_reworking

    try:
        return is_reworking(load_snapshot(database, review.key, review.revision).content, read_plan(file))
    except Failure:
        return False


def _arrived_at(database: Database, file: str) -> tuple[str, str] | None:
    key = _claimant(database, file)
    review = load_review(database, key) if key else None
    if review is None:
        return None
    from plancanvas.store.move_search import Search

    return (review.key, file) if Search().places_of(_trace(database, review), also=file) == [file] else None


def _claimant(database: Database, file: str) -> str | None:
    """Of the reviews whose plan is gone, the one that has the best evidence of being this file's."""
    inode = str(next(iter(file_stamp(file)), ""))
    sql = "SELECT key, file FROM reviews WHERE revision > 0 AND (inode = ? OR instr(?, rtrim(project, '/') || '/') = 1)"
    gone = [key for key, stored in database.rows(sql, inode, file) if not os.path.lexists(stored)]
    if not gone:
        return None
    from plancanvas.store.move_search import evidence_for

    reviews = filter(None, (load_review(database, key) for key in gone))
    rated = {review.key: evidence_for(_trace(database, review), file) for review in reviews}
    best = [key for key, evidence in rated.items() if evidence and evidence == max(rated.values())]
    return best[0] if len(best) == 1 else None


def _trace(database: Database, review: Review) -> Trace:
    from plancanvas.store.move_search import Trace

    (newest,) = list_revisions(database, review.key, [review.revision])
    seen_at = max(newest.at, review.approval.at if review.approval else "")
    content = load_snapshot(database, review.key, review.revision).content
    return Trace(review.file, os.path.realpath(review.project), review.inode, content, seen_at)
