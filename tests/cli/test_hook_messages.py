"""What the person sends reaches a working agent through its hook, with the guarantees of `await`."""

import re

import pytest

from plancanvas.daemon.live.presence import FIRST_REPEAT_SECONDS, AgentPresence
from tests.support.hook import hear
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat, comment
from tests.support.work import PLAN, decide, send


@pytest.fixture
def at_work(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, APPROVE)
    agent.run("end", plan)
    return plan, person


def ids_in(text):
    return re.findall(r'"id":"(fb-\d+)"', text)


def test_messages_are_shown_once_and_a_reply_that_names_the_last_acknowledges_them(agent, at_work):
    plan, person = at_work
    assert hear(agent, plan) == ""
    person.send(chat("先别做 Task 3 {file}"), comment("Why this?", 5))
    told = hear(agent, plan)
    _, last = ids_in(told)
    assert "先别做 Task 3 {file}" in told
    assert '"lines":"5"' in told
    assert f"--to {last} " in told
    assert hear(agent, plan) == ""

    agent.run("reply", plan, "--to", last, "Holding")
    assert agent.run("pending")["status"] == "clear"
    assert agent.run("await", plan)["status"] == "ended"


def test_a_hook_that_is_killed_loses_nothing(agent, at_work):
    plan, person = at_work
    person.send(chat("Hold on"))
    assert hear(agent, plan, is_killed=True) == hear(agent, plan) != ""


def test_output_that_was_dropped_comes_again_in_order_under_the_same_ids(agent, at_work):
    plan, person = at_work
    person.send(chat("One"))
    (first,) = ids_in(hear(agent, plan))
    agent.run("reply", plan, "Said without having read it")
    person.send(chat("Two"))
    ids = ids_in(hear(agent, plan))
    assert ids[0] == first

    agent.kill_daemon()
    assert ids_in(hear(agent, plan)) == ids
    agent.run("reply", plan, "--to", first, "I saw only this one")
    assert agent.run("end", plan)["pending"] == 1
    assert [(item["id"], item["text"], item["redelivered"]) for item in agent.items(plan)] == [(ids[1], "Two", True)]


def test_what_is_not_confirmed_is_repeated_at_doubling_intervals():
    now, told = 0, []
    presence = AgentPresence(lambda: None, lambda: now)
    for now in range(8 * FIRST_REPEAT_SECONDS):
        if presence.is_news_due(7):
            presence.note_news_told(7)
            told.append(now / FIRST_REPEAT_SECONDS)
    assert told == [0, 1, 3, 7]
    assert presence.is_news_due(8)


def test_a_hook_neither_tells_nor_acknowledges_a_verdict(agent):
    told = []
    for verdict in (APPROVE, REQUEST_CHANGES):
        plan, person = agent.open(PLAN, name=f"{len(told)}.md")
        send(agent, plan, person, chat("Well done"), verdict)
        told.append(hear(agent, plan).replace(str(plan), "PLAN"))
        assert hear(agent, plan) == ""
        agent.run("reply", plan, "--to", agent.run("history", plan)["items"][-1]["id"], "Thanks")
        assert [(item["kind"], "redelivered" in item) for item in agent.items(plan)] == [
            ("chat", False),
            ("verdict", False),
        ]
    assert told[0] == told[1]
    assert "plancanvas await PLAN" in told[0]
    assert "Well done" not in told[0]


def test_long_messages_fit_the_harnesses_limit_and_await_has_them_whole(agent):
    texts = ["a" * 5000, "😀" * 2600, "长" * 20000]
    plans = []
    for text in texts:
        plan, person = agent.open(name=f"{len(plans)}.md")
        person.send(chat(text))
        plans.append(plan)
    told = hear(agent, *plans)
    assert len(told.encode("utf-16-le")) // 2 <= 8000
    assert texts[0] in told
    for plan, text in zip(plans[1:], texts[1:], strict=True):
        assert f"await {plan}" in told
        assert agent.items(plan)[0]["text"] == text


def test_a_parked_await_keeps_priority(agent):
    plan, person = agent.open()
    waiting = agent.listen(plan)
    person.send(chat("For the wait"))
    assert "For the wait" in waiting.communicate()[0]
    assert hear(agent, plan) == ""
