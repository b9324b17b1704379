"""Turns what a reviewer says of a comment's place into a range of the source, and a whole anchor."""

import posixpath
from dataclasses import dataclass, replace
from typing import Literal

from plancanvas.host.settings import MAX_SNIPPET_CHARS
from plancanvas.review.anchors import Anchor
from plancanvas.review.fields import refusal
from plancanvas.review.messages import Comment, Suggestion
from plancanvas.review.source import Part, Source, Span

# A suggestion's new text is exact source, the source of a block with all its lines, or words as the page shows them.
Meant = Literal["source", "block", "words"]


@dataclass(frozen=True)
class Pointing:
    """The place and the suggestion that a reviewer sent with a comment, not yet checked against the source."""

    # What a refusal calls the comment, such as "Item 2".
    label: str
    span: Span | None
    # The page gives columns, and counts lines through all documents. Other reviewers give a document's own lines.
    has_columns: bool
    # A comment with `new` is a suggestion. Without `old`, the suggestion replaces all of the span.
    old: str = ""
    new: str | None = None
    meant: Meant = "source"
    # A move names the farthest line that the span's lines are to pass, counted as the span's lines are.
    moved_to: int | None = None


def located(comment: Comment, pointing: Pointing, source: Source, plan: str) -> Comment:
    """Return the comment with its span and suggestion in the source, or refuse a place that is not there.

    `plan` is the plan's path. The returned anchor has its document's path from there.
    """
    span, part = pointing.span, _part_named(comment.anchor.file, source, plan)
    if span is None:
        if part:
            return _in_document(comment, part.path)
        # A draft can outlast its document, and must still go out. It keeps a path that lies within the folder.
        is_inside = not any(name in ("", "..") for name in comment.anchor.file.split("/"))
        return _in_document(comment, comment.anchor.file if source.format == "folder" and is_inside else "")
    if pointing.has_columns:
        part, first, last = source.part_at(span.start_line), 1, len(source.lines)
    elif part:
        span, first, last = span.shifted(part.offset), part.offset + 1, part.last
    else:
        raise refusal(f"{pointing.label}, anchor", "its `file` must name one of the plan's documents")
    if not first <= span.start_line <= span.end_line <= last or span[:2] > span[2:]:
        raise refusal(f"{pointing.label}, anchor", f"its lines must run forward within 1 to {last - first + 1}")
    start, end = source.offsets(span)
    words = pointing.old or (None if pointing.has_columns else comment.anchor.selection)
    found = source.text.find(words, start, end) if words else -1
    if words and found >= 0:
        start, end = found, found + len(words)
    elif pointing.old:
        raise refusal(pointing.label, "the suggestion's `old` text is not on those lines")
    if pointing.new is not None and not part.offset < span.start_line <= span.end_line <= part.last:
        raise refusal(pointing.label, "a suggestion must lie within one document's text")
    suggestion = None if pointing.new is None else Suggestion(source.text[start:end], pointing.new)
    return replace(_in_document(comment, part.path), span=source.span(start, end), suggestion=suggestion)


def _part_named(file: str, source: Source, plan: str) -> Part | None:
    if not file:
        return source.parts[0] if len(source.parts) == 1 else None
    folder = plan if source.format == "folder" else posixpath.dirname(plan)
    named = posixpath.normpath(posixpath.join(folder, file))
    return next((part for part in source.parts if part.file_in(plan) == named), None)


def _in_document(comment: Comment, path: str) -> Comment:
    return replace(comment, anchor=replace(comment.anchor, file=path))


def completed(given: Anchor, known: Anchor) -> Anchor:
    """Return the given anchor, with what the reviewer left out filled in from what is known of the place."""
    is_selection = given.selection is not None
    snippet = given.snippet or (given.selection if is_selection else known.snippet) or ""
    return replace(
        given,
        selector=given.selector or known.selector or "body",
        tag="text" if is_selection else given.tag or known.tag or "body",
        snippet=snippet[:MAX_SNIPPET_CHARS],
        headings=known.headings,
    )
