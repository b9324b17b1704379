"""A comment follows its text, and a wrong place is worse than none."""

import random

import pytest

from contrib.evaluate_anchors import evaluate, meets_targets
from plancanvas.compare.carry import Comparison
from plancanvas.compare.changes import list_changes
from plancanvas.compare.meaning import ranges_mean_the_same
from plancanvas.compare.segments import Segmented
from plancanvas.review.source import Span
from tests.support import CORPUS, needs_corpus

PLAN = """# Rollout

## Staging

- Run the smoke tests
- Warm the cache with yesterday's traffic

## Production

- Run the smoke tests
- Page the on-call engineer before the switch

We retry, then retry again, and retry once more.
"""


def compare(before, after):
    return Comparison(Segmented(before), Segmented(after))


def follow(after, words, nth=0, before=PLAN):
    """The line and text that a comment on the nth occurrence of those words ends up on."""
    comparison, start = compare(before, after), -1
    for _ in range(nth + 1):
        start = before.index(words, start + 1)
    span = comparison.carry(comparison.old.span(start, start + len(words)))
    return span and (span.start_line, span.start_column, comparison.new.quote(span))


def test_through_an_insertion():
    assert follow("Intro.\n\n" + PLAN, "on-call") == (13, 11, "on-call")


def test_through_rewording():
    after = PLAN.replace("yesterday's traffic", "last week's traffic")
    assert follow(after, "Warm the cache with yesterday's traffic") == (6, 2, "Warm the cache with last week's traffic")


def test_through_a_move_of_repeated_text():
    title, staging, production = PLAN.split("## ")
    after = f"{title}## {production}\n## {staging}"
    assert [follow(after, "Run the smoke tests", nth)[0] for nth in (0, 1)] == [12, 5]


def test_through_the_move_of_a_short_paragraph_that_each_revision_has_once():
    rest = "Alpha retries three times.\n\nBravo uses Redis for the cache.\n\nCharlie deploys on Friday.\n\n"
    comparison = compare(f"{rest}Golf stays.\n", f"Golf stays.\n\n{rest}")
    assert comparison.carry(Span(7, 0, 7, 11)) == Span(1, 0, 1, 11)
    assert comparison.carry(Span(7, 0, 7, 4)) is None


def test_the_third_occurrence_in_a_line_stays_the_third():
    after = PLAN.replace("We retry", "At first we retry")
    assert follow(after, "retry", 2) == (13, after.splitlines()[12].rindex("retry"), "retry")


def test_a_line_of_a_diagram_does_not_grow_into_one_that_is_added_above_it():
    diagram = "```mermaid\nflowchart LR\n{}  a[Start] --> b[{}]\n  b --> c[Done]\n```\n"
    comparison = compare(diagram.format("", "Check"), diagram.format("  z[Pre] --> a\n", "Verify"))
    assert comparison.carry(Span.of_lines(3, 3))[::2] == (4, 4)


def test_deleted_text_does_not_land_on_its_twin():
    after = PLAN.replace("## Staging\n\n- Run the smoke tests\n- Warm the cache with yesterday's traffic\n\n", "")
    assert follow(after, "Run the smoke tests", 0) is None
    assert follow(after, "Run the smoke tests", 1)[0] == 5


def test_unrelated_text_in_the_same_place_is_no_match():
    after = PLAN.replace("Warm the cache with yesterday's traffic", "Ask legal about data retention")
    assert follow(after, "Warm the cache") is None


def kinds(after):
    return [
        (change["kind"], list(change.get("lines") or change["was"])) for change in list_changes(compare(PLAN, after))
    ]


def test_changes_are_named_by_kind():
    assert kinds(PLAN + "\nNew closing words.\n") == [("added", [15, 15])]
    assert kinds(PLAN.replace("on-call", "database")) == [("changed", [11, 11])]
    assert kinds(PLAN.replace("- Warm the cache with yesterday's traffic\n", "")) == [("removed", [6, 6])]
    assert kinds(PLAN.replace("again, and", "again,\nand")) == []
    assert list_changes(compare("1. [ ] Write the worker", "2. [x] Write the worker")) == []


def test_an_item_that_is_renumbered_and_edited_shows_only_its_words():
    [change] = list_changes(compare("2. Warm the cache first", "3. Warm the index first"))
    assert [edit["deleted"] for edit in change["edits"]] == ["cache"]


