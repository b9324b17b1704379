"""One command answers a round and waits again, and its result costs the agent little."""

import json
import random
import shlex
import signal
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plancanvas.commands.compact import as_compact_json
from tests.support import EXAMPLE
from tests.support.agent import result_of
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat, comment

SHELL_BAIT = "Renamed `touch ran` and $(touch ran), as \"$HOME\" isn't 'safe' \\n 好"


def said_by_agent(agent, plan):
    items = agent.run("history", plan)["items"]
    return [(item.get("thread"), item["text"]) for item in items if item["from"] == "agent"]


def test_the_command_that_next_step_teaches_answers_everything_and_no_shell_reads_the_text(agent):
    plan, person = agent.open(name="it's a plan.md")
    person.send(comment("One", 3), comment("Two", 5), REQUEST_CHANGES)
    taught = agent.run("await", plan, "--compact")["next_step"].split("`")[1]
    replies = [{"to": "fb-1", "text": SHELL_BAIT}, {"to": "fb-2", "text": "Two\nlines"}, {"text": "Revised."}]
    agent.write(json.dumps(replies), "REPLIES")
    waiting = agent.spawn(["/bin/sh", "-c", taught])
    agent.until_listening(plan)
    person.send(APPROVE, revision=1)
    assert result_of(waiting)["items"] == [{"id": "fb-7", "kind": "verdict", "text": "", "verdict": "approve"}]
    assert said_by_agent(agent, plan) == [(reply.get("to"), reply["text"]) for reply in replies]
    assert not (agent.folder / "ran").exists()


def test_a_file_of_replies_is_posted_once_for_each_save(agent):
    plan, _ = agent.open()
    replies = agent.write(b'\xef\xbb\xbf[{"text": "Two\nlines"}]\r\n', "replies.json")
    for _ in range(2):
        assert agent.run("await", plan, "--batch", replies, "--timeout-ms", 0)["status"] == "waiting"
    agent.run("reply", plan, "--batch", replies)
    assert said_by_agent(agent, plan) == [(None, "Two\nlines")]
    replies.write_bytes(replies.read_bytes())
    agent.run("reply", plan, "--batch", replies)
    assert len(said_by_agent(agent, plan)) == 2


@pytest.mark.parametrize(
    ("content", "more", "code"),
    [
        ('[{"text": "ok"}, {"text": "x", "to": "fb-99"}]', [], "bad-request"),
        ("null", [], "bad-request"),
        ("", [], "bad-request"),
        ("[]".encode("utf-16"), [], "not-utf8"),
        (None, [], "unreadable"),
        ("[]", ["--reply", "Both"], "usage"),
    ],
)
def test_a_bad_batch_posts_nothing_and_takes_no_feedback(agent, content, more, code):
    plan, person = agent.open()
    person.send(chat("Kept"))
    replies = "nowhere.json" if content is None else agent.write(content, "replies.json")
    assert agent.refused("await", plan, "--batch", replies, *more)["code"] == code
    assert said_by_agent(agent, plan) == []
    assert "redelivered" not in agent.items(plan)[0]


def both_forms(agent, text, items):
    outputs = []
    for name, words in (("full.md", []), ("tiny.md", ["--compact"])):
        plan, person = agent.open(text, name=name)
        person.send(*items)
        outputs.append(agent.output("await", plan, *words))
    return outputs


def ten_comments(text):
    """Of 33 characters each, on lines drawn at random."""
    lines = [number for number, line in enumerate(text.split("\n"), 1) if len(line) > 20]
    chosen = sorted(random.Random(1).choices(lines, k=10))
    return [comment(f"Is step {index} needed, and why is it?", line) for index, line in enumerate(chosen)]


def require_a_third_with_the_same_words_and_places(agent, text):
    full, compact = both_forms(agent, text, ten_comments(text))
    assert len(compact) <= len(full) / 3
    for long, short in zip(json.loads(full)["items"], json.loads(compact)["items"], strict=True):
        assert (short["text"], short["lines"]) == (long["text"], str(long["anchor"]["lines"]["start"]))
        assert long["anchor"]["snippet"].startswith(short["on"][:30])


