"""Completes a comment from the page with its range, a description of the text there, and its exact edit."""

from dataclasses import replace
from functools import cached_property

from plancanvas.edits.combining import combine
from plancanvas.edits.edit import Combined, Proposal
from plancanvas.edits.on_disk import PlanFiles, with_line_feeds
from plancanvas.edits.proposals import edit_for, move_for
from plancanvas.render.describe import Describer
from plancanvas.render.document import Document
from plancanvas.review.anchors import Anchor
from plancanvas.review.messages import Comment, Suggestion
from plancanvas.review.pointing import Meant, Pointing, completed, located
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.source import Span
from plancanvas.review.suggestions import in_words


class Annotator:
    """Annotates comments on one revision. Edits are cached, since a preview asks for all of them at each keystroke."""

    def __init__(self, document: Document, snapshot: Snapshot) -> None:
        self._describer = Describer(document)
        self._source = document.source
        self._snapshot = snapshot
        self._edits: dict[tuple[Span, str, Meant, int | None], Proposal | None] = {}

    @cached_property
    def _files(self) -> PlanFiles:
        return PlanFiles(self._source, self._snapshot.content)

    def completed(self, comment: Comment, pointing: Pointing, plan: str) -> Comment:
        new = pointing.new and with_line_feeds(pointing.new)
        comment = located(comment, replace(pointing, old=with_line_feeds(pointing.old), new=new), self._source, plan)
        given, known = comment.anchor, Anchor()
        if comment.span:
            is_named = given.selector and given.tag and given.snippet
            headings = self._describer.headings_above(comment.span.start_line)
            known = replace(Anchor() if is_named else self._describer.describe(comment.span), headings=headings)
        return self._with_exact_edit(replace(comment, anchor=completed(given, known)), pointing)

    def combined(self, proposals: dict[str, Proposal]) -> Combined:
        return combine(self._describer.document, proposals)

    def _with_exact_edit(self, comment: Comment, pointing: Pointing) -> Comment:
        if not (comment.span and comment.suggestion):
            return comment
        asked = (comment.span, comment.suggestion.new, pointing.meant, pointing.moved_to)
        if asked not in self._edits:
            self._edits[asked] = self._propose(*asked)
        proposal = self._edits[asked]
        if proposal is None:
            # No exact edit renders as the person meant it, so the agent is told the wish in words.
            wish = in_words(comment.anchor.selection or comment.suggestion.old, comment.suggestion.new)
            if pointing.moved_to is not None:
                wish = self._move_in_words(comment.span, pointing.moved_to)
            return replace(comment, text=f"{wish}\n\n{comment.text}".strip(), suggestion=None)
        edit = proposal.edit
        # Deleting lines takes their last line end too, but the comment's range must not reach into the next line.
        end = edit.start + len(self._source.text[edit.start : edit.end].rstrip("\n"))
        suggestion = Suggestion(*self._files.old_and_new(edit))
        return replace(comment, span=self._source.span(edit.start, end), suggestion=suggestion, swap=proposal.swap)

    def _propose(self, span: Span, new: str, meant: Meant, moved_to: int | None) -> Proposal | None:
        if moved_to is not None:
            return move_for(self._describer.document, span.start_line, span.end_line, moved_to)
        edit = edit_for(self._describer.document, *self._source.offsets(span), new, meant)
        return edit and Proposal(edit)

    def _move_in_words(self, span: Span, moved_to: int) -> str:
        side = "above" if moved_to < span.start_line else "below"
        return f"Move this {side} line {moved_to - self._source.part_at(span.start_line).offset}."
