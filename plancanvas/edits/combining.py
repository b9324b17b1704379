"""Makes several edits of one plan together.

Each edit is exact old and new text, and is right by itself. Together they need more than one replacement after
another: words change inside a block that moves, and a list is numbered by all that was struck and added. So the edits
are made on the document's lines, in this order:

1. Words are retyped, blocks are struck, and additions are attached to the block above them.
2. Moves put the lines in another order.
3. A blank line goes wherever two blocks have newly met, since Markdown might read them as one.
4. `numbering.py` mends the lists.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from plancanvas.edits.edit import Combined, Edit, Proposal, with_edits
from plancanvas.edits.numbering import Line, mend_lists
from plancanvas.edits.outline import LISTS, Node, Outline, is_blank
from plancanvas.edits.spacing import share_only_a_space, with_deletions_joined
from plancanvas.render.document import Document
from plancanvas.review.messages import Swap
from plancanvas.review.source import Part, Source, common_ends

# Blocks of these kinds follow each other without a blank line.
_ROWS = ("list_item", "tbody", "tr")
# This matches the start of a task's line, up to the end of its checkbox.
_TASK_BOX = re.compile(r"(?:[ \t>]*(?:[-*+]|\d+[.)])[ \t]+)*\[[ xX]\]")


@dataclass(frozen=True)
class _Step:
    """What a proposal does to the lines from `start` up to `stop`. An addition has the lines of the block above it."""

    kind: Literal["retype", "strike", "add", "move"]
    start: int
    stop: int
    edit: Edit
    swap: Swap | None = None


def combine(plan: Document, proposals: dict[str, Proposal]) -> Combined:
    """Return the edits that make all the proposals. If two clash, neither is made. Equal proposals are made once."""
    by_part: dict[Part, dict[str, Proposal]] = defaultdict(dict)
    for name, (edit, swap) in proposals.items():
        part = plan.source.part_at(plan.source.position(edit.start)[0])
        by_part[part][name] = Proposal(edit.shifted(-plan.source.line_starts[part.offset]), swap)
    result = Combined([], set())
    for part, own in by_part.items():
        edits, clashing = _combine_in(plan.member(part), own)
        result.edits.extend(edit.shifted(plan.source.line_starts[part.offset]) for edit in edits)
        result.clashing.update(clashing)
    return result


def propose_move(document: Document, swap: Swap) -> Proposal | None:
    """Return the move as an exact edit of one document, or None if it would join or split a block."""
    source, format = document.source, _format_of(document)
    before = Outline(source.lines, format)
    lines = _edited_lines(
        source, before, format, [_Step("move", swap.upper_start, swap.lower_stop, Edit(0, 0, ""), swap)]
    )
    texts = [line.text for line in lines]
    origins = [line.origin for line in lines]
    if _blocks(Outline(texts, format), origins) != _blocks(before, list(range(len(source.lines)))):
        return None
    head, tail = common_ends(source.lines, texts)
    head, tail = min(head, swap.upper_start), min(tail, len(source.lines) - swap.lower_stop)
    start, end = source.line_starts[head], source.line_starts[len(source.lines) - tail] - 1
    return Proposal(Edit(start, end, "\n".join(texts[head : len(texts) - tail])), swap.shifted(-head))


def _blocks(outline: Outline, origins: list[int | None]) -> Counter[tuple[str, frozenset[int | None]]]:
    """Name each block by its kind and the original lines that it holds, which a move must leave as they were."""
    return Counter(
        (node.kind, frozenset(origins[i] for i in range(node.start, node.stop) if not is_blank(outline.lines[i])))
        for node in outline.nodes
    )


def _format_of(document: Document) -> str:
    return "text" if document.is_unformatted else document.source.format


def _combine_in(document: Document, proposals: dict[str, Proposal]) -> Combined:
    source = document.source
    # A change of words, which is previewed at each keystroke, needs no parsing.
    changes_lines = any(_changes_lines(source, proposal.edit) for proposal in proposals.values())
    format = _format_of(document) if changes_lines else "text"
    before = Outline(source.lines, format)
    steps = {name: _step_for(source, before, proposal) for name, proposal in proposals.items()}
    pairs = combinations(steps, 2)
    clashing = {name for one, other in pairs if _clash(source, steps[one], steps[other]) for name in (one, other)}
    made = list(dict.fromkeys(step for name, step in steps.items() if name not in clashing))
    if not changes_lines:
        return Combined(with_deletions_joined(source, [step.edit for step in made]), clashing)
    return Combined(_differences(source, _edited_lines(source, before, format, made)), clashing)


def _changes_lines(source: Source, edit: Edit) -> bool:
    is_to_the_end = edit.end == len(source.text)
    return is_to_the_end or "\n" in source.text[edit.start : edit.end] + edit.new


def _step_for(source: Source, outline: Outline, proposal: Proposal) -> _Step:
    """Classify a proposal as a move, an addition, a strike of whole blocks, or else a retyping."""
    edit, text = proposal.edit, source.text
    (first, column), (last, _) = source.position(edit.start), source.position(edit.end)
    start = first - 1
    if proposal.swap:
        swap = proposal.swap.shifted(start)
        return _Step("move", swap.upper_start, swap.lower_stop, edit, swap)
    old, insertion = text[edit.start : edit.end], edit.as_made(text)
    if old and insertion != edit and text[edit.end : edit.end + 1] in ("", "\n"):
        return _Step("add", start, last, insertion)
    if column == 0 and old and (old.endswith("\n") or edit.end == len(text)):
        stop = start + old.removesuffix("\n").count("\n") + 1
        filled_stop = stop
        while filled_stop > start + 1 and is_blank(source.lines[filled_stop - 1]):
            filled_stop -= 1
        # A struck item may leave a blank line to start the rest of its list. Renumbering makes that needless.
        is_removal = not edit.new or (is_blank(edit.new.removesuffix("\n")) and outline.items_starting(start))
        if is_removal and outline.has_whole_blocks(start, filled_stop):
            return _Step("strike", start, filled_stop, edit)
        if not edit.new or edit.new.endswith("\n"):
            return _Step("retype", start, stop, edit)
    return _Step("retype", start, last, _box_or_words(text, insertion))


def _box_or_words(text: str, edit: Edit) -> Edit:
    """Narrow an edit of a task to its box or to its words, if it changes only one, so that the other stays free."""
    old = text[edit.start : edit.end]
    old_box, new_box = _TASK_BOX.match(old), _TASK_BOX.match(edit.new)
    if not (old_box and new_box):
        return edit
    words_start, new_words = edit.start + old_box.end(), edit.new[new_box.end() :]
    if old[old_box.end() :] == new_words:
        return Edit(edit.start, words_start, new_box[0])
    return Edit(words_start, edit.end, new_words) if old_box[0] == new_box[0] else edit


def _clash(source: Source, one: _Step, other: _Step) -> bool:
    """Return whether the two steps cannot both be made."""
    if one == other or one.stop <= other.start or other.stop <= one.start:
        return False
    if other.kind == "add":
        one, other = other, one
    if one.kind == "add":
        # An addition needs only its place: the end of the block above it.
        is_inside = one.stop < other.stop or (one.stop == other.stop and one.start > other.start)
        return (other.kind == "strike" and is_inside) or (other.kind == "retype" and one.stop < other.stop)
    if one.swap or other.swap:
        return not (_carries(one, other) or _carries(other, one))
    if "strike" in (one.kind, other.kind):
        return True
    return one.edit.overlaps(other.edit) and not share_only_a_space(source.text, one.edit, other.edit)


def _carries(move: _Step, step: _Step) -> bool:
    """Return whether the step lies within one of the two stretches that change places."""
    if not move.swap:
        return False
    upper_start, upper_stop, lower_start, lower_stop = move.swap
    return upper_start <= step.start < step.stop <= upper_stop or lower_start <= step.start < step.stop <= lower_stop


def _edited_lines(source: Source, before: Outline, format: str, steps: list[_Step]) -> list[Line]:
    """Return the document's lines after all the steps."""
    order = list(range(len(source.lines)))
    # A move within a block comes first, while the block is still in its place.
    for upper_start, upper_stop, lower_start, lower_stop in sorted(
        (step.swap for step in steps if step.swap), key=lambda swap: swap.lower_stop - swap.upper_start
    ):
        upper, gap, lower = order[upper_start:upper_stop], order[upper_stop:lower_start], order[lower_start:lower_stop]
        order[upper_start:lower_stop] = lower + gap + upper
    retyped = _retyped_lines(source, [step for step in steps if step.kind == "retype"])
    struck = {line for step in steps if step.kind == "strike" for line in range(step.start, step.stop)}
    additions = _additions(order, [step for step in steps if step.kind == "add"])
    writer = _Writer(before)
    for number in order:
        if number in struck:
            writer.strike()
        else:
            writer.keep(number, retyped.get(number, [Line(source.lines[number], number)]))
        for step in additions[number]:
            writer.add(number, step)
    mend_lists(writer.lines, before, format)
    return writer.lines


