"""A change that has not been on screen stays marked: across saves, rounds, tabs and restarts."""

import hashlib
import random

import pytest

from tests.support import CORPUS, needs_corpus, until
from tests.support.generated import generated_markdown
from tests.support.pushes import page
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat


def sha256(plan):
    return hashlib.sha256(plan.read_bytes()).hexdigest()


def save(agent, plan, text):
    agent.write(text, "saving").replace(plan)
    return agent.run("threads", plan)["revision"]


def marks_of(person):
    """Each mark, and whether it is unseen."""
    pushed = page(person)
    return [(mark, mark["id"] in pushed["round"]["unseen"]) for mark in pushed["marks"]["changes"]]


def view(plan, person, marks):
    page(person, {"type": "viewed", "sha256": sha256(plan), "ids": [mark["id"] for mark in marks]})


class Steps:
    """The oracle: numbered steps that each hold a value, and the value that the person last saw of each."""

    def __init__(self, count):
        self.now = dict.fromkeys(range(0, 2 * count, 2), 1)
        self.seen = dict(self.now)

    @property
    def text(self):
        chance = {step: random.Random(step) for step in range(100)}
        words = {step: " ".join(chance[step].randbytes(3).hex() for _ in range(6)) for step in range(100)}
        parts = (f"## Part {words[step + 50]}\n\n" + self.paragraph(step, words[step]) for step in range(16))
        return "# Plan\n\n" + "".join(parts)

    def paragraph(self, step, words):
        return f"Step {words} waits {self.now[step]} days.\n\n" if step in self.now else ""

    def step_of(self, mark):
        line = mark["lines"][0] if "lines" in mark else mark["after"]
        return sum(each.startswith("## ") for each in self.text.split("\n")[:line]) - 1

    def see(self, step):
        self.seen.pop(step, None)
        self.seen |= {step: self.now[step]} if step in self.now else {}

    @property
    def unseen(self):
        return {step for step in range(16) if self.now.get(step) != self.seen.get(step)}


@pytest.mark.parametrize("seed", range(4))
def test_what_differs_from_what_was_last_in_view_is_marked_and_unseen(agent, seed):
    chance, steps = random.Random(seed), Steps(8)
    plan, person = agent.open(steps.text)
    page(person)
    revision = 1
    for _ in range(30):
        action = chance.choice(
            ["edit", "edit", "view", "view", "send", "send", "restart", "read"][: chance.choice([7, 8])]
        )
        if action == "edit":
            for step in chance.sample(range(16), 3):
                steps.now.pop(step) if step in steps.now and chance.random() < 0.4 else steps.now.update(
                    {step: chance.randint(1, 3)}
                )
            revision = save(agent, plan, steps.text)
        elif action == "view":
            viewed = [mark for mark, _ in marks_of(person) if chance.random() < 0.5]
            view(plan, person, viewed)
            for mark in viewed:
                steps.see(steps.step_of(mark))
        elif action == "send":
            person.send(chance.choice([chat("Hm"), REQUEST_CHANGES]), revision=revision)
            until(lambda: {steps.step_of(mark) for mark, _ in marks_of(person)} == steps.unseen)
        elif action == "restart":
            agent.kill_daemon()
            agent.run("open", plan)
        else:
            page(person, {"type": "read", "sha256": sha256(plan)})
            steps.seen = dict(steps.now)
        assert {steps.step_of(mark) for mark, is_unseen in marks_of(person) if is_unseen} == steps.unseen


def require_that_the_unseen_half_outlasts_a_round(agent, before, after, name):
    plan, person = agent.open(before, name=name)
    page(person)
    revision = save(agent, plan, after)
    marks = [mark for mark, _ in marks_of(person)]
    view(plan, person, marks[::2])
    person.send(chat("Some of it"), revision=revision)
    # A request on the page's socket takes its turn after the round's end.
    view(plan, person, [])
    assert [(mark["id"], is_unseen) for mark, is_unseen in marks_of(person)] == [(m["id"], True) for m in marks[1::2]]

    # The agent takes it all back. Where the person saw a change, that is a change again.
    save(agent, plan, before)
    assert bool(marks_of(person)) == bool(marks), name


@pytest.mark.parametrize("seed", range(4))
def test_on_generated_plans(agent, seed):
    blocks, chance = generated_markdown(seed).split("\n\n#"), random.Random(seed)
    kept = [block.replace("e", "a", chance.randint(0, 1)) for block in blocks if chance.random() < 0.9]
    require_that_the_unseen_half_outlasts_a_round(agent, *map("\n\n#".join, (blocks, kept)), "plan.md")


