"""What the page, the inbox and the export are told while an approved plan is worked on."""

import json

import pytest

from tests.cli.test_in_progress import ACCEPT, PLAN, decide, edit, part
from tests.support.pushes import inbox, page
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat

ORIGIN = "https://pictures.example"
OTHER_PLAN = "# Search\n\nIndex the titles first.\n"


def post(person, route, **body):
    return person.request(f"{person.api}/{route}", json.dumps(body), Authorization=f"Bearer {person.token}")


def state_of(agent, plan, person):
    # The command has the daemon read the plan again.
    agent.run("threads", plan)
    return page(person)["state"]["state"]


@pytest.mark.parametrize("ending", ["done", "closed", "withdrawn", "finished", "replaced"])
def test_allowed_hosts_last_exactly_while_the_plan_is_in_progress(agent, ending):
    plan, person = agent.open(PLAN)
    post(person, "hosts", allow=[ORIGIN])
    decide(agent, plan, person, APPROVE)
    agent.run("end", plan)
    edit(plan, "[ ] Add the queue table", "[x] Add the queue table and its index")
    assert state_of(agent, plan, person)["hosts"] == {ORIGIN: False}
    {
        "done": lambda: agent.run("end", plan, "--done"),
        "closed": lambda: person.send(endSession=True),
        "withdrawn": lambda: person.send(REQUEST_CHANGES),
        "finished": lambda: edit(plan, "[ ] Switch", "[x] Switch"),
        "replaced": lambda: plan.write_text(OTHER_PLAN),
    }[ending]()
    assert state_of(agent, plan, person)["hosts"] == {}


def test_it_is_the_persons_turn_for_an_amendment_and_for_the_rest_of_a_plan(agent):
    plan, person = agent.open(PLAN)

    def is_persons_turn():
        on_page = state_of(agent, plan, person)["yourTurn"]
        assert inbox(agent)[0]["yourTurn"] == on_page
        return on_page

    decide(agent, plan, person, part("Phase 0"))
    assert not is_persons_turn()
    agent.run("end", plan)
    edit(plan, "queue table", "queue")
    assert is_persons_turn()
    decide(agent, plan, person, {"kind": "chat", "declinesAmendment": True})
    assert not is_persons_turn()
    plan.write_text(PLAN.replace("[ ] Add", "[x] Add"))
    assert not is_persons_turn()
    agent.run("open", plan)
    assert is_persons_turn()


def test_the_export_words_scope_conditions_and_amendments(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, chat("Keep *the* table"), part("Phase 0", text="No new services"))
    decide(agent, plan, person, {"kind": "chat", "removesCondition": "fb-2"})
    edit(plan, "queue table", "queue")
    agent.run("open", plan, "--reason", "A table is too slow")
    decide(agent, plan, person, {"kind": "chat", "declinesAmendment": True, "text": "Measure it"})
    decide(agent, plan, person, ACCEPT)
    exported = agent.output("export", plan)
    for words in (
        "The approval covers only: Phase 0\n\n## Conditions\n\n> Keep \\*the\\* table\n\n## Verdicts",
        "**Approved in part**, revision 1",
        "**Amendment accepted**, revision 2",
        "Changed: Phase 0\n\nApproved: Phase 0",
        "removed a condition\n\n> No new services",
        "on why the plan was amended\n\n> A table is too slow",
        "declined the amendment to: Phase 0\n\n> Measure it",
    ):
        assert words in exported


def test_an_earlier_review_has_its_own_text_and_needs_the_secret(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, APPROVE)
    plan.write_text(OTHER_PLAN)
    agent.run("reply", plan, "Starting on something else")
    agent.run("open", plan)
    assert state_of(agent, plan, person)["earlierReviews"] == [1]
    assert [each["text"] for each in post(person, "earlier", generation=1).json["documents"]] == [PLAN]
    assert post(person, "earlier", generation=2).status == 404
    assert person.request(f"{person.api}/earlier", '{"generation": 1}').status == 401