def _retyped_lines(source: Source, steps: list[_Step]) -> dict[int, list[Line]]:
    """Map each retyped line to the lines that replace it. If a stretch changes length, its first line gets them all."""
    stretches: list[tuple[int, int, list[Edit]]] = []
    for step in sorted(steps, key=lambda step: step.start):
        if stretches and step.start < stretches[-1][1]:
            start, stop, edits = stretches.pop()
            stretches.append((start, max(stop, step.stop), [*edits, step.edit]))
        else:
            stretches.append((step.start, step.stop, [step.edit]))
    retyped: dict[int, list[Line]] = {}
    for start, stop, edits in stretches:
        old = "".join(f"{line}\n" for line in source.lines[start:stop])
        new = with_edits(
            old, [edit.shifted(-source.line_starts[start]) for edit in with_deletions_joined(source, edits)]
        )
        texts = new.removesuffix("\n").split("\n") if new else []
        if len(texts) == stop - start:
            retyped |= {number: [Line(text, number)] for number, text in enumerate(texts, start)}
        else:
            retyped |= {number: [] for number in range(start, stop)}
            retyped[start] = [Line(text, None if index else start) for index, text in enumerate(texts)]
    return retyped


def _additions(order: list[int], steps: list[_Step]) -> dict[int, list[_Step]]:
    """Map lines to the additions below them. A block that had a move within it may now end with another line."""
    places = {number: place for place, number in enumerate(order)}
    below = defaultdict(list)
    # A new item comes before a new section that is added at the same place.
    for step in sorted(steps, key=lambda step: step.stop - step.start):
        below[max(range(step.start, step.stop), key=places.__getitem__)].append(step)
    return below


