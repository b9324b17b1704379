"""Every event in any order, across ends, new reviews and restarts. After each, every surface agrees with the model."""

import hashlib
import io
import json
import shutil
import tempfile
from dataclasses import replace
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from plancanvas.cli.main import run_command
from plancanvas.client import calls
from plancanvas.commands.invocation import Invocation
from plancanvas.host.settings import Settings
from tests.faults.model import Model
from tests.support.agent import Agent
from tests.support.pushes import inbox_at, page
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat, comment

RARELY = st.sampled_from([False] * 7 + [True])
ANY = st.integers(0, 5)


def command(*words, stdin=""):
    """In this process, since a dozen are run at each step. The daemon, its socket and the store are real."""
    with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))):
        output = run_command(Invocation("plancanvas"), [str(word) for word in words])
    return json.loads(output) if isinstance(output, str) else output


def running(condition=lambda model: True):
    return precondition(lambda self: self.is_running and condition(self.model))


class Review(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.agent, self.model = Agent(tempfile.mkdtemp(), Settings().state_dir), Model()
        self.plan, self.person = self.agent.open(str(self.model.text))
        self.is_running, self.last_batch, self.batches = True, None, 0

    def teardown(self):
        self.agent.close()
        shutil.rmtree(self.agent.folder)
        shutil.rmtree(self.agent.state_dir)

    def agent_runs(self, *words):
        """Any of the agent's commands starts the daemon."""
        self.is_running = True
        self.model.read_file()
        return command(words[0], self.plan, *words[1:])

    def post(self, item, is_allowed, **fields):
        self.batches += 1
        batch = (item, {"id": f"batch {self.batches}", **fields})
        assert self.person.post(item, **batch[1]).status == (200 if is_allowed else 409)
        self.last_batch = batch if is_allowed else self.last_batch
        return is_allowed

    # The person.

    @running()
    @rule(item=st.sampled_from([chat("Why?"), comment("Too long", 5), comment("All?", 3)]), ends=RARELY)
    def write(self, item, ends):
        if self.post(item, self.model.ended_by != "user", endSession=ends):
            self.model.add(item["kind"])
            if ends:
                self.model.end("user")

    @running(lambda model: model.roots)
    @rule(which=ANY)
    def write_in_thread(self, which):
        root = self.model.roots[which % len(self.model.roots)]
        if self.post({"kind": "annotation", "thread": root.id, "text": "And?"}, self.model.ended_by != "user"):
            self.model.add("annotation", thread=root)
            root.resolved = False

    @running(lambda model: model.roots)
    @rule(which=ANY)
    def resolve_or_reopen_thread(self, which):
        root = self.model.roots[which % len(self.model.roots)]
        page(self.person, {"type": "resolve", "thread": root.id, "resolved": not root.resolved})
        if self.model.ended_by != "user":
            root.resolved = not root.resolved
            if not root.resolved and not any(each.root is root for each in self.model.among("queued")):
                self.model.add("annotation", thread=root)

    @running(
        lambda model: any(each.kind == "question" and each.id not in model.answered_questions for each in model.said)
    )
    @rule()
    def answer(self):
        asked = next(
            e.id for e in self.model.said if e.kind == "question" and e.id not in self.model.answered_questions
        )
        if self.post({"kind": "answer", "question": asked, "choices": ["Yes"]}, self.model.ended_by != "user"):
            self.model.add("answer")
            self.model.answered_questions.add(asked)

    @running()
    @rule(is_behind=RARELY)
    def approve(self, is_behind):
        revision = max(len(self.model.revisions) - is_behind, 1)
        read = self.model.revisions[revision - 1]
        if self.post(APPROVE, not self.model.ended_by and read == self.model.text, revision=revision):
            self.model.add("verdict", approves=read)

    @running()
    @rule()
    def request_changes(self):
        if self.post(REQUEST_CHANGES, self.model.ended_by != "user" or bool(self.model.last_approval)):
            self.model.add("verdict")

    @running()
    @rule()
    def mark_read(self):
        page(self.person, {"type": "read", "sha256": hashlib.sha256(self.plan.read_bytes()).hexdigest()})
        assert page(self.person)["marks"]["changes"] == []

    @precondition(lambda self: self.is_running and self.last_batch)
    @rule()
    def send_the_same_again(self):
        self.person.send(self.last_batch[0], **self.last_batch[1])

    # The agent.

    @rule(wording=st.integers(0, 2))
    def edit(self, wording):
        self.save(replace(self.model.text, wording=wording))

    @precondition(lambda self: self.model.last_approval)
    @rule()
    def tick_or_untick(self):
        self.save(replace(self.model.text, is_ticked=not self.model.text.is_ticked))

    def save(self, text):
        self.model.text = text
        self.agent.write(str(text), "saving").replace(self.plan)

    @rule(acknowledges=st.booleans())
    def wait(self, acknowledges):
        if acknowledges or not self.is_running:
            self.is_running, acknowledges = True, True
            result = self.agent.run("await", self.plan, "--timeout-ms", 0)
        else:
            connection = calls.connect(Settings())
            result = connection.call("await", {"file": str(self.plan), "timeoutMs": 0})
            connection.close()
        model = self.model
        model.read_file()
        expected = model.offer()
        items = result.get("items", [])
        assert [(each["id"], each.get("verdict") == "approve", "redelivered" in each) for each in items] == expected
        assert result["status"] == ("feedback" if expected else "ended" if model.ended_by else "waiting")
        assert result.get("endedBy") == model.ended_by
        assert ("approval" in result) == (model.approval == "approved" and result["status"] != "waiting")
        if acknowledges:
            model.acknowledge()

    @rule(which=st.none() | ANY, resolves=st.booleans())
    def reply(self, which, resolves):
        roots = self.model.roots
        root = roots[which % len(roots)] if roots and which is not None else None
        words = ["--to", root.id, *["--resolve"] * resolves] if root else []
        assert self.agent_runs("reply", "Done", *words)["status"] == "sent"
        self.model.hear_agent("chat", root)
        if root and resolves:
            root.resolved = True

    @rule()
    def ask(self):
        asked = self.agent_runs("ask", "Now?", "--option", "Yes")
        assert asked.get("code") == ("ended" if self.model.ended_by else None)
        if not self.model.ended_by:
            self.model.hear_agent("question")
            self.model.agent_has_turn = False

    @running()
    @rule(state=st.sampled_from(["thinking", "idle"]))
    def signal(self, state):
        self.agent_runs("typing", "--state", state)
        self.model.activity, self.model.agent_has_turn = (None, False) if state == "idle" else (state, True)

    @rule()
    def end(self):
        ended, model = self.agent_runs("end"), self.model
        model.end("agent")
        model.settle()
        model.activity = None
        assert (ended["endedBy"], ended.get("pending", 0)) == (model.ended_by, len(model.undelivered))
        assert ("warning" in ended) == (model.approval != "approved" and any(each.approves for each in model.verdicts))

    @rule(reopen=st.booleans())
    def open(self, reopen):
        opened = self.agent_runs("open", "--no-open", *["--reopen"] * reopen)
        if self.model.ended_by == "user" and not reopen:
            assert opened["status"] == "user-ended"
        else:
            self.model.open(reopen)
            assert (opened["url"], opened["approval"]) == (self.person.url, self.model.approval)

    @running()
    @rule(gently=st.booleans())
    def stop_or_kill(self, gently):
        self.agent.run("stop") if gently else self.agent.kill_daemon()
        self.is_running, self.model.activity = False, None

    # The surfaces.

    @invariant()
    def those_that_need_no_daemon_agree(self):
        model, pending = self.model, command("pending")
        assert command("check", self.plan)["status"] == model.approval
        counts = [sum(each["pending"] for each in pending[name]) for name in ("sessions", "unanswered")]
        assert counts == [len(model.undelivered), len(model.among("delivered"))]
        with mock.patch.dict("os.environ", ECC_PLAN_CANVAS_STOP_SCOPE="all"):
            stop, start = (json.dumps(command("hook", event, stdin="{}")) for event in ("stop", "session-start"))
        assert ("have not received" in stop) == bool(model.undelivered)
        assert ("have not answered" in stop) == bool(model.among("delivered") and not model.undelivered)
        assert (str(self.plan) in start) == (not model.ended_by)

    @invariant()
    def the_daemons_agree(self):
        if self.is_running:
            self.model.read_file()
            self.check_records()
            self.check_pages()

    def check_records(self):
        model, history = self.model, command("history", self.plan)
        record = command("export", self.plan, "--format", "json")
        shown = {"offered": "queued", "settled": "delivered", "sent": None}
        assert [(each["id"], each["review"], each.get("state")) for each in history["items"]] == [
            (each.id, each.review, shown.get(each.state, each.state)) for each in model.said
        ]
        approvals = [each["id"] for each in history["items"] if each.get("verdict") == "approve"]
        assert approvals == [each.id for each in model.holding_approvals]
        assert history["approval"] == record["approval"]["status"] == model.approval
        assert (history["revision"], history["endedBy"]) == (len(model.revisions), model.ended_by)
        assert (record["plan"], len(record["verdicts"])) == (str(model.text), len(model.verdicts))
        threads = [(root.resolved, [each.id for each in model.said if each.root is root]) for root in model.roots]
        for listed in (command("threads", self.plan)["threads"], record["threads"]):
            assert [(each["state"] == "resolved", [m["id"] for m in each["messages"]]) for each in listed] == threads

    def check_pages(self):
        model, status = self.model, command("status")
        [session], pushed = status["sessions"], page(self.person)["state"]
        [entry], state = inbox_at(self.person.host, status["url"].partition("=")[2]), pushed["state"]
        for surface in (session, entry, state):
            assert (surface["presence"], surface["pending"]) == (model.presence, len(model.undelivered))
        assert session.get("endedBy") == state["endedBy"] == model.ended_by
        assert entry["approval"] == state["approval"]["status"] == model.approval
        assert entry["yourTurn"] == state["yourTurn"] == model.is_persons_turn
        assert (state["canWrite"], state["canApprove"]) == (model.ended_by != "user", not model.ended_by)
        assert state["canWithdraw"] == (model.approval != "unapproved")
        shown = [each.id for each in model.said if each.review == model.review or each in model.undelivered]
        assert [each["id"] for each in pushed["messages"]] == shown


TestReview = Review.TestCase
TestReview.settings = settings(max_examples=15, stateful_step_count=50)
