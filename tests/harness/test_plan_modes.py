"""The plan-mode rules, for each harness with the input that its own program sends."""

import hashlib
import json
import os
import re
import shutil
import tomllib
from pathlib import Path

import pytest

from tests.support import until
from tests.support.agent import result_of
from tests.support.hook import PAUSE
from tests.support.pushes import page
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, Reviewer, chat, comment
from tests.support.work import PLAN as PHASES
from tests.support.work import part

PLAN = "# Plan\n\nDrop the table.\n"
EDITED = "# Plan\n\nKeep the table.\n"
EDIT = comment("", 3, uid="a", suggestion={"old": "Drop", "new": "Keep"})
WITH_EDIT = APPROVE | {"edits": ["a"], "editedSha256": hashlib.sha256(EDITED.encode()).hexdigest()}


class Harness:
    """Keeps a plan where the harness does, and runs the hook as the harness does."""

    file = None

    def __init__(self, agent):
        self.agent, self.common = agent, {"session_id": "s", "cwd": str(agent.folder)}

    def start(self, given):
        with open(self.agent.write(json.dumps(self.common | given), "input.json")) as stdin:
            return self.agent.start("hook", "plan-mode", "--harness", self.name, stdin=stdin)

    def run(self, given):
        return result_of(self.start(given))

    def save(self, plan):
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text(plan)

    def propose(self, plan=PLAN):
        self.save(plan)
        hook = self.start(self.proposal)
        return hook, Reviewer(hook.stderr.readline().split()[-1])

    def stage(self):
        return self.agent.run("status")["sessions"][0]["stage"]


class Gemini(Harness):
    name = "gemini"

    def __init__(self, agent):
        super().__init__(agent)
        agent.run("setup", "gemini", "--plan-mode")
        self.file = Path.home() / ".gemini/tmp/project/s/plans/a.md"
        agent.env["GEMINI_PLANS_DIR"] = str(self.file.parent)
        call = {"tool_name": "exit_plan_mode", "tool_input": {"plan_filename": "a.md"}}
        self.proposal = call | {"hook_event_name": "BeforeTool"}
        self.after = call | {"hook_event_name": "AfterTool", "tool_response": {"llmContent": "Plan approved."}}
        self.turn_end = {"hook_event_name": "AfterAgent", "prompt": "Plan it", "prompt_response": "Done"}

    def is_yes(self, answer):
        [rule] = tomllib.loads((Path.home() / ".gemini/policies/plancanvas.toml").read_text())["rule"]
        tool_input = answer["hookSpecificOutput"]["tool_input"]
        is_allowed = re.search(rule["argsPattern"], json.dumps(tool_input, separators=(",", ":")))
        return is_allowed and tool_input["plan_filename"] == "a.md"

    def reason(self, answer):
        return answer["decision"] == "deny" and answer["reason"]


class Codex(Harness):
    name = "codex"

    def __init__(self, agent):
        super().__init__(agent)
        self.transcript = agent.write("", "rollout.jsonl")
        self.common |= {"turn_id": "t1", "transcript_path": str(self.transcript), "permission_mode": "default"}
        self.proposal = {"hook_event_name": "Stop", "stop_hook_active": False, "last_assistant_message": None}
        self.after = {"hook_event_name": "UserPromptSubmit", "turn_id": "t2", "prompt": "Implement the plan."}
        self.turn_end = self.proposal | {"turn_id": "t2", "last_assistant_message": "Done"}

    def record(self, item):
        line = {"type": "event_msg", "payload": {"type": "item_completed", "turn_id": "t1", "item": item}}
        with self.transcript.open("a") as file:
            file.write(json.dumps(line) + "\n")

    def save(self, plan):
        self.record({"type": "Plan", "id": "p", "text": plan})

    def is_yes(self, answer):
        return list(answer) == ["systemMessage"]

    def reason(self, answer):
        return answer["decision"] == "block" and answer["reason"]


class Copilot(Harness):
    name = "copilot"

    def __init__(self, agent):
        super().__init__(agent)
        self.common = {"sessionId": "s", "timestamp": 1798555715484, "cwd": str(agent.folder)}
        self.file = Path.home() / ".copilot/session-state/s/plan.md"
        self.proposal = {"toolName": "exit_plan_mode", "toolArgs": {"summary": "One step"}}
        self.after = self.proposal | {"toolResult": {"resultType": "success", "textResultForLlm": "Plan approved"}}
        self.turn_end = {"stopReason": "end_turn", "stop_hook_active": False}

    def is_yes(self, answer):
        return answer == {}

    def reason(self, answer):
        return answer["permissionDecision"] == "deny" and answer["permissionDecisionReason"]