@needs_corpus
def test_on_real_revisions(agent):
    for pair in sorted(CORPUS.glob("revisions/*")):
        texts = ((pair / name).read_text() for name in ("before.md", "after.md"))
        require_that_the_unseen_half_outlasts_a_round(agent, *texts, f"{pair.name}.md")


def test_mark_read_covers_the_snapshot_that_it_names_and_no_later_save(agent):
    plan, person = agent.open("One.\n\nTwo.\n\nThree.\n")
    page(person)
    save(agent, plan, "One, more.\n\nTwo.\n\nThree.\n")
    showing = sha256(plan)
    save(agent, plan, "One, more.\n\nTwo.\n\nThree, more.\n")
    page(person, {"type": "read", "sha256": showing})
    assert [(mark["lines"], is_unseen) for mark, is_unseen in marks_of(person)] == [([5, 5], True)]


def read_since(plan, person, base):
    page(person, {"type": "read", "sha256": sha256(plan), "base": base})


@pytest.mark.parametrize("seed", range(4))
def test_mark_read_clears_the_changes_that_the_chosen_comparison_shows_and_no_others(agent, seed):
    chance, steps = random.Random(seed), Steps(8)
    plan, person = agent.open(steps.text)
    page(person)
    values = {1: dict(steps.now)}
    for _ in range(4):
        steps.now |= {step: chance.randint(2, 4) for step in chance.sample(sorted(steps.now), 2)}
        values[save(agent, plan, steps.text)] = dict(steps.now)
    base = chance.choice(list(values)[1:-1])
    read_since(plan, person, base)
    left = {step for step in steps.unseen if values[base][step] == steps.now[step]}
    assert {(steps.step_of(mark), is_unseen) for mark, is_unseen in marks_of(person)} == {(s, True) for s in left}
    read_since(plan, person, 1)
    assert marks_of(person) == []


def test_mark_read_leaves_a_paragraph_of_which_the_comparison_shows_one_edit_of_two(agent):
    text = "Keep the logs for 3 days in the bucket, and then send the owner 1 mail about it.\n"
    plan, person = agent.open(text)
    page(person)
    base = save(agent, plan, text.replace("3", "30"))
    save(agent, plan, text.replace("3", "30").replace("1", "9"))
    read_since(plan, person, base)
    assert [is_unseen for _, is_unseen in marks_of(person)] == [True]


def test_mark_read_on_an_old_revision_brings_no_marks_back(agent):
    plan, person = agent.open("Wait 1 day.\n")
    page(person)
    save(agent, plan, "Wait 2 days.\n")
    old = sha256(plan)
    save(agent, plan, "Wait 3 days.\n")
    read_since(plan, person, 1)
    page(person, {"type": "read", "sha256": old, "base": 1})
    assert marks_of(person) == []


@pytest.mark.parametrize("seed", range(4))
def test_what_a_tab_reports_late_counts_as_if_it_had_come_in_time(agent, seed):
    chance, steps = random.Random(seed), Steps(8)
    plan, person = agent.open(steps.text)
    page(person)
    steps.now |= dict.fromkeys((0, 2, 4, 6, 7), 2)
    save(agent, plan, steps.text)
    late = chance.sample([mark for mark, _ in marks_of(person)], 4)
    report = {"type": "viewed", "sha256": sha256(plan), "ids": [mark["id"] for mark in late]}
    for mark in late:
        steps.see(steps.step_of(mark))
    # One change is taken back, one changes again, and another tab sees a new one first.
    steps.now |= {0: 1, 2: 3, 12: 2, 14: 2}
    save(agent, plan, steps.text)
    view(plan, person, [mark for mark, _ in marks_of(person) if steps.step_of(mark) == 12])
    steps.see(12)
    page(person, report)
    assert {steps.step_of(mark) for mark, is_unseen in marks_of(person) if is_unseen} == steps.unseen


def test_approving_anyway_leaves_the_unseen_marked_and_an_amendment_marks_only_a_task_that_is_set_back(agent):
    plan, person = agent.open("- [x] Done\n\nWait 3 days.\n")
    page(person)
    person.send(APPROVE, revision=save(agent, plan, "- [x] Done\n\nWait 300 days.\n"))
    assert [mark["lines"] for mark, _ in marks_of(person)] == [[3, 3]]
    save(agent, plan, "- [ ] Done\n\nWait 300 days.\n")
    assert [mark["lines"] for mark, _ in marks_of(person)] == [[1, 1]]
    assert agent.run("check", plan, exits=1)["status"] == "changed"
