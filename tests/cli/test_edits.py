"""`apply`, an approval with edits, the person's own saves, and questions at their passages."""

import hashlib
import json
import stat

import pytest

from tests.support.reviewer import APPROVE, REQUEST_CHANGES, Reviewer, chat, comment

PLAN = "# Plan\n\nKeep it for 30 days,\nthen delete it.\n\n- [ ] Copy\n- [ ] Drop\n- [ ] Tell\n"
EDITED = "# Plan\n\nKeep it for 90 days,\nthen delete it.\n\n- [ ] Copy\n- [ ] Tell\n"
SAVES = {
    "plain": str.encode,
    "CRLF with a BOM": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "no last line end": lambda text: text.rstrip().encode(),
}


def edit(line, old, new, last=None, **more):
    return comment("", line, last, suggestion={"old": old, "new": new, "meant": "block"}, **more)


NINETY, NO_DROP = edit(3, "30", "90", uid="a"), edit(7, "- [ ] Drop", "", uid="b")


def with_edits(content):
    return APPROVE | {"edits": ["a", "b"], "editedSha256": hashlib.sha256(content).hexdigest()}


def outcome(result):
    return result["status"], result["applied"], [each["id"] for each in result["conflicts"]]


@pytest.mark.parametrize("saved", SAVES.values(), ids=SAVES)
def test_apply_changes_nothing_but_the_edits_and_only_once(agent, saved):
    plan, person = agent.open(saved(PLAN))
    plan.chmod(0o640)
    person.send(NINETY, NO_DROP, edit(3, "days,\nthen", "days,\nand then", 4))
    assert all(item["suggestion"]["old"].encode() in saved(PLAN) for item in agent.items(plan))
    assert plan.read_bytes() == saved(PLAN)
    assert outcome(agent.run("apply", plan)) == ("applied", ["fb-1", "fb-2", "fb-3"], [])
    assert plan.read_bytes() == saved(EDITED.replace("then", "and then"))
    assert stat.S_IMODE(plan.stat().st_mode) == 0o640
    plan.write_bytes(saved(PLAN))
    agent.run("stop")
    again = agent.run("apply", plan, "fb-1")
    assert (outcome(again), again["already"], plan.read_bytes()) == (("nothing", [], []), ["fb-1"], saved(PLAN))


def test_several_at_once_make_an_addition_once(agent):
    plan, person = agent.open(PLAN)
    person.send(edit(7, "- [ ] Drop", "- [ ] Drop\n- [ ] Check"), edit(7, "Drop", "Rename"))
    results = [json.loads(each.communicate()[0]) for each in [agent.start("apply", plan) for _ in range(4)]]
    assert sorted(result["applied"] for result in results) == [[], [], [], ["fb-1", "fb-2"]]
    assert plan.read_text() == PLAN.replace("Drop", "Rename\n- [ ] Check")


@pytest.mark.parametrize(
    ("old", "new", "applied"),
    [
        ("# Plan\n", "# Plan\n\nIn 30 steps. Drop nothing.\n", ["fb-1", "fb-2"]),
        ("30", "300", ["fb-2"]),
        ("Drop", "Drop the table", ["fb-1"]),
        ("Drop", "Stop", ["fb-1"]),
    ],
)
def test_an_edit_follows_its_text_and_is_a_conflict_where_that_has_changed(agent, old, new, applied):
    plan, person = agent.open(PLAN)
    person.send(NINETY, NO_DROP)
    plan.write_text(PLAN.replace(old, new))
    _, made, conflicts = outcome(agent.run("apply", plan))
    assert (made, sorted(made + conflicts)) == (applied, ["fb-1", "fb-2"])
    assert new in plan.read_text()


