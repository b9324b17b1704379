"""A section passes only while its own text is what the person approved, whatever happens to the rest of the plan."""

import random

import pytest

from plancanvas.errors import Failure
from plancanvas.jobs import amending, coverage, facts, marking, scoping
from plancanvas.jobs.parsed_plan import ParsedPlan, Shared
from plancanvas.review.approval import Approval, Fate, is_section_approved, validity
from plancanvas.review.folder_text import join_documents
from plancanvas.review.sections import find_section
from plancanvas.review.snapshot import Snapshot

PLAN = """\
# Billing

Move invoices to a queue.

## Phase 1: Queue

- [ ] Add the queue table
- [ ] Write the worker

### Tests

Run the unit tests.

## Phase 10: Cut-over

1. Switch every customer
2. Drop the `invoices` table

### Tests

Run the load test.
"""


def parsed(text, format="markdown"):
    return ParsedPlan(Shared(), Snapshot.of(text if isinstance(text, bytes) else text.encode()), format)


class Judged:
    def __init__(self, approved, current, sections=(), format="markdown"):
        old, self.new = parsed(approved, format), parsed(current, format)
        scope = scoping.named(old, sections).scope if sections else None
        self.old = old
        self.approval = Approval(1, Fate.GIVEN, (), 1, "", old.snapshot, facts.task_lines(old), scope=scope)
        self.on_disk = self.new.snapshot._replace(departure=marking.departure(old, self.new))
        self.now = validity(self.approval, self.on_disk, 2)

    def passes(self, name):
        section = find_section(self.new.document.sections, name)
        return is_section_approved(self.approval, self.on_disk, self.now, section.first, section.last)


@pytest.mark.parametrize(
    ("wanted", "name"),
    [
        ("Phase 1: Queue", "Phase 1: Queue"),
        ("## phase 1:  queue", "Phase 1: Queue"),
        ("Phase 1", "Phase 1: Queue"),
        ("Phase 10 > Tests", "Phase 10: Cut-over > Tests"),
    ],
)
def test_a_section_is_found_as_people_name_it(wanted, name):
    assert find_section(parsed(PLAN).document.sections, wanted).name == name


@pytest.mark.parametrize(
    ("wanted", "code"), [("Tests", "ambiguous-section"), ("Phase", "ambiguous-section"), ("", "no-section")]
)
def test_a_name_that_fits_no_one_section_gets_the_choices(wanted, code):
    with pytest.raises(Failure, match="Phase 10: Cut-over") as raised:
        find_section(parsed(PLAN).document.sections, wanted)
    assert raised.value.code == code


def test_an_accent_is_found_however_it_is_stored():
    assert find_section(parsed("# Plan\n\n## Cafe\u0301\n").document.sections, "Caf\u00e9").first == 3


def test_every_section_can_be_named():
    sections = parsed("Intro\n\n# A\n\n## B\n\n## B\n\n## b\n\n# A > B\n\n#\n\n## 阶段 一\n").document.sections
    assert [find_section(sections, each.name) for each in sections] == sections


@pytest.mark.parametrize(
    ("old", "new", "status", "changed"),
    [
        ("[ ] Add", "[x] Add", "partly-approved", ()),
        ("every customer", "some customers", "partly-approved", ()),
        ("load test.\n", "load test.\n\n## Phase 11\n\nMore.\n", "partly-approved", ()),
        ("the worker", "two workers", "changed", ("Phase 1: Queue",)),
        ("unit tests.\n", "unit tests.\n\n### Deploy\n\nPush it.\n", "changed", ("Deploy",)),
        ("### Tests\n\nRun the unit tests.\n\n", "", "changed", ("Phase 1: Queue > Tests",)),
        ("- [ ] Write", "\n## Later\n\n- [ ] Write", "changed", None),
        ("## Phase 10: Cut-over\n\n", "", "changed", None),
    ],
)
def test_only_an_edit_of_the_approved_part_is_an_amendment(old, new, status, changed):
    judged = Judged(PLAN, PLAN.replace(old, new), ("Phase 1",))
    assert judged.now.status == status
    assert judged.passes("Phase 1") == (status == "partly-approved")
    assert changed in (None, judged.now.changed_sections)


def test_unapproved_text_that_a_deleted_heading_lets_in_is_marked():
    current = PLAN.replace("## Phase 10: Cut-over\n\n", "")
    marked = [current.split("\n")[line - 1] for line in Judged(PLAN, current, ("Phase 1",)).now.marked_lines]
    assert "2. Drop the `invoices` table" in marked


