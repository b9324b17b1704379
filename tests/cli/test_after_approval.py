"""When the work departs from what was approved, or the person steps in, the agent and the person are both told."""

import json

from tests.cli.test_in_progress import ACCEPT, PLAN, decide, edit, part
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat
from tests.support.shop import make_shop

DECLINE = {"kind": "chat", "declinesAmendment": True}


def at_work(agent, verdict=APPROVE):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, verdict)
    agent.run("end", plan)
    return plan, person


def summary(agent, plan):
    return agent.output("export", plan, "--format", "summary")


def reasons(agent, plan):
    return [each["reasons"] for each in json.loads(agent.output("export", plan, "--format", "json"))["amendments"]]


def test_a_demoted_section_stays_unapproved(agent):
    plan, person = at_work(agent, part("Phase 0"))
    edit(plan, "## Phase 1", "### Phase 1")
    (name,) = decide(agent, plan, person, ACCEPT)["sections"]
    assert name == "Phase 0 (without subsections)"
    agent.run("check", plan, "--section", name)
    assert agent.run("check", plan, "--section", "Phase 1", exits=1)["status"] == "unapproved"
    assert decide(agent, plan, person, part("Phase 1"))["sections"] == ["Phase 0"]


def test_a_section_waits_for_a_change_to_its_introduction(agent):
    plan, person = at_work(agent, part("Phase 0"))
    edit(plan, "# Billing\n", "# Billing\n\nRun against production.\n")
    answer = agent.run("check", plan, "--section", "Phase 0", exits=1)
    assert (answer["status"], answer["changedSections"]) == ("changed", ["Billing"])
    assert decide(agent, plan, person, ACCEPT)["sections"] == ["Phase 0"]
    agent.run("check", plan, "--section", "Phase 0")


def test_ending_the_review_during_the_work_stops_it(agent):
    plan, person = at_work(agent)
    person.send(endSession=True)
    assert agent.run("check", plan)["status"] == "approved"
    for command in (["check"], ["check", "--section", "Phase 0"], ["resume"], ["await"], ["open"]):
        assert agent.run(*command, plan)["next_step"].startswith("The person ended the review during the work. Stop")
    assert "closed with tasks left" in summary(agent, plan)


def test_an_approval_that_arrives_with_the_end_asks_for_the_work(agent):
    plan, person = agent.open(PLAN)
    person.send(APPROVE, revision=1, endSession=True)
    assert "implement it" in agent.run("await", plan)["next_step"]
    assert "Tick each task" in agent.run("check", plan)["next_step"]
    assert "closed" not in summary(agent, plan)


def test_check_tells_of_a_message_that_waits(agent):
    plan, person = at_work(agent)
    person.send(chat("STOP do not drop the column"))
    for flags in ([], ["--section", "Phase 0"]):
        answer = agent.run("check", plan, *flags)
        assert (answer["pending"], "Read it first" in answer["next_step"]) == (1, True)
    agent.run("await", plan)
    assert "pending" not in agent.run("check", plan)


def test_ticks_outside_the_approved_part_are_told(agent):
    plan, person = at_work(agent, part("Phase 0"))
    edit(plan, "[ ]", "[x]")
    answer = agent.run("check", plan, exits=1)
    assert (answer["unapprovedTasks"], "Stop that work" in answer["next_step"]) == (1, True)
    edit(plan, "queue table", "jobs table")
    decide(agent, plan, person, ACCEPT)
    assert "Tasks ticked outside the approved part: 1." in summary(agent, plan)
    decide(agent, plan, person, part("Phase 1"))
    assert "unapprovedTasks" not in agent.run("check", plan, exits=1)


def test_an_amendments_reason_is_no_reply_to_a_message(agent):
    plan, person = at_work(agent)
    decide(agent, plan, person, chat("No backfill"))
    edit(plan, "every customer", "ten customers")
    agent.run("open", plan, "--no-open", "--reason", "Start small.")
    assert "No backfill → No reply." in summary(agent, plan)


def test_a_reason_belongs_to_the_change_that_it_was_given_for(agent):
    plan, person = at_work(agent)
    edit(plan, "every customer", "ten customers")
    agent.run("open", plan, "--no-open", "--reason", "Start small.")
    edit(plan, "ten customers", "five customers")
    assert reasons(agent, plan) == [["Start small."]]
    for decision, words in ((DECLINE, "Pray."), (ACCEPT, "Hope.")):
        plan.write_text(PLAN.replace("every customer", "ten customers"))
        agent.run("open", plan, "--no-open", "--reason", "Start small.")
        plan.write_text(PLAN.replace("Turn the flag off.", words))
        assert reasons(agent, plan)[-1] == []
        decide(agent, plan, person, decision)
    assert reasons(agent, plan) == [[], []]


def test_a_status_on_a_finished_plan_asks_nothing(agent):
    plan, _ = at_work(agent)
    plan.write_text(PLAN.replace("[ ]", "[x]").replace("# Billing\n", "# Billing\n\nStatus: done\n"))
    assert "open" not in agent.run("check", plan, exits=1)["next_step"]
    assert "waiting" not in agent.run("resume", plan)
    text = summary(agent, plan)
    assert ("Only notes or its status" in text, "Amendments" in text, "differs from" in text) == (True, False, False)


def test_a_deleted_task_still_counts(agent):
    plan, _ = at_work(agent)
    plan.write_text(PLAN.replace("[ ] Add", "[x] Add").replace("- [ ] Switch every customer\n", ""))
    assert "done: 1 of 2. **Approved tasks taken out of the plan: 1.**" in summary(agent, plan)


def test_a_listed_file_that_an_approved_task_names_is_approved_work(agent):
    paths = ["src/config.py", "src/kept.py", "src/later.py"]
    make_shop(agent, dict.fromkeys(paths, "old\n"))
    tasks = "- [ ] A new entry goes with the others (`src/config.py`)\n- [ ] Do not change `src/kept.py`\n"
    listed = "".join(f"- Modify: `{path}`\n" for path in paths)
    plan, person = agent.open(f"# Plan\n\n## Phase 0\n\n{tasks}\n## Files\n\n{listed}")
    decide(agent, plan, person, part("Phase 0"))
    for path in paths:
        agent.write("new\n", path)
    assert [each.get("despite") for each in agent.run("audit", plan)["planned"]] == [None, "unapproved", "unapproved"]

    decide(agent, plan, person, REQUEST_CHANGES)
    text = summary(agent, plan)
    assert ("approval was withdrawn" in text, "src/later.py" in text) == (True, True)
