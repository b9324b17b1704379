"""Jobs that answer one question about a text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from plancanvas.edits.edit import Combined, Proposal
from plancanvas.review.messages import Comment, Suggestion
from plancanvas.review.outcomes import is_applied
from plancanvas.review.pointing import Pointing
from plancanvas.review.source import Span

if TYPE_CHECKING:
    from plancanvas.repo.mentions import Mention
    from plancanvas.work.edition import Edition


def title(edition: Edition) -> str:
    return edition.document.title


def task_lines(edition: Edition) -> tuple[int, ...]:
    return tuple(task.line for task in edition.document.tasks)


def assets(edition: Edition) -> dict[str, int]:
    from plancanvas.render.loaded_files import loaded_files

    return loaded_files(edition.document)


def mentions(edition: Edition) -> list[Mention]:
    return edition.mentions()


def completed(edition: Edition, comment: Comment, pointing: Pointing, plan: str) -> Comment:
    return edition.annotator.completed(comment, pointing, plan)


def combined(edition: Edition, proposals: dict[str, Proposal]) -> Combined:
    return edition.annotator.combined(proposals)


def was_applied(then: Edition, now: Edition, suggestion: Suggestion, span: Span) -> bool:
    return is_applied(suggestion, span, then.source, now.source)