def test_of_two_that_overlap_neither_is_forced_but_one_can_be_named(agent):
    plan, person = agent.open(PLAN)
    person.send(NINETY, edit(3, "30 days", "a year"), comment("Why?", 1))
    assert (outcome(agent.run("apply", plan)), plan.read_text()) == (("conflicts", [], ["fb-1", "fb-2"]), PLAN)
    assert agent.refused("apply", plan, "fb-2", "fb-3")["code"] == "bad-request"
    assert outcome(agent.run("apply", plan, "fb-2")) == ("applied", ["fb-2"], [])
    assert outcome(agent.run("apply", plan)) == ("conflicts", [], ["fb-1"])


def test_one_that_was_made_by_hand_or_answered_under_is_not_made(agent):
    plan, person = agent.open(PLAN)
    person.send(edit(8, "- [ ] Tell", "- [ ] Tell\n- [ ] Rest"), NO_DROP)
    plan.write_text(PLAN + "- [ ] Rest\n")
    agent.run("reply", plan, "We need it.", "--to", "fb-2")
    result = agent.run("apply", plan)
    assert (result["already"], result["left"], plan.read_text()) == (["fb-1"], ["fb-2"], PLAN + "- [ ] Rest\n")


def test_words_that_the_agent_wrote_by_hand_among_more_are_not_doubled(agent):
    plan, person = agent.open("# Plan\n\nRetry the job 3 times.\n")
    person.send(edit(3, "3 times", "at most 3 times"))
    plan.write_text(by_hand := "# Plan\n\nRetry the job at most 3 times, with backoff.\n")
    assert (outcome(agent.run("apply", plan)), plan.read_text()) == (("conflicts", [], ["fb-1"]), by_hand)


@pytest.mark.parametrize("going_on", [("reply", "No: 30 is the law."), ("await", "--timeout-ms", "0")])
def test_an_edit_from_an_earlier_round_is_made_only_when_named(agent, going_on):
    plan, person = agent.open(PLAN)
    person.send(NINETY)
    agent.run("await", plan)
    agent.run(going_on[0], plan, *going_on[1:])
    person.send(NO_DROP)
    later = agent.items(plan)[0]["id"]
    result = agent.run("apply", plan)
    assert (result["applied"], result["left"], plan.read_text()) == ([later], ["fb-1"], EDITED.replace("90", "30"))
    assert (agent.run("apply", plan, "fb-1")["applied"], plan.read_text()) == (["fb-1"], EDITED)


def test_a_reply_under_one_edit_leaves_the_others_of_its_round_due(agent):
    plan, person = agent.open(PLAN)
    person.send(NINETY, NO_DROP)
    agent.run("await", plan)
    agent.run("reply", plan, "We need it.", "--to", "fb-2")
    result = agent.run("apply", plan)
    assert (result["applied"], result["left"]) == (["fb-1"], ["fb-2"])


def test_an_approved_text_is_restored_after_the_plan_was_checked_out_again(agent):
    plan, person = agent.open(PLAN)
    person.send(NINETY, NO_DROP, with_edits(EDITED.encode()), revision=1)
    agent.run("await", plan)
    for _ in range(2):
        plan.write_text(PLAN)
        assert agent.run("check", plan, exits=1)["awaitsEdits"]
        assert (agent.run("apply", plan)["applied"], plan.read_text()) == (["fb-1", "fb-2"], EDITED)
        assert agent.run("check", plan)["status"] == "approved"


def test_a_chat_message_cannot_be_resolved(agent):
    plan, person = agent.open(PLAN)
    person.send(chat("Why?"), NINETY)
    agent.run("await", plan)
    assert agent.refused("reply", plan, "--to", "fb-1", "--resolve")["code"] == "bad-request"
    assert [item["state"] for item in agent.run("history", plan)["items"]] == ["delivered", "delivered"]


