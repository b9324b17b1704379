"""A slow or large plan holds up no other review, and its worker can be ended."""

import json
import random
import sqlite3
from contextlib import closing

import pytest

from contrib.fuzz_time import READERS, pattern
from plancanvas.daemon.live.watcher import MAX_WATCHES
from plancanvas.daemon.web.tab import LISTED_REVISIONS
from tests.support import EXAMPLE, until
from tests.support.agent import is_gone
from tests.support.pushes import Listener, page, pushes
from tests.support.reviewer import APPROVE, chat, comment
from tests.support.slow_plans import BRACKETS

LARGE = "".join(f"Paragraph {number} of a *long* plan.\n\n" for number in range(12_000))
# Minutes of work.
ENDLESS = "".join(f"{number} {BRACKETS}\n\n" for number in range(50))


def workers(agent):
    return [each for each in agent.daemon().children() if not is_gone(each)]


def held_worker(agent):
    """Stopped, so that whatever waited for it would wait for ever."""
    until(lambda: workers(agent))
    (worker,) = workers(agent)
    worker.suspend()
    return worker


def test_small_plans_share_one_worker(agent):
    plan, person = agent.open("# Plan\n\n- [ ] One step\n")
    person.send(comment("Why?", 3))
    assert agent.items(plan)[0]["anchor"]["snippet"] == "One step"
    before = workers(agent)
    agent.open(name="other.md")[1].send(comment("Why?", 3))
    assert workers(agent) == before


@pytest.mark.parametrize("is_suspended", [True, False])
def test_while_a_worker_is_stuck_everything_else_goes_on_and_forget_ends_it(agent, is_suspended):
    other, person = agent.open(name="other.md")
    agent.output("export", other)
    worker = held_worker(agent) if is_suspended else workers(agent)[0]
    slow, slow_person = agent.open(ENDLESS, name="slow.md")
    try:
        person.send(comment("Why?", 3), APPROVE, revision=1)
        assert [item["kind"] for item in agent.items(other)] == ["annotation", "verdict"]
        assert agent.run("check", other)["status"] == "approved"

        slow_person.send(chat("Anyone there?"))
        assert agent.items(slow)[0]["text"] == "Anyone there?"
        agent.run("reply", slow, "**Yes**")
        listener = Listener(slow_person)
        said = listener.until(lambda latest: "state" in latest)["state"]["messages"][-1]["html"]
        listener.close()
        assert "<strong>Yes</strong>" in said
        assert agent.run("check", slow, exits=1)["status"] == "unapproved"

        agent.run("forget", slow, "--force")
        until(lambda: is_gone(worker))
    finally:
        if not is_gone(worker):
            worker.kill()


def test_await_does_not_wait_for_a_comparison(agent):
    plan, person = agent.open(LARGE)
    person.send(comment("Why?", 3))
    worker = held_worker(agent)
    try:
        plan.write_text(f"# Title\n\n{LARGE}")
        (item,) = agent.items(plan)
        assert (item["text"], item["anchor"]["lines"]) == ("Why?", None)
        assert item["anchor"]["snippet"] == "Paragraph 1 of a long plan."
    finally:
        worker.resume()
    assert agent.run("threads", plan)["threads"][0]["anchor"]["lines"] == {"start": 5, "end": 5}


def test_a_save_is_shown_while_a_comment_is_still_walked_through_the_history(agent):
    plan, person = agent.open(f"Doomed sentence.\n\n{LARGE}")
    person.send(comment("Why?", 1))
    # A new definition has the whole text parsed again.
    for number in range(4):
        plan.write_text(f"{LARGE}[link]: https://example.com/{number}\n")
        agent.run("open", plan, "--no-open")
    agent.kill_daemon()
    _, person = agent.open(plan.read_text())
    listener = Listener(person, seconds=120)
    listener.until(lambda latest: "plan" in latest)
    plan.write_text(f"# Title\n\n{plan.read_text()}")
    assert "marks" not in listener.until(lambda latest: "plan" in latest)
    marks = listener.until_marked()["marks"]
    listener.close()
    assert (marks["revision"], marks["placements"]["fb-1"]["state"]) == (6, "detached")


def test_a_worker_that_is_killed_is_replaced_and_none_outlives_its_daemon(agent):
    plan, person = agent.open(LARGE)
    held_worker(agent).kill()
    person.send(comment("Why?", 3))
    assert agent.items(plan)[0]["anchor"]["tag"] == "p"
    agent.open(ENDLESS, name="endless.md")
    person.send(comment("And why?", 5))
    left = workers(agent)
    assert len(left) == 2
    agent.kill_daemon()
    until(lambda: all(map(is_gone, left)))


def test_a_large_plan_comes_in_pieces_and_its_worker_goes_once_nobody_looks(agent):
    plan, person = agent.open(LARGE)
    listener = Listener(person)
    pushed = listener.until_marked()
    assert max(len(json.dumps(pushed[kind])) for kind in ("piece", "plan")) < 500_000
    before = listener.bytes_received
    plan.write_text(LARGE.replace("Paragraph 70 ", "## A heading\n\n- [ ] A task\n\nParagraph 70 "))
    listener.until_marked()
    assert listener.bytes_received - before < 10_000
    assert workers(agent)
    listener.close()
    until(lambda: not workers(agent), 60)


def test_a_page_is_sent_the_latest_revisions_and_those_that_it_refers_to(agent):
    plan, person = agent.open("First\n")
    listener, newest = Listener(person), LISTED_REVISIONS + 10
    listener.until_marked()
    for number in range(2, newest + 1):
        plan.write_text(f"Text {number}\n")
        listener.until_marked()
        if number == 4:
            person.send(comment("Why?", 1))
    listener.close()
    assert [each["number"] for each in page(person)["state"]["revisions"]][:3] == [1, 4, 11]
    with closing(sqlite3.connect(agent.state_dir / "reviews.db")) as database:
        (sha256,) = database.execute("SELECT sha256 FROM revisions WHERE number = 7").fetchone()
    draft = {"uid": "d", "revision": 0, "sha256": sha256, "span": [1, 0, 1, 4]}

    def is_listed(latest):
        return any(each["number"] == 7 for each in latest.get("state", {}).get("revisions", ()))

    assert pushes(person.host, f"{person.api}/socket", person.token, is_listed, {"type": "view", "drafts": [draft]})


def test_threads_do_not_grow_with_folders_and_a_plan_that_lost_its_watch_is_still_followed(agent):
    plan, person = agent.open(EXAMPLE.read_text())
    listener = Listener(person)
    listener.until_marked()
    counts = []
    for number in range(3 * MAX_WATCHES):
        agent.open(name=f"{number}/plan.md")
        counts.append(agent.daemon().num_threads())
    assert counts[-1] < counts[MAX_WATCHES] + MAX_WATCHES
    plan.write_text("# Another\n")
    assert listener.until_marked()["marks"]["revision"] == 2
    listener.close()


@pytest.mark.parametrize("reader", READERS)
def test_no_repeated_pattern_crashes_a_reader(reader):
    chance = random.Random(1)
    for _ in range(150):
        assert READERS[reader](pattern(chance)(300)) is not None
