"""An approval lasts through the work: its scope, its conditions, its amendments and its conversation."""

import subprocess

from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat, comment

PLAN = """\
# Billing

## Phase 0

- [ ] Add the queue table

## Phase 1

- [ ] Switch every customer

## Rollback

Turn the flag off.
"""
ACCEPT = APPROVE | {"keepsScope": True}


def part(*sections, **more):
    return {"kind": "verdict", "verdict": "approve-part", "sections": sections, **more}


def decide(agent, plan, person, *items):
    """The person sends this on the plan as it is, and the agent receives it."""
    person.send(*items, revision=agent.run("threads", plan)["revision"])
    return agent.run("await", plan)


def edit(plan, old, new):
    assert old in plan.read_text()
    plan.write_text(plan.read_text().replace(old, new))


def statuses(agent, plan):
    answers = [agent.run("check", plan, "--section", name, exits=None) for name in ("Phase 0", "Phase 1")]
    return [agent.run("check", plan, exits=None)["status"], *(answer["status"] for answer in answers)]


def test_part_of_a_plan_is_approved_and_then_the_rest(agent):
    plan, person = agent.open(PLAN)
    result = decide(agent, plan, person, part("Phase 0"))
    assert (result["approval"], result["items"][0]["verdict"]) == ("partly-approved", "approve-part")
    assert result["items"][0]["sections"] == ["Phase 0"]
    agent.run("end", plan)
    assert agent.run("check", plan, exits=1)["sections"] == ["Phase 0"]
    agent.run("check", plan, "--section", "Phase 0")
    agent.run("check", plan, "--section", "Phase 1", exits=1)

    edit(plan, "every customer", "ten customers")
    assert statuses(agent, plan) == ["partly-approved", "approved", "unapproved"]
    assert decide(agent, plan, person, part("Phase 1"))["sections"] == ["Phase 0", "Phase 1"]
    assert statuses(agent, plan) == ["partly-approved", "approved", "approved"]
    decide(agent, plan, person, APPROVE)
    assert "sections" not in agent.run("check", plan)


def test_approving_more_does_not_accept_a_change_to_what_was_approved(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, part("Phase 0"))
    edit(plan, "queue table", "queue table and drop the old one")
    assert statuses(agent, plan) == ["changed", "changed", "unapproved"]
    decide(agent, plan, person, part("Phase 1"))
    assert statuses(agent, plan) == ["partly-approved", "unapproved", "approved"]


def test_a_narrower_approval_replaces_one_that_has_not_been_delivered(agent):
    plan, person = agent.open(PLAN)
    person.send(APPROVE, revision=1)
    items = decide(agent, plan, person, part("Phase 0"))["items"]
    assert [item.get("verdict") for item in items] == [None, "approve-part"]


def test_a_bad_scope_approves_nothing(agent):
    plan, person = agent.open(PLAN)
    for verdict in (part(), part("Phase"), part("Phase 7"), APPROVE | {"sections": ["Phase 0"]}):
        assert person.post(verdict, revision=1).status == 400
    assert person.post(ACCEPT, revision=1).status == 409
    assert statuses(agent, plan) == ["unapproved"] * 3
    failure = agent.refused("check", plan, "--section", "Phase")
    assert (failure["code"], '"Phase 0", "Phase 1"' in failure["error"]) == ("ambiguous-section", True)


def test_an_accepted_amendment_keeps_scope_conditions_and_threads(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, comment("Name it jobs.", 5), part("Phase 0", text="No new dependency."))
    conditions = ['On "Add the queue table": Name it jobs.', "No new dependency."]
    agent.run("end", plan)
    edit(plan, "queue table", "queue table and an index")
    opened = agent.run("open", plan, "--no-open")
    assert (opened["approval"], opened["changedSections"], opened["conditions"]) == ("changed", ["Phase 0"], conditions)

    result = decide(agent, plan, person, ACCEPT)
    assert (result["items"][0]["verdict"], result["items"][0]["amends"]) == ("approve-part", ["Phase 0"])
    assert (result["sections"], result["conditions"]) == (["Phase 0"], conditions)
    assert statuses(agent, plan) == ["partly-approved", "approved", "unapproved"]
    assert len(agent.run("threads", plan)["threads"]) == 1


def test_the_other_sections_stay_approved_until_a_withdrawal(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, APPROVE)
    edit(plan, "every customer", "ten customers")
    assert agent.run("check", plan, exits=1)["changedSections"] == ["Phase 1"]
    assert statuses(agent, plan) == ["changed", "approved", "changed"]
    decide(agent, plan, person, REQUEST_CHANGES)
    assert statuses(agent, plan) == ["unapproved"] * 3


def test_a_further_edit_before_the_agent_hears_of_an_acceptance_leaves_the_rest_approved(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, APPROVE)
    edit(plan, "every customer", "ten customers")
    person.send(ACCEPT, revision=agent.run("threads", plan)["revision"])
    edit(plan, "ten customers", "no customer")
    assert agent.items(plan)[0]["lapsedApproval"]
    assert statuses(agent, plan) == ["changed", "approved", "changed"]


def test_a_condition_stays_until_the_person_removes_it(agent):
    plan, person = agent.open(PLAN)
    items = decide(agent, plan, person, chat("Phase 0 only."), APPROVE | {"text": "Ask before you push."})["items"]
    agent.run("stop")
    assert agent.run("check", plan)["conditions"] == ["Phase 0 only.", "Ask before you push."]
    person = type(person)(agent.run("open", plan, "--no-open")["url"])
    result = decide(agent, plan, person, {"kind": "chat", "removesCondition": items[0]["id"]})
    assert (result["items"][0]["removedCondition"], result["conditions"]) == ("Phase 0 only.", ["Ask before you push."])


