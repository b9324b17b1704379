import hashlib
import json

import pytest

from tests.support import until
from tests.support.agent import result_of
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, Reviewer, chat, comment
from tests.support.work import PLAN as PHASES
from tests.support.work import part

PLAN = "# Plan\n\nDrop the table.\n"
OTHER_PLAN = "# Logo\n\nPaint it green.\n"


def event(name, plan=PLAN):
    tool_input = {"plan": plan, "planFilePath": "/plans/a.md"}
    return {
        "session_id": "s",
        "cwd": "/",
        "hook_event_name": name,
        "tool_name": "ExitPlanMode",
        "tool_input": tool_input,
    }


def attempt(agent, plan=PLAN, name="PermissionRequest"):
    with open(agent.write(json.dumps(event(name, plan)), "input.json")) as given:
        hook = agent.start("hook", "plan-mode", stdin=given)
    return hook, Reviewer(hook.stderr.readline().split()[-1])


def decision(hook):
    return result_of(hook)["hookSpecificOutput"]["decision"]


def until_waiting(agent):
    until(lambda: agent.run("status")["sessions"][0]["presence"] == "listening")


def test_a_denial_has_the_words_and_lines_and_the_next_attempt_is_the_next_round(agent):
    hook, person = attempt(agent)
    person.send(comment("Archive it", 3), REQUEST_CHANGES)
    denied = decision(hook)
    assert denied["behavior"] == "deny"
    assert 'On line 3, "Drop the table." (fb-1):\nArchive it' in denied["message"]
    assert agent.run("hook", "stop") == {}

    revised = PLAN.replace("Drop", "Archive")
    hook, same_person = attempt(agent, revised)
    assert same_person.url == person.url
    person.send(comment("Name it audit_old", 3), APPROVE, revision=2)
    assert decision(hook) == {"behavior": "allow", "updatedInput": event("", revised)["tool_input"]}
    after = json.dumps(event("PostToolUse"))
    assert "audit_old" in agent.run("hook", "plan-mode", stdin=after)["hookSpecificOutput"]["additionalContext"]
    assert agent.run("hook", "plan-mode", stdin=after) == {}
    assert agent.run("pending")["status"] == "clear"


def test_an_approved_part_is_no_yes_and_its_conditions_follow_the_approval_of_all(agent):
    hook, person = attempt(agent, PHASES)
    person.send(part("Phase 0", text="No new dependency."), revision=1)
    denied = decision(hook)
    assert (denied["behavior"], 'only these sections: "Phase 0"' in denied["message"]) == ("deny", True)
    assert "- No new dependency." in denied["message"]

    hook, _ = attempt(agent, PHASES.replace("queue table", "jobs table"))
    person.send(APPROVE, revision=2)
    assert decision(hook)["behavior"] == "allow"
    after = agent.run("hook", "plan-mode", stdin=json.dumps(event("PostToolUse")))
    assert "- No new dependency." in after["hookSpecificOutput"]["additionalContext"]


def test_chat_alone_denies_also_as_a_pre_tool_use_hook(agent):
    hook, person = attempt(agent, name="PreToolUse")
    person.send(chat("What about backups?"))
    output = result_of(hook)["hookSpecificOutput"]
    assert output["permissionDecision"] == "deny"
    assert "What about backups?" in output["permissionDecisionReason"]


def test_an_approval_from_before_the_call_does_not_allow(agent):
    hook, person = attempt(agent)
    hook.kill()
    hook.wait()
    person.send(APPROVE, revision=1)
    hook, _ = attempt(agent)
    until(lambda: agent.run("pending")["status"] == "clear")
    until_waiting(agent)
    assert hook.poll() is None
    person.send(APPROVE, revision=1)
    assert decision(hook)["behavior"] == "allow"


def reject_while_no_hook_waits(agent, **fields):
    hook, person = attempt(agent)
    hook.kill()
    hook.wait()
    person.send(comment("Never drop data", 3), REQUEST_CHANGES, **fields)


