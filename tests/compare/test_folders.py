"""A folder's documents read, compare and carry comments as each does alone, wherever text is cut between them."""

import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plancanvas.compare.carry import Comparison
from plancanvas.compare.changes import list_changes
from plancanvas.compare.segments import Segmented
from plancanvas.jobs import facts, marking
from plancanvas.jobs.parsed_plan import ParsedPlan, Shared
from plancanvas.plan.file import plan_text
from plancanvas.render.plan import render_plan
from plancanvas.review.folder_text import split_documents
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.source import Source, Span
from plancanvas.review.ticks import quick_departure
from tests.support import CORPUS, EXAMPLE, needs_corpus
from tests.support.folders import SPEC, folder_source, joined

PIECES = ["# Title", "words", "- [ ] task", "```", "---", "a: 1", "<details>", "[x]: /y", "[x]", "", "\ufeff", "计划"]
TEXTS = st.lists(st.sampled_from([*PIECES, "\n", "\n", "\n\n", "\r\n", "\r"]), max_size=12).map("".join)
FOLDERS = st.dictionaries(st.sampled_from(["design.md", "tasks.md", "a/b.mdx", "c.html", "d.txt"]), TEXTS, min_size=1)


def compared(before, after):
    return Comparison(*(Segmented(folder_source(each).text, "folder") for each in (before, after)))


def marks(before, after):
    comparison = compared(before, after)
    return [
        (change["kind"], source.part_at(change[lines][0]).path, source.part_at(change[lines][1]).path)
        for change in list_changes(comparison)
        for source, lines in [(comparison.new, "lines") if "lines" in change else (comparison.old, "was")]
    ]


@settings(max_examples=300)
@given(FOLDERS)
def test_each_document_keeps_its_bytes_its_lines_and_its_rendering(documents):
    assert split_documents(joined(documents)) == {path: text.encode() for path, text in documents.items()}
    source = folder_source(documents)
    blocks = render_plan(source).blocks
    for part in source.parts:
        alone = Source(plan_text(documents[part.path].encode()), part.format)
        assert source.lines[part.offset : part.last] == alone.lines
        own = [block.shifted(-part.offset) for block in blocks if part.offset < block.first <= part.last]
        assert own == render_plan(alone).blocks


@settings(max_examples=150)
@given(FOLDERS, FOLDERS, st.booleans())
def test_the_documents_that_are_named_as_changed_are_those_that_would_lapse_an_approval_of_their_own(old, edits, ticks):
    new = old | edits if ticks else edits
    new = {path: text.replace("[ ]", "[x]") for path, text in new.items()} if ticks else new

    def departure(before, after, format):
        approved, current = (ParsedPlan(Shared(), Snapshot.of(content), format) for content in (before, after))
        found = marking.departure(approved, current)
        assert quick_departure(before, after, facts.task_lines(approved)) is None or not found.documents
        return found

    def holds_alone(path):
        format = folder_source(old).part_named(path).format
        return not departure(old[path].encode(), new[path].encode(), format).documents

    lapsing = {path for path in old | new if not (path in old and path in new and holds_alone(path))}
    assert set(departure(joined(old), joined(new), "folder").documents) == lapsing


@settings(max_examples=300)
@given(FOLDERS, FOLDERS)
def test_no_mark_runs_across_documents_and_each_that_came_or_went_has_one(before, after):
    found = marks(before, after)
    assert all(first == last for _, first, last in found)
    marked = {path for _, path, _ in found}
    assert after.keys() - before.keys() <= marked
    assert len(marked) >= len(before.keys() - after.keys())


def test_a_section_that_goes_to_the_next_document_is_marked_there_as_moved():
    flow, heading, limits = SPEC["design.md"].partition("## Limits")
    after = SPEC | {"design.md": flow, "tasks.md": f"{heading}{limits}\n{SPEC['tasks.md']}"}
    assert marks(SPEC, after) == [("moved", "tasks.md", "tasks.md")]


def test_a_renamed_document_is_one_change_wherever_its_name_sorts():
    after = {path.replace("requirements", "wishes"): text for path, text in SPEC.items()}
    assert marks(SPEC, after) == [("changed", "wishes.md", "wishes.md")]


def cut_up(plan, chance):
    """At headings, into documents whose order is not the plan's. Gives each line's new place too."""
    lines = plan.split("\n")
    headings = [block.first - 1 for block in render_plan(Source(plan)).blocks if block.content.html.startswith("<h2")]
    cuts = sorted({0, len(lines), *chance.sample(headings, min(3, len(headings)))})
    names = chance.sample(["proposal.md", "design.md", "tasks.md", "sub/notes.md"], len(cuts) - 1)
    pieces = dict(zip(names, pairwise(cuts), strict=True))
    places = {line + 1: (name, line + 1 - start) for name, (start, end) in pieces.items() for line in range(start, end)}
    return {name: "\n".join(lines[start:end]) + "\n" for name, (start, end) in pieces.items()}, places


def fates(plan, seed):
    """For a comment on each block: whether it came to the right place. None where it was detached."""
    after, places = cut_up(plan, random.Random(seed))
    comparison = compared({"design.md": plan}, after)
    for segment in comparison.old.segments[1:]:
        span = comparison.carry(Span.of_lines(segment.first, segment.last))
        part = span and comparison.new.part_at(span.start_line)
        yield span and (part.path, span.start_line - part.offset) == places[segment.first - 1]


@pytest.mark.parametrize("seed", range(5))
def test_every_comment_follows_when_the_example_is_split(seed):
    assert set(fates(EXAMPLE.read_text(), seed)) == {True}


@needs_corpus
def test_comments_follow_when_real_plans_are_split():
    plans = sorted((CORPUS / "plans").glob("*.md"))
    found = [fate for plan in plans for fate in fates(plan_text(plan.read_bytes()), plan.name)]
    print(f"{found.count(True)} right, {found.count(False)} wrong, {found.count(None)} detached")
    assert found.count(True) >= 0.99 * len(found)
    assert found.count(False) <= 0.001 * len(found)
