"""Threads, suggestions, questions, approval and the record, as the agent meets them."""

import json

import pytest

from tests.support.rendering import parsed
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat, comment

PLAN = "# Plan\n\n- [ ] Retry the charge every minute\n- [ ] Delete the audit table\n\nShip it on a Friday.\n"


@pytest.fixture
def review(agent):
    return agent.open(PLAN)


def test_lines_are_those_of_the_file_at_delivery(agent, review):
    plan, person = review
    person.send(comment("Why?", 3), comment("No", 4))
    plan.write_text("Preface.\n\n" + PLAN.replace("- [ ] Delete the audit table\n", ""))
    assert [item["anchor"]["lines"] for item in agent.items(plan)] == [{"start": 5, "end": 5}, None]


def test_threads_follow_the_file_and_hold_the_answers(agent, review):
    plan, person = review
    person.send(comment("Back off", 3), comment("Keep it", 4), comment("Brave", 6))
    first, second, _ = (item["id"] for item in agent.items(plan))
    plan.write_text(PLAN.replace("every minute", "with backoff").replace("- [ ] Delete the audit table\n", ""))
    batch = [{"to": first, "text": "Done"}, {"to": second, "text": "Kept", "resolve": True}, {"text": "Revised"}]
    assert agent.run("reply", plan, "--batch", "-", stdin=json.dumps(batch))["unaddressed"] == ["fb-3"]
    listed = agent.run("threads", plan)
    assert listed["revision"] == 2
    assert [(each["state"], each["placement"], len(each["messages"])) for each in listed["threads"]] == [
        ("open", "changed", 2),
        ("resolved", "detached", 2),
        ("open", "same", 1),
    ]

    person.send({"kind": "annotation", "thread": second, "text": "Where?"})
    assert agent.items(plan)[0]["thread"] == second
    assert agent.run("threads", plan)["threads"][1]["state"] == "open"


def test_a_comment_survives_a_rewrite_in_many_small_steps(agent):
    before, after = [letter * 5 for letter in "abcdefgh"], [letter * 5 for letter in "stuvwxyz"]
    plan, person = agent.open(f"# T\n\n{' '.join(before)}\n\nOther words.\n")
    person.send(comment("Hm", 3))
    for step in range(1, 9):
        plan.write_text(f"# T\n\n{' '.join(after[:step] + before[step:])}\n\nOther words.\n")
        agent.run("open", plan)
    assert agent.run("threads", plan)["threads"][0]["anchor"]["lines"] == {"start": 3, "end": 3}


def test_a_suggestion_is_exact_and_also_said_in_words(agent, review):
    plan, person = review
    person.send(comment("", 6, suggestion={"old": "Friday", "new": "Monday"}), comment("", 4, suggestion={"new": ""}))
    replaced, deleted = agent.items(plan)
    assert (replaced["suggestion"], replaced["text"]) == (
        {"old": "Friday", "new": "Monday"},
        'Replace "Friday" with "Monday".',
    )
    assert deleted["suggestion"] == {"old": "- [ ] Delete the audit table", "new": ""}


def test_an_answer_arrives_once(agent, review):
    plan, person = review
    asked = agent.run("ask", plan, "Which?", "--option", "A", "--option", "B")
    answer = {"kind": "answer", "question": asked["id"], "choices": ["B"], "text": "Cheaper"}
    assert person.post(answer | {"choices": ["A", "B"]}).status == 400
    person.send(answer)
    assert person.post(answer).status == 400
    assert [(item["question"], item["choices"], item["text"]) for item in agent.items(plan)] == [
        ("Which?", ["B"], "Cheaper")
    ]


