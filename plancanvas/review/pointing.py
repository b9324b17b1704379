"""Turns what a reviewer says of a comment's place into a range of the source, and a whole anchor."""

from dataclasses import dataclass, replace

from plancanvas.review.anchors import Anchor
from plancanvas.review.fields import refusal
from plancanvas.review.messages import Comment, Suggestion
from plancanvas.review.source import Source, Span
from plancanvas.settings import MAX_SNIPPET_CHARS


@dataclass(frozen=True)
class Pointing:
    label: str
    span: Span | None
    has_columns: bool
    # Of a suggestion. Without `old`, it replaces all of the span.
    old: str = ""
    new: str | None = None


def located(comment: Comment, pointing: Pointing, source: Source) -> Comment:
    span = pointing.span
    if span is None:
        return comment
    if not 1 <= span.start_line <= span.end_line <= len(source.lines) or span[:2] > span[2:]:
        raise refusal(f"{pointing.label}, anchor", f"its lines must run forward within 1 to {len(source.lines)}")
    start, end = source.offsets(span)
    words = pointing.old or (None if pointing.has_columns else comment.anchor.selection)
    if words and (found := source.text.find(words, start, end)) >= 0:
        start, end = found, found + len(words)
    elif pointing.old:
        raise refusal(pointing.label, "the suggestion's `old` text is not on those lines")
    suggestion = None if pointing.new is None else Suggestion(source.text[start:end], pointing.new)
    return replace(comment, span=source.span(start, end), suggestion=suggestion)


def completed(given: Anchor, known: Anchor) -> Anchor:
    """Fills in what the reviewer left out, from what is known of the place."""
    is_selection = given.selection is not None
    snippet = given.snippet or (given.selection if is_selection else known.snippet) or ""
    return replace(
        given,
        selector=given.selector or known.selector or "body",
        tag="text" if is_selection else given.tag or known.tag or "body",
        snippet=snippet[:MAX_SNIPPET_CHARS],
        headings=known.headings,
    )
