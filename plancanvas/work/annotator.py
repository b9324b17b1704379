"""Completes a comment as it came in: its range, what stands there, and the exact edit that it suggests."""

from dataclasses import replace
from functools import cached_property

from plancanvas.edits.edit import Edit
from plancanvas.edits.on_disk import Files, with_line_feeds
from plancanvas.edits.proposals import edit_for
from plancanvas.render.describe import Describer
from plancanvas.render.document import Document
from plancanvas.review.anchors import Anchor
from plancanvas.review.messages import Comment, Suggestion
from plancanvas.review.pointing import Meant, Pointing, completed, located
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.suggestions import in_words


class Annotator:
    """Of one revision. It remembers its edits, since a preview asks for all of them at each key."""

    def __init__(self, document: Document, snapshot: Snapshot) -> None:
        self._describer = Describer(document)
        self._source = document.source
        self._snapshot = snapshot
        self._edits: dict[tuple[int, int, str, Meant], Edit | None] = {}

    @cached_property
    def _files(self) -> Files:
        return Files(self._source, self._snapshot.content)

    def completed(self, comment: Comment, pointing: Pointing, plan: str) -> Comment:
        new = pointing.new and with_line_feeds(pointing.new)
        comment = located(comment, replace(pointing, old=with_line_feeds(pointing.old), new=new), self._source, plan)
        given, known = comment.anchor, Anchor()
        if comment.span:
            is_named = given.selector and given.tag and given.snippet
            headings = self._describer.headings_above(comment.span.start_line)
            known = replace(Anchor() if is_named else self._describer.describe(comment.span), headings=headings)
        return self._with_exact_edit(replace(comment, anchor=completed(given, known)), pointing.meant)

    def _with_exact_edit(self, comment: Comment, meant: Meant) -> Comment:
        if not (comment.span and comment.suggestion):
            return comment
        asked = (*self._source.offsets(comment.span), comment.suggestion.new, meant)
        if asked not in self._edits:
            self._edits[asked] = edit_for(self._describer.document, *asked)
        if (edit := self._edits[asked]) is None:
            wish = in_words(comment.anchor.selection or comment.suggestion.old, comment.suggestion.new)
            return replace(comment, text=f"{wish}\n\n{comment.text}".strip(), suggestion=None)
        # The line end that goes with deleted lines is not on a line of the comment's.
        end = edit.start + len(self._source.text[edit.start : edit.end].rstrip("\n"))
        suggestion = Suggestion(*self._files.old_and_new(edit))
        return replace(comment, span=self._source.span(edit.start, end), suggestion=suggestion)
