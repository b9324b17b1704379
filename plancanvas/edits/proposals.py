"""Turns what the person asks for on the page into an edit of the plan's text."""

from plancanvas.edits.combining import propose_move
from plancanvas.edits.edit import Edit, Proposal, without_lines
from plancanvas.edits.html_words import reworded_html
from plancanvas.edits.outline import is_blank
from plancanvas.edits.rewording import reworded
from plancanvas.edits.spacing import without_stray_spaces
from plancanvas.render.document import Document
from plancanvas.review.folder_text import is_placeholder
from plancanvas.review.messages import Swap
from plancanvas.review.pointing import Meant


def edit_for(plan: Document, start: int, end: int, new: str, meant: Meant) -> Edit | None:
    """Return the edit that puts `new` in a range of one document, or None if no edit changes just those words."""
    part = plan.source.part_at(plan.source.position(start)[0])
    document, shift = plan.member(part), plan.source.line_starts[part.offset]
    if part.path and is_placeholder(document.source.text.encode()):
        return None
    own, edit = document.source, Edit(start - shift, end - shift, new)
    made: Edit | None = edit
    if meant == "words" and part.format == "html":
        made = reworded_html(own.text, edit.start, edit.end, new)
        made = made and without_stray_spaces(own, made)
    elif meant == "words" and part.format != "text" and not document.is_unformatted:
        made = reworded(document, edit.start, edit.end, new)
    elif meant != "source" and not new.strip():
        first, first_column, last, last_column = own.span(edit.start, edit.end)
        if not (own.lines[first - 1][:first_column] + own.lines[last - 1][last_column:]).strip():
            (made,) = without_lines(own, [(first, last)])
        elif meant == "words":
            made = without_stray_spaces(own, edit)
    return made and made.shifted(shift)


def move_for(plan: Document, first: int, last: int, farthest: int) -> Proposal | None:
    """Propose moving the lines `first` to `last` past line `farthest`. Return None if that joins or splits a block."""
    part = plan.source.part_at(first)
    if not part.offset < farthest <= part.last or first <= farthest <= last:
        return None
    document = plan.member(part)
    start, stop, target = first - part.offset - 1, last - part.offset, farthest - part.offset - 1
    between = range(target, start) if target < start else range(stop, target + 1)
    passed = [line for line in between if not is_blank(document.source.lines[line])]
    if not passed:
        return None
    upper, lower = sorted([(start, stop), (passed[0], passed[-1] + 1)])
    proposal = propose_move(document, Swap(*upper, *lower))
    return proposal and proposal._replace(edit=proposal.edit.shifted(plan.source.line_starts[part.offset]))
