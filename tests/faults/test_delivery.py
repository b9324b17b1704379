"""Nothing that the person wrote is lost."""

import os
import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support import until
from tests.support.agent import result_of
from tests.support.reviewer import chat


def texts(items):
    return [item["text"] for item in items]


def until_offered(agent):
    with closing(sqlite3.connect(agent.state_dir / "reviews.db")) as database:
        until(lambda: database.execute("SELECT 1 FROM messages WHERE state = 'offered'").fetchall())


@pytest.mark.parametrize("fate", ["killed", "paused", "closed pipe"])
def test_a_waiter_that_does_not_deliver_leaves_the_batch_for_the_next(agent, fate):
    plan, person = agent.open()
    waiting = agent.listen(plan)
    if fate == "closed pipe":
        waiting.stdout.close()
    else:
        waiting.send_signal(signal.SIGSTOP)
    person.send(chat("one"), chat("two"))
    until_offered(agent)
    if fate == "killed":
        waiting.kill()
    if fate == "closed pipe":
        assert waiting.wait() == 1
    items = agent.items(plan)
    assert [(item["id"], item["text"], item["redelivered"]) for item in items] == [
        ("fb-1", "one", True),
        ("fb-2", "two", True),
    ]
    assert agent.run("await", plan, "--timeout-ms", 0)["status"] == "waiting"


def test_what_was_delivered_counts_as_unanswered_until_the_agent_goes_on(agent):
    plan, person = agent.open()
    person.send(chat("Why?"))
    assert agent.run("pending")["sessions"][0]["pending"] == 1
    agent.items(plan)
    agent.kill_daemon()
    pending = agent.run("pending")
    assert (pending["status"], pending["unanswered"][0]["file"]) == ("clear", str(plan))
    assert texts(agent.run("history", plan)["items"]) == ["Why?"]
    agent.run("reply", plan, "Because.")
    assert agent.run("pending")["unanswered"] == []


def test_a_late_wait_after_the_agents_end_is_kept(agent):
    plan, person = agent.open()
    agent.run("end", plan)
    person.send(chat("Wait!"))
    assert agent.run("pending")["status"] == "pending"
    result = agent.run("await", plan)
    assert (texts(result["items"]), result["endedBy"]) == (["Wait!"], "agent")


def test_a_newer_await_supersedes_and_only_the_person_wakes_it(agent):
    plan, person = agent.open()
    older = agent.listen(plan)
    newer = agent.start("await", plan)
    assert result_of(older)["status"] == "superseded"
    plan.write_text("Edited.")
    for words in (["open", plan], ["typing", plan], ["reply", plan, "Hi"], ["ask", plan, "So?"]):
        agent.run(*words)
    person.send(chat("Now"))
    assert texts(result_of(newer)["items"]) == ["Now"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_an_interrupted_await_says_to_run_it_again(agent, number):
    plan, _ = agent.open()
    waiting = agent.listen(plan)
    waiting.send_signal(number)
    assert f"await {plan}` again" in result_of(waiting)["next_step"]


def test_a_parked_await_is_not_silent(agent):
    plan, _ = agent.open()
    program = (
        "from plancanvas.host import settings; settings.HEARTBEAT_SECONDS = 0.05\n"
        "import plancanvas.cli.main as m; m.run()"
    )
    waiting = agent.spawn([sys.executable, "-c", program, "await", plan])
    assert ["Still waiting" in waiting.stderr.readline() for _ in range(3)] == [False, True, True]


def test_a_parked_await_restarts_a_crashed_daemon_and_replies_once(agent):
    plan, person = agent.open()
    waiting = agent.listen(plan, "--reply", "Revised.")
    agent.kill_daemon()
    agent.until_listening(plan)
    person.send(chat("Thanks"))
    assert texts(result_of(waiting)["items"]) == ["Thanks"]
    assert texts(agent.run("history", plan)["items"]) == ["Revised.", "Thanks"]


def test_a_waiter_that_comes_back_does_not_displace_a_newer_one(agent):
    plan, person = agent.open()
    older = agent.listen(plan)
    older.send_signal(signal.SIGSTOP)
    agent.kill_daemon()
    newer = agent.listen(plan)
    older.send_signal(signal.SIGCONT)
    assert result_of(older)["status"] == "superseded"
    person.send(chat("Yours"))
    assert texts(result_of(newer)["items"]) == ["Yours"]


def test_three_crashes_in_a_minute_end_the_wait(agent):
    plan, _ = agent.open()
    waiting = agent.start("await", plan)
    for _ in range(3):
        agent.until_listening(plan)
        agent.kill_daemon()
    failure = result_of(waiting)
    assert (failure["code"], waiting.returncode) == ("daemon-crashing", 1)
    assert "something killed it" in failure["error"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process")
def test_a_full_disk_refuses_the_batch_clearly_and_takes_it_later(agent):
    plan, person = agent.open()
    person.send(chat("before"))
    daemon, (_, hard) = agent.daemon(), resource.getrlimit(resource.RLIMIT_FSIZE)
    daemon.rlimit(resource.RLIMIT_FSIZE, (1, hard))
    refused = person.post(chat("during"), id="retried")
    assert (refused.status, refused.json["code"]) == (507, "storage-failed")
    daemon.rlimit(resource.RLIMIT_FSIZE, (hard, hard))
    person.send(chat("during"), id="retried")
    assert texts(agent.items(plan)) == ["before", "during"]


@pytest.mark.parametrize("damage", [b"", b"not a database" * 1000], ids=["emptied", "overwritten"])
def test_a_damaged_database_is_named_and_left_as_it_is(agent, damage):
    plan, _ = agent.open()
    agent.run("stop")
    database = agent.state_dir / "reviews.db"
    database.write_bytes(damage)
    for words in (["open", plan], ["pending"], ["check", plan]):
        assert agent.refused(*words)["code"] == "database-damaged"
    assert database.read_bytes() == damage


def test_open_does_not_hold_on_to_the_callers_pipes(agent):
    reading, writing = os.pipe()
    agent.run("open", agent.write(), pass_fds=[writing])
    os.close(writing)
    assert subprocess.run(["cat"], stdin=reading, timeout=30).returncode == 0
    os.close(reading)
