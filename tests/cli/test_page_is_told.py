"""The page and the inbox are told what the commands print, and work none of it out for themselves."""

import hashlib

from tests.support.pushes import inbox, page
from tests.support.reviewer import APPROVE, comment
from tests.support.shop import make_shop


def test_the_inbox_says_approved_only_once_the_edits_are_made(agent):
    plan, person = agent.open("Keep it for 30 days.\n")
    edit = comment("", 1, suggestion={"old": "30", "new": "90"}, uid="a")
    edited = hashlib.sha256(b"Keep it for 90 days.\n").hexdigest()
    person.send(edit, APPROVE | {"edits": ["a"], "editedSha256": edited}, revision=1)
    agent.run("await", plan)
    checked, [entry] = agent.run("check", plan, exits=1), inbox(agent)
    assert (entry["approval"], entry["awaitsEdits"]) == (checked["status"], checked["awaitsEdits"]) == ("changed", True)
    agent.run("apply", plan)
    assert agent.run("check", plan)["status"] == "approved"
    [entry] = inbox(agent, lambda entries: entries[0]["approval"] == "approved")
    assert not entry["awaitsEdits"]


def test_the_open_questions_are_those_that_an_approval_leaves_unanswered(agent):
    plan, person = agent.open()
    first, second = (agent.run("ask", plan, question)["id"] for question in ("Who?", "When?"))
    assert page(person)["state"]["state"]["openQuestions"] == [first, second]
    person.send({"kind": "answer", "question": first, "text": "Me"}, APPROVE, revision=1)
    assert page(person)["state"]["state"]["openQuestions"] == agent.items(plan)[-1]["unanswered"] == [second]


def test_the_audit_comes_in_groups_with_its_totals(agent):
    make_shop(agent)
    plan, person = agent.open("Do not touch `src/orders.py`. Create `src/new.py`.\n", name="plans/export.md")
    person.send(APPROVE, revision=1)
    for path in ("src/orders.py", "src/new.py", "scratch.py", "uv.lock"):
        agent.write("one line\n", path)
    audit = person.request(f"{person.api}/audit", "{}", Authorization=f"Bearer {person.token}").json
    groups = {"against": "src/orders.py", "planned": "src/new.py", "unplanned": "scratch.py", "alongside": "uv.lock"}
    for group, path in groups.items():
        assert [entry["path"] for entry in audit[group]] == [path]
    removed = sum(entry["removed"] for entry in agent.run("audit", plan)["planned"])
    assert audit["summary"] == {"changed": 4, "surprises": 2, "added": 4, "removed": removed}
