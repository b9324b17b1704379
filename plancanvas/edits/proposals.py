"""What the person asks for on the page, as an edit of the plan's text."""

from plancanvas.edits.edit import Edit, without_lines
from plancanvas.edits.html_words import reworded_html
from plancanvas.edits.rewording import reworded
from plancanvas.joined import is_placeholder
from plancanvas.render.document import Document
from plancanvas.review.pointing import Meant


def edit_for(plan: Document, start: int, end: int, new: str, meant: Meant) -> Edit | None:
    """The range lies in one document. None where no edit changes just those words."""
    part = plan.source.part_at(plan.source.position(start)[0])
    document, shift = plan.member(part), plan.source.line_starts[part.offset]
    if part.path and is_placeholder(document.source.text.encode()):
        return None
    own, edit = document.source, Edit(start - shift, end - shift, new)
    made: Edit | None = edit
    if meant == "words" and part.format == "html":
        made = reworded_html(own.text, edit.start, edit.end, new)
    elif meant == "words" and part.format != "text" and not document.is_unformatted:
        made = reworded(document, edit.start, edit.end, new)
    elif meant != "source" and not new.strip():
        first, first_column, last, last_column = own.span(edit.start, edit.end)
        if not (own.lines[first - 1][:first_column] + own.lines[last - 1][last_column:]).strip():
            (made,) = without_lines(own, [(first, last)])
    return made and made.shifted(shift)
