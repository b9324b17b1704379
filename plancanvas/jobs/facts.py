"""Small jobs that each answer one question about a text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from plancanvas.edits.edit import Combined, Proposal
from plancanvas.review.messages import Comment, Suggestion
from plancanvas.review.outcomes import is_applied
from plancanvas.review.pointing import Pointing
from plancanvas.review.source import Span

if TYPE_CHECKING:
    from plancanvas.checks.mentions import Mention
    from plancanvas.jobs.parsed_plan import ParsedPlan


def title(parsed: ParsedPlan) -> str:
    return parsed.document.title


def task_lines(parsed: ParsedPlan) -> tuple[int, ...]:
    return tuple(task.line for task in parsed.document.tasks)


def assets(parsed: ParsedPlan) -> dict[str, int]:
    """Return the path of each file that the plan loads, with the line that names it."""
    from plancanvas.render.loaded_files import loaded_files

    return loaded_files(parsed.document)


def mentions(parsed: ParsedPlan) -> list[Mention]:
    return parsed.mentions()


def completed(parsed: ParsedPlan, comment: Comment, pointing: Pointing, plan: str) -> Comment:
    return parsed.annotator.completed(comment, pointing, plan)


def combined(parsed: ParsedPlan, proposals: dict[str, Proposal]) -> Combined:
    return parsed.annotator.combined(proposals)


def was_applied(then: ParsedPlan, now: ParsedPlan, suggestion: Suggestion, span: Span) -> bool:
    return is_applied(suggestion, span, then.source, now.source)
