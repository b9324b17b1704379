"""What the agent is told to do while a plan is in progress."""

import itertools
import re

import pytest

from plancanvas.commands.guidance import after_await
from tests.support.reviewer import APPROVE, chat, comment
from tests.support.work import ACCEPT, DECLINE, PLAN, decide, edit, open_in_repository, part, send

GO_AHEAD_WITH_ALL = re.compile(r"implement it|the plan is approved[. ]|plan is what the person approved", re.I)
ITEMS = [
    {"id": "fb-1", "kind": "chat", "text": "Hello"},
    {"id": "fb-2", "kind": "annotation", "text": "Say so", "suggestion": {"old": "a", "new": "b"}},
    {"id": "fb-3", "kind": "chat", "text": "Removed", "removedCondition": "No push"},
    {"id": "fb-4", "kind": "chat", "text": "Lapsed", "lapsedApproval": True},
    {"id": "fb-5", "kind": "verdict", "text": "", "verdict": "approve-part", "sections": ["A"]},
    {"id": "fb-6", "kind": "verdict", "text": "", "verdict": "approve-part", "sections": ["A"], "amends": ["A"]},
]


@pytest.mark.parametrize("work", ["part", "part-done", "amended", "declined", "finished"])
def test_no_result_under_a_partial_approval_says_to_implement_everything(work):
    batches = [list(each) for count in (1, 2) for each in itertools.permutations(ITEMS, count)]
    results = [{"status": "waiting"}, *({"status": "feedback", "items": items} for items in batches)]
    results += [each | {"endedBy": who} for each in (*results[1:], {"status": "ended"}) for who in ("agent", "user")]
    holds = {} if work in ("amended", "declined") else {"approval": "partly-approved"}
    for result in results:
        step = after_await(result | holds | {"work": work, "sections": ["A"]}, True)
        assert not GO_AHEAD_WITH_ALL.search(step), result
        assert "void" not in step


def test_from_a_part_to_the_rest_and_the_summary(agent):
    plan, person = open_in_repository(agent)
    result = decide(agent, plan, person, part("Phase 0", text="No new dependency."))
    assert "implement only `sections`" in result["next_step"]
    assert "Keep to the `conditions`" in result["next_step"]
    assert "work" not in result
    ended = agent.run("end", plan)
    assert (ended["sections"], "Only `sections` are approved" in ended["next_step"]) == (["Phase 0"], True)
    assert "can go on" in agent.run("ask", plan, "Which name?")["next_step"]
    assert "no answer yet" in agent.run("await", plan, "--timeout-ms", 0)["next_step"]

    decide(agent, plan, person, comment("", 11, suggestion={"old": "every", "new": "one"}))
    applied = agent.run("apply", plan)
    assert applied["status"] == "applied"
    assert not GO_AHEAD_WITH_ALL.search(applied["next_step"])

    edit(plan, "[ ] Add", "[x] Add")
    assert "Do not start on the rest" in agent.run("end", plan)["next_step"]
    assert "offers the person the rest" in agent.run("open", plan, "--no-open")["next_step"]
    assert "implement it" in decide(agent, plan, person, APPROVE)["next_step"]
    assert "Tick each task" in agent.run("check", plan)["next_step"]
    edit(plan, "[ ] Switch", "[x] Switch")
    assert "--format summary" in agent.run("end", plan)["next_step"]


def test_an_amendment_is_declined_lapses_and_is_accepted(agent):
    plan, person = open_in_repository(agent)
    decide(agent, plan, person, APPROVE)
    (agent.folder / "src/billing.py").unlink()
    edit(plan, "every customer", "ten customers")
    assert "--reason" in agent.run("end", plan)["next_step"]
    opened = agent.run("open", plan, "--no-open", "--reason", "Too risky.")
    assert "shows your amendment" in opened["next_step"]
    assert {"missing", "footprint", "work"}.isdisjoint(opened)
    assert "not decided" in agent.run("await", plan, "--timeout-ms", 0)["next_step"]
    assert "Make the diff in `putBack`" in decide(agent, plan, person, DECLINE)["next_step"]
    assert "declined" in agent.run("open", plan, "--no-open")["next_step"]

    edit(plan, "ten customers", "half of the customers")
    send(agent, plan, person, ACCEPT)
    edit(plan, "half of", "most of")
    lapsed = agent.run("await", plan)["next_step"]
    assert ("changed again" in lapsed, "other sections stay approved" in lapsed) == (True, True)
    assert "accepted the amendment" in decide(agent, plan, person, ACCEPT)["next_step"]


def test_a_removed_condition_and_a_message_after_the_end_stop_no_work(agent):
    plan, person = agent.open(PLAN)
    condition = decide(agent, plan, person, APPROVE | {"text": "Ask before you push."})["items"][0]["id"]
    agent.run("end", plan)
    step = decide(agent, plan, person, {"kind": "chat", "removesCondition": condition})["next_step"]
    assert ("no longer binds" in step, "Keep to" in step) == (True, False)
    step = decide(agent, plan, person, chat("How is it going?"))["next_step"]
    assert ("go on" in step, "--reopen" in step) == (True, False)


def test_a_part_that_is_approved_as_the_review_ends_is_still_only_a_part(agent):
    plan, person = agent.open(PLAN)
    steps = [decide(agent, plan, person, part("Phase 0"), endSession=True)["next_step"]]
    steps += [agent.run(name, plan, exits=None)["next_step"] for name in ("await", "end", "open", "check", "resume")]
    assert [step for step in steps if "--section HEADING" not in step or GO_AHEAD_WITH_ALL.search(step)] == []