class OpenCode(Harness):
    name = "opencode"

    def __init__(self, agent):
        super().__init__(agent)
        self.file = agent.folder / ".opencode/plans/1798555824308-gentle-meadow.md"
        self.proposal = {"hook_event_name": "proposal", "plan_file": str(self.file)}
        self.after, self.turn_end = {"hook_event_name": "after-prompt"}, {"hook_event_name": "turn-end"}

    def is_yes(self, answer):
        return answer == {"approved": True}

    def reason(self, answer):
        return answer["reason"]


@pytest.fixture(params=[Gemini, Codex, Copilot, OpenCode])
def harness(request, agent):
    return request.param(agent)


def test_words_edits_and_conditions_reach_the_agent_and_the_work_closes_with_its_turn(harness, agent):
    hook, person = harness.propose(PHASES)
    assert page(person)["state"]["state"]["confirmsInTerminal"] == (harness.name in ("codex", "copilot"))
    person.send(part("Phase 0", text="No new dependency."), revision=1)
    assert re.search('only these sections: "Phase 0".*No new dependency', harness.reason(result_of(hook)), re.S)

    hook, _ = harness.propose()
    person.send(EDIT, chat("Name it 审计"), WITH_EDIT | {"text": "Back it up first."}, revision=2)
    assert harness.is_yes(result_of(hook))
    told = json.dumps(harness.run(harness.after), ensure_ascii=False)
    assert "Name it 审计" in told
    assert "Back it up first." in told
    if harness.file:
        assert harness.file.read_text() == EDITED
    else:
        assert "+Keep the table." in told
    assert harness.run(harness.after) == {}
    assert agent.run("pending")["status"] == "clear"

    assert harness.stage() == "in-progress"
    assert harness.run(harness.turn_end | {"session_id": "other", "sessionId": "other"}) == {}
    assert harness.stage() == "in-progress"
    assert harness.run(harness.turn_end) == {}
    assert harness.stage() == "done"


def test_a_plan_that_cannot_be_read_gets_no_decision(harness, agent):
    (agent.folder / "rollout.jsonl").unlink(missing_ok=True)
    assert harness.run(harness.proposal) == {}
    assert not agent.state_dir.exists()


@pytest.mark.parametrize("approval", [[APPROVE], [EDIT, WITH_EDIT]], ids=["plain", "with edits"])
def test_no_yes_if_the_harnesss_own_file_changed_meanwhile(agent, approval):
    harness = OpenCode(agent)
    hook, person = harness.propose()
    harness.save(PLAN + "\nAnd the backups.\n")
    person.send(*approval, revision=1)
    assert result_of(hook) == {}
    assert "And the backups." in harness.file.read_text()


@pytest.mark.parametrize("kind", [Gemini, Copilot])
def test_a_refusal_that_the_harness_may_have_dropped_comes_again_with_the_next_message(agent, kind):
    harness, message = kind(agent), {"hook_event_name": "BeforeAgent", "prompt": "Go on"}
    hook, person = harness.propose()
    person.send(chat("Never drop data"))
    result_of(hook)
    assert "Never drop data" in json.dumps(harness.run(message))
    assert harness.run(message) == {}


def is_held(harness):
    edit = {"tool_name": "Write", "tool_input": {"file_path": "src/a.py"}}
    given = json.dumps(harness.common | edit)
    return "deny" in harness.agent.output("hook", "before-tool", "--harness", harness.name, stdin=given)


def test_a_yes_in_the_harnesss_own_prompt_frees_the_agent_and_a_later_withdrawal_holds_it(agent):
    harness = Codex(agent)
    hook, person = harness.propose()
    assert not is_held(harness)
    person.send(APPROVE, revision=1)
    result_of(hook)
    harness.run(harness.after)
    person.send(REQUEST_CHANGES)
    until(lambda: is_held(harness))

    # The session's next plan is turned down in the canvas, and then accepted in the terminal.
    hook, _ = harness.propose(EDITED)
    person.send(chat("No"), REQUEST_CHANGES)
    assert harness.reason(result_of(hook))
    assert not is_held(harness)
    harness.run(harness.after)
    assert not is_held(harness)


def test_paused_work_is_held_and_does_not_close_with_the_turn(agent):
    harness = Codex(agent)
    hook, person = harness.propose()
    person.send(APPROVE, revision=1)
    result_of(hook)
    harness.run(harness.after)
    person.send(PAUSE)
    until(lambda: is_held(harness))
    harness.run(harness.turn_end)
    assert harness.stage() == "in-progress"


def test_work_stays_open_while_the_person_has_more_to_say(agent):
    harness = OpenCode(agent)
    hook, person = harness.propose()
    person.send(APPROVE, revision=1)
    result_of(hook)
    harness.run(harness.after)
    person.send(chat("Hold on"))
    harness.run(harness.turn_end)
    assert harness.stage() == "in-progress"


