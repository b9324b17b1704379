import json
import re
import shlex
import sys
from contextlib import closing

import pytest

from tests.support.pushes import Listener
from tests.support.reviewer import APPROVE, chat, comment
from tests.support.work import PLAN, decide, edit, part

OTHER_AGENT = "import subprocess, sys; subprocess.run(sys.argv[1:]); print('ready', file=sys.stderr); sys.stdin.read()"


def stop(agent, **given):
    return agent.run("hook", "stop", stdin=json.dumps({"session_id": "s", "cwd": str(agent.folder), **given}))


def test_it_shows_the_messages_but_not_the_verdict_and_consumes_nothing(agent):
    plan, person = agent.open()
    person.send(chat("long " * 500), comment("Why this?", 3), APPROVE, revision=1)
    reason = stop(agent)["reason"]
    assert 'on "First step.": Why this?' in reason
    assert f"`plancanvas await {plan} --compact`" in reason
    assert "approve" not in reason
    assert len(reason) < 1000
    agent.run("stop")
    assert stop(agent)["reason"] == reason
    assert not agent.daemons()
    assert [item.get("redelivered") for item in agent.items(plan)] == [None] * 3


def test_it_blocks_until_the_feedback_is_answered(agent):
    plan, person = agent.open()
    assert stop(agent) == {}
    person.send(chat("Why?"))
    agent.items(plan)
    reason = stop(agent)["reason"]
    assert "have not answered" in reason
    advised = re.search(r"`plancanvas (await [^`]+)`", reason)[1]
    agent.write('[{"text": "Because."}]', "REPLIES")
    agent.run(*shlex.split(advised), "--timeout-ms", "0")
    assert stop(agent) == {}


@pytest.mark.parametrize(
    "guard",
    [
        {"stop_hook_active": True},
        {"conversation_id": "c", "status": "completed", "loop_count": 1},
        {"conversation_id": "c", "status": "aborted", "loop_count": 0},
        {"background_tasks": [{"status": "running", "command": "plancanvas await plan.md"}]},
    ],
)
def test_it_honours_the_loop_guards(agent, guard):
    agent.open()[1].send(chat("Hello"))
    assert stop(agent)
    assert stop(agent, **guard) == {}


@pytest.mark.parametrize("name", ["sam's plan.md", 'the "new" $plan; #2.md'])
def test_it_recognises_the_await_that_it_advised(agent, name):
    plan, person = agent.open(name=name)
    person.send(chat("Hello"))
    advised = re.search(r"`(plancanvas await [^`]+)`", stop(agent)["reason"])[1]

    def stop_beside(command):
        return stop(agent, background_tasks=[{"status": "running", "command": command}])

    assert stop_beside(advised) == {}
    assert stop_beside(f"sh -c {shlex.quote(advised)}") == {}
    assert stop_beside(f"plancanvas await --replies - {shlex.quote(name)} <<EOF\nIt's done\nEOF") == {}
    assert stop_beside(f"plancanvas await other.md; cat {shlex.quote(str(plan))}")


def test_it_passes_no_control_character(agent):
    agent.open()[1].send(chat("Red\x1b[31m\x07\x7f\x9b\u202e"))
    assert "- Red⟨U+001B⟩[31m⟨U+0007⟩⟨U+007F⟩⟨U+009B⟩⟨U+202E⟩\n" in stop(agent)["reason"]


def test_harnesses_that_run_claudes_hooks_get_their_own_format(agent):
    agent.open()[1].send(chat("Hello"))
    words = ("hook", "stop", "--harness", "claude")
    assert list(agent.run(*words, stdin='{"conversation_id": "c", "status": "completed"}')) == ["followup_message"]
    assert agent.run(*words, stdin='{"sessionId": "s"}')["hookSpecificOutput"]["decision"] == "block"


def test_it_covers_its_own_reviews_anywhere_and_others_only_once_their_agent_is_dead(agent):
    plan, person = agent.open()
    person.send(chat("Hello"))
    assert stop(agent, cwd="/somewhere/else")
    other = agent.spawn([sys.executable, "-c", OTHER_AGENT, "plancanvas", "open", plan])
    assert other.stderr.readline() == "ready\n"
    assert stop(agent) == {}
    other.kill()
    other.wait()
    assert stop(agent)
    assert stop(agent, cwd=str(agent.folder)[:-1]) == {}


@pytest.mark.parametrize("event", ["stop", "session-start", "plan-mode"])
@pytest.mark.parametrize("given", ["", "not json", "[]", '{"cwd": 5}'])
def test_bad_input_breaks_no_turn(agent, event, given):
    assert agent.run("hook", event, stdin=given) == {}


def test_a_damaged_store_or_bad_setting_breaks_no_turn(agent):
    agent.state_dir.mkdir()
    (agent.state_dir / "reviews.db").write_text("damaged")
    assert stop(agent) == {}
    assert agent.run("hook", "session-start", env={"PLANCANVAS_PORT": "x"}) == {}


def test_session_start_names_only_open_reviews(agent):
    ended, _ = agent.open(name="ended.md")
    agent.run("end", ended)
    assert agent.run("hook", "session-start") == {}
    plan, _ = agent.open()
    context = agent.run("hook", "session-start")["hookSpecificOutput"]["additionalContext"]
    assert (str(plan) in context, str(ended) in context) == (True, False)


def test_session_start_names_plans_in_progress_with_their_terms_and_none_that_is_done_or_gone(agent):
    plans = {}
    for name in ("ticked", "closed", "gone", "working"):
        plans[name], person = agent.open(PLAN, name=f"{name}.md")
        verdict = part("Phase 0", text="No push.\nEver.") if name == "working" else APPROVE
        decide(agent, plans[name], person, verdict)
        agent.run("end", plans[name])
    edit(plans["ticked"], "[ ]", "[x]")
    agent.run("end", plans["closed"], "--done")
    plans["gone"].unlink()
    agent.run("stop")
    _, line, advice = agent.run("hook", "session-start")["hookSpecificOutput"]["additionalContext"].split("\n")
    assert line.startswith(f"- {plans['working']}: in progress")
    assert line.endswith('sections: ["Phase 0"]; conditions: ["No push.\\nEver."]')
    assert "plancanvas resume" in advice
    plans["working"].unlink()
    assert agent.run("hook", "session-start") == {}


def test_during_the_work_it_asks_for_a_reply_and_calls_the_agent_back_for_the_rest(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, part("Phase 0"))
    agent.run("end", plan)
    decide(agent, plan, person, chat("How far are you?"))
    assert f"`plancanvas reply {plan} 'TEXT'`" in stop(agent)["reason"]
    agent.run("reply", plan, "Nearly there.")
    with closing(Listener(person)) as tab:
        tab.until(bool)
        assert stop(agent) == {}
        edit(plan, "[ ] Add", "[x] Add")
        agent.run("open", plan, "--no-open")
        assert "may approve the rest" in stop(agent)["reason"]


def test_an_await_on_another_plan_does_not_silence_it(agent):
    agent.open()[1].send(chat("Hello"))
    assert stop(agent, background_tasks=[{"status": "running", "command": "plancanvas await billing.plan.md"}])
