"""The socket method on which a harness's waker parks until the person acts."""

import json
import sys

import pytest

from tests.support.agent import result_of
from tests.support.hook import PAUSE, RESUME
from tests.support.pushes import inbox
from tests.support.reviewer import chat

_STANDBY = """
import json, sys
from plancanvas.client.calls import ask
from plancanvas.host.settings import Settings
print(json.dumps(ask(Settings(), "standby", json.loads(sys.argv[1]))))
"""


@pytest.fixture
def standby(agent):
    def start(*plans, **params):
        return agent.spawn([sys.executable, "-c", _STANDBY, json.dumps({"files": list(map(str, plans)), **params})])

    return start


def until_hearing(agent, hearing):
    inbox(agent, lambda entries: all(entry["hearing"] == hearing for entry in entries))


def test_a_message_raises_the_alarm_once_and_stays_queued(agent, standby):
    quiet, _ = agent.open(name="quiet.md")
    plan, person = agent.open()
    waker = standby(quiet, plan)
    until_hearing(agent, "at-once")
    person.send(chat("Hello"))
    alarm = result_of(waker)
    assert (alarm["status"], alarm["files"]) == ("acted", [str(plan)])
    inbox(agent, lambda entries: sorted(entry["hearing"] for entry in entries) == ["if-prompted", "next-step"])

    waker = standby(quiet, plan, after=alarm["newest"])
    until_hearing(agent, "at-once")
    person.send(PAUSE)
    newer = standby(quiet, plan, after=alarm["newest"])
    assert result_of(waker)["status"] == "superseded"
    person.send(RESUME)
    assert result_of(newer)["status"] == "acted"
    assert not any("redelivered" in item for item in agent.items(plan))


def test_a_waker_sleeps_through_what_an_await_delivers_and_hears_of_the_end(agent, standby):
    plan, person = agent.open()
    waker = standby(plan)
    until_hearing(agent, "at-once")
    waiting = agent.listen(plan)
    person.send(chat("Hello"))
    assert result_of(waiting)["status"] == "feedback"
    person.send(endSession=True)
    assert result_of(waker)["status"] == "ended"
    assert result_of(standby(plan))["status"] == "over"


def test_a_waker_leaves_with_its_agent(agent, standby):
    plan, _ = agent.open()
    harness = agent.spawn([sys.executable, "-c", "input()"])
    waker = standby(plan, agentPid=harness.pid)
    until_hearing(agent, "at-once")
    harness.kill()
    assert result_of(waker)["status"] == "over"