def test_a_moved_section_reads_as_one_move():
    title, staging, production = PLAN.split("## ")
    assert [kind for kind, _ in kinds(f"{title}## {production}\n## {staging}")] == ["moved"]


@pytest.mark.parametrize("seed", range(5))
def test_on_generated_plans_that_the_method_was_not_tuned_on(seed):
    chance = random.Random(seed)
    words = ["".join(chance.choices("etaoinshrdlucmfw", k=chance.randint(3, 9))) for _ in range(400)]

    def sentence():
        return " ".join(chance.choices(words, k=chance.randint(8, 20)))

    old = [(number, sentence()) for number in range(200)]
    new = []
    for number, text in old:
        fate, parts = chance.random(), text.split()
        if fate < 0.2:
            for index in chance.sample(range(len(parts)), len(parts) // 4):
                parts[index] = chance.choice(words)
        new += [(number, " ".join(parts))] * (fate < 0.9) + [(None, sentence())] * (chance.random() < 0.1)
    new = new[30:120] + new[:30] + new[120:]
    comparison = compare(*("\n\n".join(text for _, text in side) for side in (old, new)))
    expected = {number: 2 * index + 1 for index, (number, _) in enumerate(new)}
    placed = {number: comparison.carry(Span.of_lines(2 * number + 1, 2 * number + 1)) for number, _ in old}
    assert {number: span and span.start_line for number, span in placed.items()} == {
        number: expected.get(number) for number, _ in old
    }


@needs_corpus
def test_the_targets_hold_on_real_revisions():
    tally = evaluate(CORPUS / "revisions")
    assert tally["other"].total() > 400
    assert meets_targets(tally)


FLOW = """```mermaid
flowchart TD
    subgraph Front
        Web[Shop]
        Mail[Outbox]
    end
    subgraph Back
        Db[(Carts)]
    end
    Web -->|Save| Db
    Web -->|Tell| Mail
    Mail -- gives up --> Log
```
"""


def follow_line(before, after, line):
    """The line that a comment on that whole line ends up on, and whether it reads the same."""
    comparison = compare(before, after)
    number = [each.strip() for each in before.split("\n")].index(line) + 1
    then = Span.of_lines(number, number)
    now = comparison.carry(then)
    return now and (comparison.new.quote(now).strip(), ranges_mean_the_same(comparison.old, then, comparison.new, now))


@pytest.mark.parametrize("seed", range(20))
def test_a_node_or_edge_is_followed_through_a_new_label_and_a_new_place(seed):
    relabelled = {
        "Web[Shop]": "Web(Storefront for all regions)",
        "Mail[Outbox]": 'Mail["Durable queue"]',
        "Db[(Carts)]": "Db[(Carts)]:::big",
        "Web -->|Save| Db": "Web -.->|Write through| Db",
        "Web -->|Tell| Mail": "Web -->|Enqueue| Mail",
        "Mail -- gives up --> Log": "Mail -- after three tries --> Log",
    }
    chance = random.Random(seed)
    fates = {old: chance.choice([old, new]) for old, new in relabelled.items()}
    lines = [line.strip() for line in FLOW.split("\n")]
    shuffled = iter(chance.sample(list(fates.values()), len(fates)))
    after = "\n".join(next(shuffled) if line in fates else line for line in lines)
    assert {old: follow_line(FLOW, after, old)[0] for old in fates} == fates


@pytest.mark.parametrize(
    ("block", "line", "grown"),
    [
        ("mermaid\nsequenceDiagram", "App->>Store: saveOrder()", "App->>Store: saveOrder() with retry"),
        ("sh\ncd build", "rm -r cache", "sudo rm -r cache /"),
        ("sh\ncd build", "ls", "ls --all --long --human-readable"),
    ],
)
def test_a_line_of_code_that_grows_has_changed(block, line, grown):
    assert follow_line(f"```{block}\n{line}\n```\n", f"```{block}\n{grown}\n```\n", line) == (grown, False)


def test_a_deleted_edge_does_not_land_on_its_neighbour():
    assert follow_line(FLOW, FLOW.replace("    Web -->|Tell| Mail\n", ""), "Web -->|Tell| Mail") is None
