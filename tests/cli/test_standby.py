"""The socket method on which a harness's waker parks until the person acts."""

import json
import sys

import pytest

from tests.support.agent import result_of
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


def test_a_message_raises_the_alarm_once_and_stays_queued(agent, standby):
    quiet, _ = agent.open(name="quiet.md")
    plan, person = agent.open()
    waker = standby(quiet, plan)
    person.send(chat("Hello"))
    alarm = result_of(waker)
    assert (alarm["status"], alarm["files"]) == ("acted", [str(plan)])

    wakers = [standby(plan, after=alarm["newest"])]
    agent.run("forget", plan, "--force")
    assert result_of(wakers[0])["status"] == "over"