class _Writer:
    """Puts the lines of the edited document one below the other, with the right blank lines between blocks."""

    def __init__(self, before: Outline) -> None:
        self.lines: list[Line] = []
        self._before = before
        # This is the original line that was written last, or the one above the last addition.
        self._previous = -1
        self._follows_addition = False
        self._follows_strike = False

    def strike(self) -> None:
        self._follows_strike = True

    def keep(self, number: int, lines: list[Line]) -> None:
        if lines and self.lines and not (is_blank(lines[0].text) or is_blank(self.lines[-1].text)):
            self._separate(number, lines[0].text)
        self._write(lines)
        self._previous, self._follows_addition = number, False

    def add(self, below: int, step: _Step) -> None:
        lines = [Line(text) for text in step.edit.new.split("\n")[1:]]
        first_filled = next((line for line in lines if not is_blank(line.text)), lines[0])
        first_filled.added_below = step.start
        if self._follows_strike and self.lines and not (is_blank(lines[0].text) or is_blank(self.lines[-1].text)):
            self._separate(step.start, lines[0].text)
        self._write(lines)
        self._previous, self._follows_addition = below, True

    def _write(self, lines: list[Line]) -> None:
        for line in lines:
            if self._follows_strike and is_blank(line.text):
                # If a struck block had blank lines on both sides, one is enough.
                if line.text.rstrip() == (self.lines[-1].text.rstrip() if self.lines else ""):
                    continue
            else:
                self._follows_strike = False
            self.lines.append(line)

    def _separate(self, number: int, text: str) -> None:
        """Write a blank line if the line is about to meet a block that it did not follow before."""
        paths = zip(self._before.paths[self._previous], self._before.paths[number], strict=False)
        shared: list[Node] = []
        for above, below in paths:
            if above is below:
                shared.append(above)
                continue
            met_before = self._previous + 1 == above.stop == below.start and not self._follows_addition
            if not (met_before or below.kind in _ROWS or (shared and below.kind in LISTS)):
                quotations = sum(node.kind in ("blockquote", "alert") for node in shared)
                margin = re.match(rf"(?:\s*>){{0,{quotations}}}", text)
                self.lines.append(Line(margin[0] if margin else ""))
            return


def _differences(source: Source, lines: list[Line]) -> list[Edit]:
    """Return replacements of whole lines, so that all other lines keep their exact bytes."""
    edits = []
    done = 0
    new: list[str] = []
    # An empty line past the end of both texts closes the last replacement.
    originals = [*source.lines, ""]
    for line in [*lines, Line("", len(source.lines))]:
        number = line.origin
        if number is None or number < done or line.text != originals[number]:
            new.append(f"{line.text}\n")
            continue
        if new or number > done:
            edits.append(Edit(source.line_starts[done], source.line_starts[number], "".join(new)))
        done, new = number + 1, []
    if edits and edits[-1].end > len(source.text):
        # The file has no final line end, and gets none.
        start, _, ending = edits.pop()
        ending = f"\n{ending}" if start else ending
        edits.append(Edit(max(start - 1, 0), len(source.text), ending.removesuffix("\n")))
    return edits
