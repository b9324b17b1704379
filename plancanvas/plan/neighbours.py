"""Finds the other reviews that concern a plan: those that share a document, and those whose feedback may be missed."""

import os

from plancanvas.host.settings import is_kept_copy
from plancanvas.plan.moves import documents_of
from plancanvas.review.model import Review
from plancanvas.store.backlog import backlog
from plancanvas.store.database import Database
from plancanvas.store.reviews import load_review


def overlapping(database: Database, review: Review) -> list[tuple[str, str]]:
    """Return the key and path of each review that has a document in common with this one."""
    sql = "SELECT key, file FROM reviews WHERE instr(file, ?1 || '/') = 1 OR instr(?1, file || '/') = 1"
    nested = [load_review(database, key) for key, file in database.rows(sql, review.file) if os.path.exists(file)]
    own = _document_files(database, review) if nested else set()
    return [(other.key, other.file) for other in nested if other and own & _document_files(database, other)]


def _document_files(database: Database, review: Review) -> set[str]:
    if not os.path.isdir(review.file):
        return {review.file}
    return {os.path.realpath(os.path.join(review.file, path)) for path in documents_of(database, review, review.file)}


def neighbours_warning(database: Database, review: Review) -> str:
    """Return a warning for the agent about these other reviews, or '' if there are none."""
    shared = [file for _, file in overlapping(database, review)]
    state_dir = os.path.dirname(database.path)

    def is_out_of_sight(file: str) -> bool:
        return not os.path.exists(file) or (is_kept_copy(state_dir, file) and is_kept_copy(state_dir, review.file))

    waiting = [
        each["file"]
        for each in backlog(database)
        if each["counts"]["undelivered"] and each["key"] != review.key
        if each["file"] in shared or (each["project"] == review.project and is_out_of_sight(each["file"]))
    ]
    sentences = []
    if shared:
        sentences.append(f"A separate review shares documents with this one: {', '.join(shared)}.")
    if waiting:
        sentences.append(f"No agent has received the person's feedback on {', '.join(waiting)}: `await` that too.")
    return " ".join(sentences)