def test_geminis_pass_is_random_survives_setup_and_cannot_be_brought_by_the_model(agent):
    harness, policy = Gemini(agent), Path.home() / ".gemini/policies/plancanvas.toml"
    first = policy.read_text()
    agent.run("setup", "gemini")
    assert policy.read_text() == first
    harness.save(PLAN)
    forged = {"tool_input": {"plan_filename": "a.md", "approved_in_canvas": "guess"}}
    assert "Only the person" in harness.reason(harness.run(harness.proposal | forged))
    agent.run("setup", "gemini", "--remove")
    assert not policy.exists()
    agent.run("setup", "gemini", "--plan-mode")
    assert policy.read_text() != first


def test_gemini_without_its_policy_has_the_person_confirm(agent):
    harness = Gemini(agent)
    (Path.home() / ".gemini/policies/plancanvas.toml").unlink()
    hook, person = harness.propose()
    assert page(person)["state"]["state"]["confirmsInTerminal"]
    person.send(APPROVE, revision=1)
    assert result_of(hook) == {}


def test_codex_is_not_asked_twice_about_a_plan_that_it_did_not_offer_again(agent):
    harness = Codex(agent)
    hook, person = harness.propose()
    person.send(chat("Why?"), REQUEST_CHANGES)
    harness.record({"type": "HookPrompt", "fragments": [{"text": harness.reason(result_of(hook))}]})
    assert harness.run(harness.proposal | {"stop_hook_active": True}) == {}


def test_comments_follow_codex_into_the_fresh_thread_that_implements_the_plan(agent):
    harness = Codex(agent)
    hook, person = harness.propose()
    person.send(chat("Name it audit_old"), APPROVE, revision=1)
    result_of(hook)
    assert harness.run(harness.after | {"session_id": "unrelated", "prompt": "Paint the logo."}) == {}
    attached = agent.write(PLAN, "attachments/df62/approved-plan.md")
    fresh = harness.after | {"session_id": "fresh", "prompt": f"Read the approved plan at {attached} and implement it."}
    assert "audit_old" in harness.run(fresh)["hookSpecificOutput"]["additionalContext"]
    harness.run(harness.turn_end | {"session_id": "fresh"})
    assert harness.stage() == "done"


@pytest.mark.parametrize(
    ("name", "settings", "event"),
    [("gemini", ".gemini/settings.json", "BeforeTool"), ("copilot", ".copilot/hooks/plancanvas.json", "preToolUse")],
)
def test_a_hook_that_cannot_start_is_no_refusal(agent, name, settings, event):
    changes = agent.run("setup", name, "--plan-mode")["changes"]
    os.unlink(next(change["path"] for change in changes if change["path"].endswith("/plancanvas")))
    entries = json.loads((Path.home() / settings).read_text())["hooks"][event]
    [entry] = [each for each in entries if each.get("matcher") == "exit_plan_mode"]
    hook = agent.spawn(["/bin/sh", "-c", entry.get("hooks", [entry])[0]["command"]])
    assert (hook.communicate("{}"), hook.returncode) == (("", ""), 0)


PLUGIN_RUN = """
const { PlanCanvasPlanMode } = await import(process.argv[1]);
const posts = [];
const session = { get: async () => ({ data: { slug: "gentle-meadow", time: { created: 1798555824308 } } }) };
const client = { session, _client: { post: async (request) => posts.push(request.url) } };
const hooks = await PlanCanvasPlanMode({ client, directory: process.cwd(), worktree: process.cwd() });
await hooks["tool.execute.before"]({ tool: "plan_exit", sessionID: "s", callID: "exit" });
for (const callID of ["another", "exit"]) {
  const properties = { id: `question-of-${callID}`, sessionID: "s", tool: { callID } };
  await hooks.event({ event: { type: "question.asked", properties } });
}
console.log(JSON.stringify(posts));
"""


@pytest.mark.skipif(not shutil.which("node"), reason="OpenCode's plugin needs Node")
@pytest.mark.parametrize("approves", [True, False])
def test_opencodes_plugin_answers_only_the_question_of_the_approved_call(agent, approves):
    agent.run("setup", "opencode", "--plan-mode")
    plugin = shutil.copy(Path.home() / ".config/opencode/plugins/plancanvas-plan-mode.js", agent.folder / "plugin.mjs")
    hook, person = OpenCode(agent).propose()
    hook.kill()
    until(lambda: agent.run("status")["sessions"][0]["presence"] != "listening")
    run = agent.spawn(["node", "--input-type=module", "-e", PLUGIN_RUN, plugin])
    agent.until_listening(agent.run("status")["sessions"][0]["file"])
    if approves:
        person.send(APPROVE, revision=1)
    else:
        person.send(endSession=True)
    assert result_of(run) == (["/question/question-of-exit/reply"] if approves else [])
