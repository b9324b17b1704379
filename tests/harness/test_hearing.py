"""What the page is told of an agent whose hooks run: when it will hear, and whether a pause has stopped it."""

import json

import pytest

from tests.harness.test_gate import SHELL, hook, is_refused
from tests.support.hook import PAUSE, RESUME
from tests.support.pushes import pushes
from tests.support.reviewer import APPROVE
from tests.support.work import PLAN, decide


@pytest.fixture
def at_work(agent):
    agent.env["CODEX_SESSION_ID"] = "mine"
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, APPROVE)
    agent.run("end", plan)
    hook(agent, SHELL)
    until_page_has(person, hearing="next-step")
    return plan, person


def until_page_has(person, **fields):
    def holds(latest):
        return "state" in latest and fields.items() <= latest["state"]["state"].items()

    pushes(person.host, f"{person.api}/socket", person.token, holds)


def end_turn(agent, session="mine"):
    return agent.run("hook", "stop", "--harness", "codex", stdin=json.dumps({"session_id": session, "cwd": "/"}))


def test_only_the_agents_own_turn_end_takes_back_the_promise_of_a_next_step(agent, at_work):
    _, person = at_work
    end_turn(agent, "other")
    assert list(agent.state_dir.glob("in-play/*.step"))
    end_turn(agent)
    until_page_has(person, hearing="if-prompted")


@pytest.mark.parametrize("way", ["is refused", "waits", "ends its turn"])
def test_the_page_says_stopped_once_the_agent(agent, at_work, way):
    plan, person = at_work
    person.send(PAUSE)
    until_page_has(person, pause="stopping")
    if way == "is refused":
        assert is_refused(agent, SHELL)
    elif way == "waits":
        agent.run("await", plan)
        agent.start("await", plan)
    else:
        end_turn(agent)
    until_page_has(person, pause="stopped", pending=0)
    person.send(RESUME)
    until_page_has(person, pause=None)
    assert not is_refused(agent, SHELL)