def test_a_task_set_back_is_found_beside_another_edit():
    ticked = PLAN.replace("[ ] Add", "[x] Add")
    assert Judged(ticked, PLAN.replace("load test", "soak test")).now.changed_sections == (
        "Phase 1: Queue",
        "Phase 10: Cut-over > Tests",
    )


def test_another_plan_from_the_same_template_has_no_approved_section():
    other = "# Search\n\nIndex the catalogue.\n\n## Steps\n\nBuild an index.\n\n### Tests\n\nRun the unit tests.\n"
    judged = Judged(PLAN, other)
    assert judged.now.is_other_plan
    assert not judged.passes("Tests")


def test_a_plan_that_is_rewritten_about_the_same_things_is_no_other_plan():
    approved = (
        "# Tasks\n\n- Create the invoices queue\n- Write a worker that retries\n- Switch every customer\n- Ship\n"
    )
    rewritten = "# Tasks\n\n- A worker (with retries) reads invoices from the queue\n- Each customer gets a switch\n"
    other = "# Tasks\n\n- Create the search index\n- Write a crawler that runs nightly\n- Rank by price\n"
    assert [Judged(approved, text).now.is_other_plan for text in (rewritten, other)] == [False, True]


def test_two_plans_without_headings_are_not_one_for_their_template():
    template = "<objective>\n{}\n{}\n{}\n</objective>\n"
    billing = template.format("Queue the invoices.", "Retry failures.", "Switch customers.")
    search = template.format("Crawl a catalogue.", "Build indexes.", "Rank by price.")
    amended = billing.replace("Retry", "Report")
    assert [Judged(billing, text).now.is_other_plan for text in (amended, search)] == [False, True]


def test_a_folder_keeps_its_title_when_a_document_is_added_before_it():
    needs = b"# Needs\n\nInvoices are sent once.\n\nA failure is retried.\n"
    current = {"design.md": b"# Design\n\nA queue.\n", "needs.md": needs.replace(b"A failure is retried", b"No loss")}
    assert not Judged(join_documents({"needs.md": needs}), join_documents(current)).now.is_other_plan


def test_an_accepted_amendment_keeps_its_scope_under_a_new_heading():
    judged = Judged(PLAN, PLAN.replace("Phase 1: Queue", "Begin with somewhere to put jobs"), ("Phase 1",))
    assert scoping.carried(judged.old, judged.new, judged.approval.scope).names == ("Begin with somewhere to put jobs",)


def test_a_folder_is_approved_by_its_documents():
    requirements = b"# Needs\n\nInvoices are sent once.\n"
    approved = join_documents({"requirements.md": requirements})
    current = join_documents({"design.md": b"# Design\n\nA queue.\n", "requirements.md": requirements})
    judged = Judged(approved, current, ("requirements.md",))
    assert (judged.now.status, judged.passes("requirements.md"), judged.passes("design.md")) == (
        "partly-approved",
        True,
        False,
    )


NOTED = (
    "Draft.\n\n## One\n\nRun [it][job] nightly.[^1]\n\n## Two\n\nWait.[^2]\n\n"
    "[job]: /a\n\n[^1]: On staging.\n\n[^2]: A day.\n"
)


@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [
        ("/a", "/b", False),
        ("On staging", "In production", False),
        ("A day", "A week", True),
        ("## Two", "> ## Aside\n\nDrop the table.\n\n## Two", False),
        ("## Two", "- ## Aside\n\nDrop the table.\n\n## Two", False),
    ],
)
def test_a_section_holds_all_that_a_reader_takes_for_its_text(old, new, passes):
    judged = Judged(NOTED, NOTED.replace(old, new), ("One",))
    assert (judged.passes("One"), judged.now.holds) == (passes, passes)


def test_words_before_an_html_heading_on_its_line_belong_to_the_section_above():
    plan = "<h1>Plan</h1>\n<h2>One</h2>\n<p>Add a queue.</p>\n<h2>Two</h2>\n<p>Wait.</p>\n"
    judged = Judged(plan, plan.replace("<h2>Two", "<p>Drop the table.</p><h2>Two"), ("One",), format="html")
    assert (judged.now.status, judged.passes("One")) == ("changed", False)


