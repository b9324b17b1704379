"""Orders of events that once set the surfaces against each other."""

import os
import signal

import pytest

from tests.support import until
from tests.support.agent import result_of
from tests.support.folders import git
from tests.support.pushes import inbox, page
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat, comment

PLAN = "# Plan\n\n- [ ] Move the invoices\n\nWait 3 days.\n"
DEPARTED = PLAN.replace("3", "300")


@pytest.fixture
def approved(agent):
    plan, person = agent.open(PLAN)
    person.send(APPROVE, revision=1)
    agent.items(plan)
    return plan, person


def marked(person):
    return [change["lines"] for change in page(person)["marks"]["changes"]]


def test_a_thread_goes_into_the_next_review_whole(agent):
    plan, person = agent.open(PLAN)
    person.send(comment("Why?", 5))
    agent.items(plan)
    agent.run("end", plan)
    person.send({"kind": "annotation", "thread": "fb-1", "text": "Well?"})
    plan.write_text(DEPARTED)
    agent.run("open", plan)
    for listed in (agent.run("threads", plan), agent.run("export", plan, "--format", "json")):
        assert [[each["text"] for each in thread["messages"]] for thread in listed["threads"]] == [["Why?", "Well?"]]


@pytest.mark.parametrize("is_in_use", [True, False])
@pytest.mark.parametrize(("text", "status"), [(DEPARTED, "changed"), (PLAN.replace("[ ]", "[x]"), "approved")])
def test_the_inbox_says_what_check_says(agent, approved, is_in_use, text, status):
    plan, _ = approved
    agent.run("end", plan)
    if not is_in_use:
        agent.run("stop")
        agent.open(name="another.md")
    assert [entry["approval"] for entry in inbox(agent) if entry["file"] == str(plan)] == ["approved"]
    plan.write_text(text)
    assert agent.run("check", plan, exits=None)["status"] == status
    assert inbox(agent, lambda entries: {each["file"]: each["approval"] for each in entries}[str(plan)] == status)


def test_it_is_not_the_persons_turn_while_the_agent_works(agent):
    plan, person = agent.open(PLAN)
    assert inbox(agent)[0]["yourTurn"]
    person.send(comment("One", 3), comment("Two", 5))
    agent.items(plan)
    agent.run("reply", plan, "Done", "--to", "fb-1")
    assert not inbox(agent)[0]["yourTurn"]
    agent.listen(plan)
    assert inbox(agent)[0]["yourTurn"]


def test_a_paused_await_does_not_hand_over_an_approval_that_has_lapsed(agent):
    plan, person = agent.open(PLAN)
    waiting = agent.listen(plan)
    waiting.send_signal(signal.SIGSTOP)
    person.send(APPROVE, revision=1)
    until(lambda: agent.session(plan)["presence"] == "queued")
    plan.write_text(DEPARTED)
    waiting.send_signal(signal.SIGCONT)
    result = result_of(waiting)
    assert ([item.get("lapsedApproval") for item in result["items"]], "approval" in result) == ([True], False)
    assert "not approved" in result["next_step"]


def test_end_warns_that_the_approval_no_longer_holds(agent, approved):
    plan, _ = approved
    plan.write_text(DEPARTED)
    ended = agent.run("end", plan)
    assert ("no longer holds" in ended["warning"], "Do not implement" in ended["next_step"]) == (True, True)


def test_an_approval_can_be_withdrawn_after_the_persons_own_end(agent, approved):
    plan, person = approved
    person.send(endSession=True)
    assert person.post(chat("More"), REQUEST_CHANGES).status == 409
    person.send(REQUEST_CHANGES)
    assert agent.run("check", plan, exits=1)["status"] == "unapproved"
    assert "stop implementing" in agent.run("await", plan)["next_step"]
    assert person.post(REQUEST_CHANGES).status == 409


@pytest.mark.parametrize("steps", [["withdraw"], ["open"], ["withdraw", "open"], ["write", "withdraw"]])
def test_what_departs_from_the_approved_text_stays_marked(agent, approved, steps):
    plan, person = approved
    agent.run("end", plan)
    plan.write_text(DEPARTED)
    revision = agent.run("threads", plan)["revision"]
    for step in steps:
        if step == "open":
            agent.run("open", plan)
        else:
            person.send(REQUEST_CHANGES if step == "withdraw" else chat("What is this?"), revision=revision)
        assert marked(person) == [[5, 5]]


def test_another_plan_in_the_same_file_starts_unmarked(agent, approved):
    plan, person = approved
    agent.run("end", plan)
    plan.write_text("# Something else\n\nEntirely.\n")
    agent.run("open", plan)
    assert marked(person) == []


def test_reopening_a_thread_tells_the_agent(agent):
    plan, person = agent.open(PLAN)
    person.send(comment("Why?", 5))
    agent.items(plan)
    agent.run("reply", plan, "Because.", "--to", "fb-1", "--resolve")
    waiting = agent.listen(plan)
    page(person, {"type": "resolve", "thread": "fb-1", "resolved": False})
    [item] = result_of(waiting)["items"]
    assert (item["thread"], item["reopened"], item["anchor"]["lines"]["start"]) == ("fb-1", True, 5)


def test_an_approval_names_text_and_not_a_number(agent):
    plan, person = agent.open(PLAN)
    shown = page(person)["plan"]["sha256"]
    agent.run("stop")
    os.rename(agent.state_dir / "reviews.db", agent.state_dir / "aside.db")
    assert agent.open(DEPARTED)[1].url == person.url
    assert person.post(APPROVE, revision=1, sha256=shown).status == 409
    agent.open(PLAN)
    person.send(APPROVE, revision=1, sha256=shown)
    assert agent.run("check", plan)["approvedRevision"] == 2


def test_no_command_turns_an_agent_away_from_a_plan_that_is_approved(agent):
    git(agent.folder, "init")
    plan, person = agent.open("# Plan\n\nUpdate `src/gone.py:3`.\n")
    assert "missing" in agent.run("open", plan)
    person.send(APPROVE, revision=1)
    agent.items(plan)
    waited = agent.run("await", plan, "--timeout-ms", "0")
    assert (waited["status"], waited["approval"], "await" in waited["next_step"]) == ("waiting", "approved", False)
    assert "missing" not in agent.run("open", plan)
    person.send(endSession=True)
    ended = agent.run("open", plan)
    assert (ended["status"], ended["approval"], "not" in ended["next_step"].split()) == (
        "user-ended",
        "approved",
        False,
    )