def test_check_holds_through_ticks_and_not_through_edits_or_a_withdrawal(agent, review):
    plan, person = review
    person.send(comment("Mind this", 3), APPROVE, revision=1)
    assert "carrying out their comments" in agent.run("await", plan)["next_step"]
    agent.run("end", plan)
    agent.run("stop")
    plan.write_text(PLAN.replace("[ ] Retry", "[x] Retry"))
    assert agent.run("check", plan)["status"] == "approved"
    plan.write_text(PLAN + "One more thing.\n")
    assert agent.run("check", plan, exits=1)["status"] == "changed"
    assert not agent.daemons()

    plan.write_text(PLAN)
    agent.run("history", plan)
    person.send(REQUEST_CHANGES)
    assert agent.run("check", plan, exits=1)["status"] == "unapproved"


def test_a_stale_approval_is_refused_whole(agent, review):
    plan, person = review
    assert person.post(APPROVE).status == 400
    assert person.post(APPROVE, revision=1, sha256="0" * 64).status == 409
    plan.write_text(PLAN + "And drop the backups.\n")
    assert person.post(chat("Fine"), APPROVE, revision=1).status == 409
    assert agent.run("pending")["status"] == "clear"


@pytest.mark.parametrize("lapse", ["edit", "delete", "withdraw"])
def test_an_approval_that_lapses_before_delivery_is_never_an_approval(agent, review, lapse):
    plan, person = review
    person.send(APPROVE, revision=1)
    {"edit": lambda: plan.write_text("Other"), "delete": plan.unlink, "withdraw": lambda: person.send(REQUEST_CHANGES)}[
        lapse
    ]()
    assert "approve" not in [item.get("verdict") for item in agent.run("history", plan)["items"]]
    first = agent.items(plan)[0]
    assert (first["kind"], first["lapsedApproval"], "verdict" in first) == ("chat", True, False)
    plan.write_text(PLAN)
    assert agent.run("check", plan, exits=1)["status"] == "unapproved"


def test_new_content_after_the_agents_end_is_a_new_review(agent, review):
    plan, person = review
    person.send(comment("Old thread", 3), APPROVE, revision=1)
    agent.items(plan)
    agent.run("end", plan)
    plan.write_text("# Another plan\n")
    agent.run("open", plan)
    assert agent.run("threads", plan)["threads"] == []
    assert agent.run("check", plan, exits=1)["status"] == "unapproved"
    assert agent.run("history", plan)["items"][0]["text"] == "Old thread"


def test_export_keeps_peoples_words_as_words(agent, review):
    plan, person = review
    words = "<img src=x> **not bold** [a](b)"
    person.send(comment(words, 3), APPROVE, revision=1)
    record = agent.run("export", plan, "--format", "json")
    assert (record["plan"], record["verdicts"][0]["sha256"]) == (PLAN, record["sha256"])
    shown = parsed(agent.output("export", plan, "--format", "md")).text
    assert all(part in shown for part in (words, record["sha256"], "Ship it on a Friday."))


def test_forget_waits_for_delivery_and_leaves_no_trace(agent, review):
    plan, person = review
    person.send(chat("a private remark"))
    assert agent.refused("forget", plan)["code"] == "undelivered"
    assert agent.run("forget", plan, "--force")["status"] == "forgotten"
    assert agent.run("status")["sessions"] == []
    assert not any(b"private remark" in file.read_bytes() for file in agent.state_dir.rglob("*") if file.is_file())
    assert plan.read_text() == PLAN


def test_an_item_says_when_its_text_has_been_edited_since(agent, review):
    plan, person = review
    person.send(comment("", 6, suggestion={"old": "a Friday", "new": "a Monday"}), comment("Ticked is not edited", 3))
    plan.write_text(PLAN.replace("Friday", "Sunday").replace("[ ] Retry", "[x] Retry"))
    assert [item["anchor"].get("changed") for item in agent.items(plan)] == [True, None]


def test_next_step_knows_of_an_approval_that_stands(agent, review):
    plan, person = review
    person.send(APPROVE, revision=1)
    agent.items(plan)
    person.send(chat("Thanks"))
    assert "A change to it is an amendment" in agent.run("await", plan)["next_step"]
    person.send(endSession=True)
    assert "during the work. Stop" in agent.run("await", plan)["next_step"]