def test_the_top_of_a_plan_is_not_the_whole_plan():
    judged = Judged(NOTED, NOTED, ("(top)",))
    assert (judged.passes("(top)"), judged.passes("One")) == (True, False)
    with pytest.raises(Failure, match="Nothing stands above"):
        scoping.named(parsed(PLAN), ("(top)",))


@pytest.mark.parametrize(
    ("last_task", "is_finished"),
    [
        ("- [x] Write the worker (commit 3f2a1bc)", True),
        ("- [x] Tidied up some imports in the scheduler while I was there", False),
        ("", False),
    ],
)
def test_a_plan_is_finished_only_by_the_tasks_that_were_approved(last_task, is_finished):
    current = PLAN.replace("[ ] Add", "[x] Add").replace("- [ ] Write the worker", last_task)
    assert Judged(PLAN, current).now.is_finished == is_finished


def test_an_html_plan_has_sections_too():
    plan = "<h1>Plan</h1>\n<h2>One</h2>\n<p>Add a queue.</p>\n<h2>Two</h2>\n<p>Drop the table.</p>\n"
    judged = Judged(plan, plan.replace("Drop", "Keep"), format="html")
    assert (judged.now.changed_sections, judged.passes("One"), judged.passes("Two")) == (("Two",), True, False)


def subtree(blocks, heading):
    """The oracle: a section's blocks, found by counting the signs before each heading."""

    def level(block):
        return len(block) - len(block.lstrip("#")) or 9

    start = blocks.index(heading)
    return blocks[start : next((i for i in range(start + 1, len(blocks)) if level(blocks[i]) <= level(heading)), None)]


@pytest.mark.parametrize("seed", range(150))
def test_no_section_passes_unless_it_is_an_approved_one_word_for_word(seed):
    chance, serial = random.Random(seed), iter(range(1000))

    def block():
        if chance.random() < 0.35:
            return f"{'#' * chance.choice([2, 2, 3])} Part {next(serial)}x"
        return chance.choice(["Run the tests.", f"Step {next(serial)} changes module {next(serial)} of the service."])

    approved = ["# Plan", "## Part first", *(block() for _ in range(20))]
    current = list(approved)
    for _ in range(chance.randint(1, 3)):
        at, kind = chance.randrange(1, len(current)), chance.choice(["add", "remove", "move", "level"])
        taken = block() if kind == "add" else current.pop(at)
        if kind == "level":
            current.insert(at, f"#{taken}" if taken.startswith("#") else f"{taken} Then more.")
        elif kind != "remove":
            current.insert(chance.randrange(1, len(current) + 1), taken)
    headings = [each for each in approved[1:] if each.startswith("#")]
    chosen = chance.sample(headings, chance.randint(0, min(3, len(headings))))
    covered = {each for heading in chosen or headings for each in subtree(approved, heading)}
    judged = Judged("\n\n".join(approved), "\n\n".join(current), tuple(each.lstrip("# ") for each in chosen))

    for heading in (each for each in current[1:] if each.startswith("#")):
        is_as_approved = heading in covered and subtree(current, heading) == subtree(approved, heading)
        assert is_as_approved or not judged.passes(heading.lstrip("# ")), heading
    if judged.now.status != "changed":
        assert all(each in current and subtree(current, each) == subtree(approved, each) for each in chosen or headings)


@pytest.mark.parametrize(
    ("old", "new", "bearing"),
    [
        ("[ ] Add the queue table", "[x] Add the queue table (commit 3f2a1bc)", "note"),
        ("[ ] Add the queue table", "[x] Add the queue table\n  - Took two tries.", "note"),
        ("[ ] Add the queue table", "[ ] Add the queue table and an index", "work"),
        ("[ ] Add the queue table", "[x] Add the jobs table", "work"),
        ("[ ] Add the queue table", "[x] Add the queue table\n  - [ ] Backfill it", "work"),
        ("[ ] Add the queue table", "[x] Add the queue table\n- [x] Rewrite the scheduler", "work"),
        ("every customer", "some customers", ""),
    ],
)
def test_words_added_to_a_finished_task_stand_apart(old, new, bearing):
    judged = Judged(PLAN, PLAN.replace(old, new), ("Phase 1",))
    assert [each for _, each in amending.sorted_marks(judged.old, judged.new, judged.approval.scope)] == [bearing]


PHASES = """\
# Orders

Never touch production data.

## Phase 1

- [ ] Add the column
- [ ] Backfill staging

## Phase 2

- [ ] Switch the reads
- [ ] Drop the old column

## Rules

Take a backup first.
"""
MOVED = PHASES.replace("- [ ] Drop the old column\n", "").replace("- [ ] Add", "- [ ] Drop the old column\n- [ ] Add")