def test_in_a_folder_each_document_gets_its_own(agent):
    design, tasks = agent.write("One", "spec/design.md"), agent.write(b"Two\r\n\r\nThree\r\n", "spec/tasks.md")
    person = Reviewer(agent.run("open", design.parent, "--no-open")["url"])
    items = [edit(1, "One", "1\n2"), edit(1, "Two", "")]
    person.send(
        *(
            item | {"anchor": item["anchor"] | {"file": file.name}}
            for item, file in zip(items, (design, tasks), strict=True)
        )
    )
    assert agent.run("apply", design.parent)["status"] == "applied"
    assert (design.read_bytes(), tasks.read_bytes()) == (b"1\n2", b"Three\r\n")


@pytest.mark.parametrize("saved", SAVES.values(), ids=SAVES)
def test_an_approval_with_edits_holds_once_the_plan_is_exactly_that(agent, saved):
    plan, person = agent.open(saved(PLAN))
    person.send(edit(1, "Plan", "Declined"))
    person.send(NINETY, NO_DROP, with_edits(saved(EDITED)), revision=1)
    result = agent.run("await", plan)
    assert (result["items"][-1]["edits"], "approval" in result) == (["fb-2", "fb-3"], False)
    assert "apply" in result["next_step"]
    assert "warning" not in agent.run("end", plan)
    agent.run("stop")
    assert agent.run("check", plan, exits=1)["awaitsEdits"]
    assert outcome(agent.run("apply", plan)) == ("applied", ["fb-2", "fb-3"], [])
    assert agent.run("check", plan)["approvedSha256"] == hashlib.sha256(saved(EDITED)).hexdigest()
    for text, exits in [(EDITED.replace("[ ] Tell", "[x] Tell"), 0), (EDITED.replace("90", "60"), 1), (PLAN, 1)]:
        plan.write_bytes(saved(text))
        agent.run("check", plan, exits=exits)


def test_it_is_refused_if_that_is_not_the_preview_and_can_be_withdrawn(agent):
    plan, person = agent.open(PLAN)
    assert person.post(NINETY, NO_DROP, with_edits(PLAN.encode()), revision=1).status == 409
    person.send(NINETY, NO_DROP, with_edits(EDITED.encode()), revision=1)
    person.send(REQUEST_CHANGES)
    agent.run("apply", plan)
    assert (plan.read_text(), agent.run("check", plan, exits=1)["status"]) == (EDITED, "unapproved")


def test_a_diff_of_the_persons_saves_stays_one_block(agent):
    plan, person = agent.open(PLAN)
    plan.write_text(PLAN.replace("- [ ] Tell", "```"))
    person.send(chat("Mine:") | {"diffSince": 1})
    diff = "--- plan.md\n+++ plan.md\n@@ -7,2 +7,2 @@\n - [ ] Drop\n-- [ ] Tell\n+```"
    assert agent.items(plan)[0]["text"] == f"Mine:\n\n````diff\n{diff}\n````"


def test_questions_are_pinned_and_asked_all_or_none(agent):
    plan, person = agent.open(PLAN)
    first = {"question": "How long?", "options": ["30", "90"], "recommended": "90", "lines": "3-4"}
    for bad in ({"lines": "9-99"}, {"lines": "x"}, {"recommended": "7"}, {"recommend": "30"}, {"in": "other.md"}):
        refusal = agent.refused("ask", plan, "--batch", "-", stdin=json.dumps([first, first | bad]))
        assert refusal["code"] == "bad-request"
    ids = agent.run("ask", plan, "--batch", "-", stdin=json.dumps([first, {"question": "Who?"}]))["ids"]
    last = agent.run("ask", plan, "Needed?", "--lines", "7")["id"]
    plan.write_text(f"Above.\n\n{PLAN}")
    person.send(
        {"kind": "answer", "question": ids[0], "choices": ["90"]},
        APPROVE,
        revision=agent.run("threads", plan)["revision"],
    )
    answer, approval = agent.items(plan)
    assert (answer["anchor"]["lines"], approval["unanswered"]) == ({"start": 5, "end": 6}, [ids[1], last])
