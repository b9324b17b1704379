"""`resume` gives a fresh agent what it needs, briefly and with no daemon."""

import json

from tests.support.folders import open_folder
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat, comment
from tests.support.work import DECLINE, PLAN, decide, edit, part, send


def resumed(agent, plan):
    text = agent.output("resume", plan)
    return json.loads(text), len(text.encode())


def test_a_usual_review_fits_in_2_kb_and_nothing_is_consumed(agent):
    plan, person = agent.open(PLAN)
    asked = agent.run("ask", plan, "Which queue?", "--option", "Postgres", "--option", "Redis")["id"]
    answer = {"kind": "answer", "question": asked, "choices": ["Postgres"]}
    notes = [comment("Why a table?", 5), comment("Start smaller.", 11), comment("Which flag?", 18)]
    items = decide(agent, plan, person, answer, *notes, REQUEST_CHANGES)["items"]
    agent.run("reply", plan, "It survives a restart.", "--to", items[1]["id"])
    edit(plan, "every customer", "ten customers")
    decide(agent, plan, person, comment("Name it jobs.", 5), part("Phase 0", "Rollback", text="No new dependency."))
    agent.run("ask", plan, "May I add an index?")
    edit(plan, "flag off", "flag off and drain the queue")
    agent.run("open", plan, "--no-open", "--reason", "Jobs would be lost.")
    send(agent, plan, person, chat("One moment."))
    agent.run("stop")

    result, size = resumed(agent, plan)
    assert size < 2000
    assert (result["status"], result["stage"], result["sections"]) == (
        "changed",
        "in-progress",
        ["Phase 0", "Rollback"],
    )
    assert result["conditions"] == ['On "Add the queue table": Name it jobs.', "No new dependency."]
    assert (result["nextTask"], result["changedSections"]) == ({"text": "Add the queue table", "line": 5}, ["Rollback"])
    first, *comments = result["decisions"]
    assert (first["question"], first["answer"]) == ("Which queue?", "Postgres")
    assert [(each["said"], each["outcome"], each.get("reply")) for each in comments] == [
        ("Why a table?", "replied", "It survives a restart."),
        ("Start smaller.", "changed", None),
        ("Which flag?", "changed", None),
    ]
    waiting = result["waiting"]
    assert (waiting["undelivered"], waiting["amendment"]) == (1, {"reason": "Jobs would be lost."})
    assert [each["question"] for each in waiting["questions"]] == ["May I add an index?"]
    assert "cut" not in result
    assert not agent.daemons()
    assert [(item["text"], item.get("redelivered")) for item in agent.items(plan)] == [("One moment.", None)]


def test_outcomes_are_those_that_the_daemon_gives(agent):
    plan, person = agent.open(PLAN)
    suggestion = comment("", 18, suggestion={"old": "flag", "new": "switch"})
    decide(agent, plan, person, comment("Same", 5), comment("Edited", 11), comment("Removed", 14), suggestion)
    agent.run("apply", plan)
    edit(plan, "every customer", "each customer")
    edit(plan, "- Delete: `src/cron.py`\n", "")
    outcomes = [thread["outcome"] for thread in agent.run("threads", plan)["threads"]]
    result, _ = resumed(agent, plan)
    assert [each["outcome"] for each in result["decisions"]] == outcomes == ["nothing", "changed", "changed", "applied"]
    assert "do not implement" in result["next_step"]


def test_a_long_review_is_cut_and_says_so_but_keeps_every_condition(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, *(comment(f"{number} " + "这一步为什么需要？" * 30, 5) for number in range(30)))
    decide(agent, plan, person, APPROVE)
    result, size = resumed(agent, plan)
    assert size <= 2000
    assert result["cut"] == {"longTexts": True, "decisions": 30 - len(result["decisions"])}
    assert result["decisions"][-1]["said"].startswith("29 ")
    assert "history" in result["next_step"]

    condition = "Never push. " * 300 + "Really."
    decide(agent, plan, person, APPROVE | {"text": condition})
    assert resumed(agent, plan)[0]["conditions"] == [condition]


def test_it_has_a_decline_and_what_is_unanswered(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, APPROVE)
    edit(plan, "every customer", "ten customers")
    agent.run("open", plan, "--no-open", "--reason", "Too risky.")
    decide(agent, plan, person, DECLINE | {"text": "All of them."})
    result, _ = resumed(agent, plan)
    (decision,) = result["decisions"]
    assert (decision["amendment"], decision["reason"], decision["said"]) == ("declined", "Too risky.", "All of them.")
    assert list(result["waiting"]) == ["unanswered"]
    assert "Put the approved text back" in result["next_step"]


def test_the_next_task_of_a_folder_names_its_document(agent):
    folder, person = open_folder(agent, {"design.md": "# Design\n\nA queue.\n", "tasks.md": "- [x] One\n- [ ] Two\n"})
    decide(agent, folder, person, APPROVE)
    assert resumed(agent, folder)[0]["nextTask"] == {"text": "Two", "line": 2, "file": str(folder / "tasks.md")}


def test_a_plan_without_a_review_is_an_error(agent):
    assert agent.refused("resume", agent.write())["code"] == "not-opened"
    assert agent.refused("resume", "nowhere.md")["code"] == "file-missing"