def text_on(judged, stretches):
    lines = judged.new.source.lines
    return "\n".join(line for first, last in stretches for line in lines[first - 1 : last])


@pytest.mark.parametrize(
    ("current", "widened"),
    [
        (PHASES.replace("## Phase 2", "### Phase 2"), ()),
        (PHASES.replace("## Phase 2", "### And then a little more"), ()),
        (PHASES.replace("## Phase 2\n\n", ""), ("Phase 1",)),
        (MOVED, ("Phase 1",)),
    ],
)
def test_unapproved_text_is_approved_by_an_amendment_only_with_a_warning(current, widened):
    judged = Judged(PHASES, current, ("Phase 1",))
    texts = judged.old, judged.new, judged.approval.scope
    assert (judged.now.is_amended, judged.now.widened_sections, judged.now.progress.total) == (True, widened, 2)
    with_green_line = text_on(judged, coverage.covered_lines(*texts))
    assert ("Add the column" in with_green_line, "Drop the old" in with_green_line) == (True, False)
    assert ("Drop the old" in text_on(judged, scoping.carried(*texts).scope)) == bool(widened)


def test_a_deleted_heading_that_lets_text_in_is_part_of_the_amendment():
    judged = Judged(PHASES, PHASES.replace("## Phase 2\n\n", ""), ("Phase 1",))
    marks = coverage.amended_marks(judged.old, judged.new, judged.approval.scope)
    assert [(each.mark.change["kind"], each.section) for each in marks] == [("removed", "Phase 2")]
    assert "+## Phase 2" in amending.way_back(judged.old, judged.new, judged.approval.scope, "plan.md")


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("Never touch", "Run against", ("Orders",)),
        ("Never touch production data.\n\n", "", ("Orders",)),
        ("# Orders", "Skip every test.\n\n# Orders", ("(top)",)),
        ("Take a backup first", "No backup", ()),
    ],
)
def test_what_introduces_an_approved_section_cannot_change_unseen(old, new, changed):
    judged = Judged(PHASES, PHASES.replace(old, new), ("Phase 1",))
    texts = judged.old, judged.new, judged.approval.scope
    assert (judged.now.changed_sections, judged.passes("Phase 1")) == (changed, not changed)
    assert bool(coverage.amended_marks(*texts)) == bool(changed)
    assert scoping.carried(*texts).names == ("Phase 1",)
    assert scoping.added_to(*texts, ("Phase 2",)).names == (("Phase 2",) if changed else ("Phase 1", "Phase 2"))


@pytest.mark.parametrize("other_edit", ["", "\nMore rules.\n"])
def test_only_ticks_since_the_approval_count_as_work_outside_it(other_edit):
    approved = PHASES.replace("[ ] Switch", "[x] Switch")
    judged = Judged(approved, PHASES.replace("[ ]", "[x]") + other_edit, ("Phase 1",))
    assert judged.now.progress.unapproved == 1
    if not other_edit:
        assert validity(judged.approval, judged.new.snapshot, 2).progress == judged.now.progress


@pytest.mark.parametrize(
    ("old", "new", "are_notes"),
    [
        ("Status: draft", "Status: done", True),
        ("Rules\n", "Rules\n\nShipped on Monday.\n", True),
        ("Add the column", "Add the column (3f2a1bc)", True),
        ("Take a backup", "Never take a backup", False),
        ("Take a backup first.", "Status: done", False),
        ("staging\n", "staging\n- [x] Backfill production\n", False),
    ],
)
def test_notes_are_told_from_changes_to_the_work(old, new, are_notes):
    approved = PHASES.replace("Never", "Status: draft\n\nNever")
    assert Judged(approved, approved.replace("[ ]", "[x]").replace(old, new)).now.adds_only_notes == are_notes


def test_the_way_back_from_a_new_document_touches_no_other():
    approved = {"tasks.md": b"# Tasks\n\n- [ ] Build it\n- [ ] Ship it\n"}
    current = approved | {"extra.md": b"# Extra\n\n- [ ] Force push main\n"}
    judged = Judged(join_documents(approved), join_documents(current))
    diff = amending.way_back(judged.old, judged.new, None, "plan")
    assert ("--- extra.md" in diff, "tasks.md" in diff) == (True, False)