@pytest.mark.parametrize("fields", [{}, {"endSession": True}])
def test_a_leftover_rejection_does_not_deny_another_plan_and_its_words_follow_the_approval(agent, fields):
    reject_while_no_hook_waits(agent, **fields)
    hook, person = attempt(agent, OTHER_PLAN)
    until_waiting(agent)
    hook.kill()
    hook.wait()
    hook, person = attempt(agent, OTHER_PLAN)
    person.send(APPROVE, revision=2)
    assert decision(hook)["behavior"] == "allow"
    after = json.dumps(event("PostToolUse", OTHER_PLAN))
    context = agent.run("hook", "plan-mode", stdin=after)["hookSpecificOutput"]["additionalContext"]
    assert context.startswith("The person wrote this on an earlier plan")
    assert context.count("Never drop data") == 1
    assert agent.run("hook", "plan-mode", stdin=after) == {}


def test_leftover_words_go_with_the_next_denial_and_only_with_that(agent):
    reject_while_no_hook_waits(agent)
    for is_first in (True, False):
        hook, person = attempt(agent, OTHER_PLAN)
        person.send(chat("Which colour?"))
        message = decision(hook)["message"]
        assert "Which colour?" in message
        assert ("Never drop data" in message) == is_first


def test_a_leftover_rejection_still_denies_the_plan_that_it_was_for(agent):
    reject_while_no_hook_waits(agent)
    message = decision(attempt(agent)[0])["message"]
    assert "Never drop data" in message
    assert "earlier plan" not in message


def test_an_approval_of_other_text_does_not_allow(agent):
    hook, person = attempt(agent)
    until_waiting(agent)
    copy = agent.run("status")["sessions"][0]["file"]
    with open(copy, "a") as file:
        file.write("Or keep it.\n")
    person.send(APPROVE, revision=agent.run("threads", copy)["revision"])
    assert result_of(hook) == {}


def test_an_end_or_a_stopped_daemon_gives_no_decision(agent):
    hook, person = attempt(agent)
    person.send(endSession=True)
    assert result_of(hook) == {}
    hook, _ = attempt(agent)
    until_waiting(agent)
    agent.run("stop")
    assert result_of(hook) == {}


def test_an_approval_that_is_withdrawn_at_once_is_not_passed_on_as_a_comment(agent):
    hook, person = attempt(agent)
    person.send(APPROVE, revision=1)
    assert decision(hook)["behavior"] == "allow"
    person.send(REQUEST_CHANGES)
    after = agent.run("hook", "plan-mode", stdin=json.dumps(event("PostToolUse")))
    assert "Ask before you implement" in after["hookSpecificOutput"]["additionalContext"]


def test_forget_deletes_the_copy_of_the_plan_but_never_a_persons_file(agent):
    hook, person = attempt(agent)
    person.send(REQUEST_CHANGES)
    assert decision(hook)["behavior"] == "deny"
    agent.run("forget", agent.run("status")["sessions"][0]["file"])
    assert list((agent.state_dir / "plan-mode").iterdir()) == []
    plan, _ = agent.open(PLAN, name="plan-mode/plan.md")
    agent.run("forget", plan)
    assert plan.read_text() == PLAN


def test_an_approval_with_edits_hands_back_the_edited_plan_and_may_accept_edits(agent):
    hook, person = attempt(agent)
    edited = PLAN.replace("Drop", "Keep")
    terms = {"edits": ["a"], "editedSha256": hashlib.sha256(edited.encode()).hexdigest(), "acceptsEdits": True}
    person.send(comment("", 3, uid="a", suggestion={"old": "Drop", "new": "Keep"}), APPROVE | terms, revision=1)
    assert decision(hook) == {
        "behavior": "allow",
        "updatedInput": event("", edited)["tool_input"],
        "updatedPermissions": [{"type": "setMode", "mode": "acceptEdits", "destination": "session"}],
    }
    after = agent.run("hook", "plan-mode", stdin=json.dumps(event("PostToolUse")))
    assert "are in the approved plan" in after["hookSpecificOutput"]["additionalContext"]
