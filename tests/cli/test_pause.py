"""The person pauses approved work, and nothing tells the agent to go on until they lift the pause."""

import json

import pytest

from tests.support.agent import result_of
from tests.support.hook import PAUSE, RESUME, hear
from tests.support.pushes import Listener, page
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat
from tests.support.work import PLAN, decide, send


@pytest.fixture
def paused(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, APPROVE)
    agent.run("end", plan)
    person.send(PAUSE)
    return plan, person


def test_no_command_tells_a_paused_agent_to_go_on_even_after_a_crash(agent, paused):
    plan, person = paused
    assert page(person)["state"]["state"]["pause"] == "unheard"
    told = agent.run("await", plan)
    assert told["items"][0]["control"] == "pause"
    assert page(person)["state"]["state"]["pause"] == "told"
    agent.kill_daemon()

    checks = [agent.run("check", plan, *more, exits=1) for more in ([], ["--section", "Phase 0"])]
    assert [each["status"] for each in checks] == ["paused", "paused"]
    others = [["resume"], ["await", "--timeout-ms", "1"], ["open", "--no-open"], ["apply"], ["end"]]
    for result in [told, *checks, *(agent.run(name, plan, *more) for name, *more in others)]:
        assert "has paused the work" in result["next_step"], result
        assert result["paused"] is True
    assert "approval" not in told
    assert "paused by the person" in agent.output("hook", "session-start", stdin=json.dumps({"cwd": str(agent.folder)}))


@pytest.mark.parametrize(
    ("items", "fields", "words", "status"),
    [
        ([RESUME], {}, "The pause is over", "approved"),
        ([APPROVE], {}, "approved the plan", "approved"),
        ([REQUEST_CHANGES], {}, "stop implementing", "unapproved"),
        ([], {"endSession": True}, "The person ended the review", "approved"),
    ],
)
def test_a_paused_agent_waits_until_the_person_acts(agent, paused, items, fields, words, status):
    plan, person = paused
    agent.run("await", plan)
    tab = Listener(person)
    waiting = agent.start("await", plan)
    tab.until(lambda latest: "state" in latest and latest["state"]["state"]["hearing"] == "at-once")
    tab.close()
    send(agent, plan, person, *items, **fields)
    result = result_of(waiting)
    assert words in result["next_step"]
    assert "paused" not in result
    assert agent.run("check", plan, exits=None)["status"] == status


def test_a_message_during_a_pause_is_answered_and_the_pause_stays(agent, paused):
    plan, person = paused
    person.send(chat("Why that table?"))
    told = hear(agent, plan)
    assert "Why that table?" in told
    assert "Do no more of it" in told
    person.send(RESUME)
    assert "Do no more of it" not in hear(agent, plan)
    assert "paused" not in agent.output("export", plan, "--format", "summary")


def test_a_pause_holds_no_words_that_could_be_lost(agent, paused):
    _, person = paused
    assert person.post(PAUSE | {"text": "because"}).status == 400
    assert person.post({"kind": "chat", "control": "halt"}).status == 400