def test_the_compact_result_is_a_third_of_the_size(agent):
    require_a_third_with_the_same_words_and_places(agent, EXAMPLE.read_text())


def test_the_compact_result_keeps_all_that_changes_what_the_agent_must_do(agent):
    plan, person = agent.open("# Plan\n\nWait 3 days, or 3 weeks.\n\nThis goes away for good.\n\nRetry five times.\n")
    selection = {"span": [3, 16, 3, 17], "textRange": {"text": "3"}}
    person.send(
        comment("Shorter", 3, suggestion={"old": "days", "new": "hours"}),
        {"kind": "annotation", "text": "This one", "anchor": selection},
        comment("Why?", 5),
        comment("Too many", 7),
    )
    plan.write_text("# Plan\n\nWait 3 days, or 3 weeks.\n\nRetry four times.\n")
    suggested, selected, gone, changed = agent.items(plan, "--compact")
    assert (suggested["text"], suggested["suggestion"]) == ("Shorter", {"old": "days", "new": "hours"})
    assert (selected["lines"], selected["columns"], selected["on"]) == ("3", "17-17", "3")
    assert (gone["lines"], gone["on"], gone["headings"]) == (None, "This goes away for good.", ["Plan"])
    assert (changed["lines"], changed["changed"]) == ("5", True)


@given(st.dictionaries(st.text(), st.text()), st.lists(st.dictionaries(st.text(), st.text())))
@settings(max_examples=50)
def test_the_compact_text_is_json(fields, items):
    assert json.loads(as_compact_json(fields | {"items": items})) == fields | {"items": items}


@pytest.mark.parametrize("command", ["await", "review"])
@pytest.mark.parametrize("moment", ["before", "while parked"])
def test_the_timeout_holds_when_the_daemon_hangs(agent, command, moment):
    plan, person = agent.open()
    daemon, words = agent.daemon(), [command, plan, "--timeout-ms", 3000 if moment == "while parked" else 0]
    if moment == "while parked":
        waiting = agent.start(*words)
        agent.until_listening(plan)
    daemon.send_signal(signal.SIGSTOP)
    if moment == "before":
        waiting = agent.start(*words)
    result = result_of(waiting)
    assert (result["status"], result["note"], waiting.returncode) == (
        "waiting",
        "The daemon did not answer in time.",
        0,
    )
    assert shlex.quote(str(plan)) in result["next_step"]
    daemon.send_signal(signal.SIGCONT)
    person.send(chat("Not lost"))
    assert agent.items(plan)[0]["text"] == "Not lost"


def test_after_a_hang_the_command_that_is_taught_keeps_its_flags_and_posts_the_replies_once(agent):
    plan, _ = agent.open()
    daemon, replies = agent.daemon(), agent.write('[{"text": "Revised."}]', "my replies.json")
    daemon.send_signal(signal.SIGSTOP)
    taught = agent.run("await", plan, "--batch", replies, "--compact", "--timeout-ms", 1)["next_step"].split("`")[1]
    daemon.kill()
    assert "--compact --timeout-ms 1`" in result_of(agent.spawn(["/bin/sh", "-c", taught]))["next_step"]
    assert said_by_agent(agent, plan) == [(None, "Revised.")]


def test_a_parked_await_notices_that_the_daemon_hangs(agent):
    plan, _ = agent.open()
    program = (
        "from plancanvas.host import settings; settings.HEARTBEAT_SECONDS = 0.05\n"
        "from plancanvas.commands import waiting; waiting.SILENCE_SECONDS = 2; import plancanvas.__main__"
    )
    waiting, daemon = agent.spawn([sys.executable, "-c", program, "await", plan]), agent.daemon()
    agent.until_listening(plan)
    daemon.send_signal(signal.SIGSTOP)
    assert result_of(waiting)["code"] == "unresponsive"