def test_the_agent_can_ask_after_its_end(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, APPROVE)
    assert agent.run("end", plan) == {"status": "ended", "endedBy": "agent"}
    assert agent.run("await", plan)["status"] == "ended"
    question = agent.run("ask", plan, "Postgres or Redis?")["id"]
    waiting = agent.listen(plan)
    person.send({"kind": "answer", "question": question, "text": "Postgres"})
    assert "Postgres" in waiting.communicate()[0]


def test_a_plan_is_in_progress_until_its_tasks_are_done_or_someone_closes_it(agent):
    plan, person = agent.open(PLAN)
    stages = [agent.session(plan)["stage"]]
    decide(agent, plan, person, APPROVE)
    for step in (["end"], ["end", "--done"], ["open", "--no-open"]):
        agent.run(*step, plan)
        stages.append(agent.session(plan)["stage"])
    edit(plan, "[ ] Add", "[x] Add")
    edit(plan, "- [ ] Switch every customer", "Nothing.")
    stages.append(agent.run("check", plan, exits=1)["stage"])
    edit(plan, "Nothing.", "- [x] Switch every customer")
    stages.append(agent.run("check", plan)["stage"])
    assert stages == ["review", "in-progress", "done", "in-progress", "in-progress", "done"]


def test_a_finished_plan_may_be_filed_away(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, APPROVE)
    agent.run("end", plan)
    filed = agent.write(PLAN.replace("[ ]", "[x]") + "\nShipped on Monday.\n", "done/plan.md")
    plan.unlink()
    answer = agent.run("check", filed, exits=1)
    assert (answer["status"], answer["stage"]) == ("changed", "done")
    assert "the edit can stay" in answer["next_step"]


def test_another_plan_at_the_path_inherits_nothing(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, APPROVE | {"text": "No new dependency."})
    agent.run("end", plan)
    plan.write_text("# Search\n\n## Index\n\nBuild it nightly.\n\n## Rollback\n\nTurn the flag off.\n")
    assert "conditions" not in agent.run("check", plan, "--section", "Rollback", exits=1)
    assert person.post(APPROVE, revision=agent.run("threads", plan)["revision"]).status == 409
    assert agent.run("open", plan, "--no-open")["approval"] == "unapproved"
    assert agent.run("history", plan)["review"] == 2


def test_declining_gives_the_way_back_and_keeps_the_approval(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, part("Phase 0", "Rollback"))
    edit(plan, "[ ] Add", "[x] Add")
    edit(plan, "every customer", "ten customers")
    expected = plan.read_text()
    edit(plan, "Turn the flag off.", "There is no way back.")
    for _ in range(2):
        agent.run("open", plan, "--no-open", "--reason", "The flag is gone.")
    (item,) = decide(agent, plan, person, {"kind": "chat", "declinesAmendment": True, "text": "Keep it."})["items"]
    assert (item["declinedSections"], item["text"].endswith("Keep it.")) == (["Rollback"], True)
    assert "declined" in agent.run("check", plan, exits=1)["next_step"]
    assert [each["text"] for each in agent.run("history", plan)["items"]].count("The flag is gone.") == 1

    diff = item["putBack"].removeprefix("```diff\n").removesuffix("```")
    subprocess.run(["git", "apply", "-p0"], input=diff, text=True, cwd=plan.parent, check=True)
    assert plan.read_text() == expected
    assert statuses(agent, plan) == ["partly-approved", "approved", "unapproved"]


def test_an_acceptance_does_not_undo_a_narrowing_in_its_batch(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, APPROVE)
    assert person.post(part("Phase 0"), ACCEPT, revision=1).status == 409
    assert person.post(part("Phase 0", keepsScope=True), revision=1).status == 400


def test_approving_more_does_not_accept_a_changed_image(agent):
    agent.write("<svg/>", "queue.svg")
    plan, person = agent.open(PLAN.replace("## Phase 1", "![The queue](queue.svg)\n\n## Phase 1"))
    decide(agent, plan, person, part("Phase 0"))
    agent.write("<svg><text>Two queues</text></svg>", "queue.svg")
    decide(agent, plan, person, part("Phase 1"))
    assert statuses(agent, plan) == ["partly-approved", "unapproved", "approved"]


def test_another_plan_that_is_approved_in_the_same_conversation_has_its_own_conditions(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, APPROVE | {"text": "Phase 0 only."})
    plan.write_text("# Search\n\nBuild the index nightly.\n")
    assert person.post(ACCEPT, revision=agent.run("threads", plan)["revision"]).status == 409
    assert decide(agent, plan, person, APPROVE | {"text": "Not at noon."})["conditions"] == ["Not at noon."]


def test_words_sent_with_the_removal_of_a_condition_that_is_gone_arrive(agent):
    plan, person = agent.open(PLAN)
    (item,) = decide(agent, plan, person, chat("Go on.") | {"removesCondition": "fb-9"})["items"]
    assert item["text"] == "Go on."


def test_only_tasks_that_were_ticked_under_the_approval_finish_a_plan(agent):
    plan, person = agent.open("# Billing\n\n## Checklist\n\n- [x] The scope is clear\n\n## Steps\n\nAdd a queue.\n")
    decide(agent, plan, person, APPROVE)
    assert agent.run("check", plan)["stage"] == "in-progress"

    plan, person = agent.open(PLAN, name="other.md")
    decide(agent, plan, person, APPROVE)
    plan.write_text(PLAN.replace("[ ]", "[x]") + "\nShipped on Monday.\n")
    decide(agent, plan, person, ACCEPT)
    assert agent.run("check", plan)["stage"] == "done"
