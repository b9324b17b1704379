"""Any order of sending, receiving, killing and ending, against a model of what must be true."""

import shutil
import tempfile

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from plancanvas.client.connection import Connection
from plancanvas.settings import Settings
from plancanvas.store.backlog import backlog_in_words as backlog
from plancanvas.store.database import Database
from tests.support.agent import Agent
from tests.support.reviewer import APPROVE, chat


class Delivery(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.agent = Agent(tempfile.mkdtemp(), Settings().state_dir)
        self.plan, self.person = self.agent.open("Revision 1")
        self.revision, self.count = 1, 0
        # Each undelivered item: its text, the revision that it approves, and whether a waiter has seen it.
        self.undelivered = []
        self.last_batch = None
        self.is_running, self.ended_by = True, None

    def teardown(self):
        self.agent.close()
        shutil.rmtree(self.agent.folder)
        shutil.rmtree(self.agent.state_dir)

    def post(self, item, approves=None, **fields):
        self.count += 1
        batch = ([item | {"text": f"item {self.count}"}], {"id": f"batch {self.count}", **fields})
        is_allowed = self.ended_by != "user" and not (approves and (self.ended_by or approves != self.revision))
        assert self.person.post(*batch[0], **batch[1]).status == (200 if is_allowed else 409)
        if is_allowed:
            self.last_batch = batch
            self.undelivered.append({"text": f"item {self.count}", "approves": approves, "seen": False})

    def verify(self, result):
        items = result.get("items", [])
        assert result["status"] == ("feedback" if self.undelivered else "ended" if self.ended_by else "waiting")
        for item, expected in zip(items, self.undelivered, strict=True):
            assert item["text"].endswith(expected["text"])
            assert item.get("redelivered", False) == expected["seen"]
            assert (item.get("verdict") == "approve") == (expected["approves"] == self.revision)
            expected["seen"] = True

    @precondition(lambda self: self.is_running)
    @rule(ends=st.sampled_from([False] * 5 + [True]))
    def send(self, ends):
        self.post(chat(""), endSession=ends)
        self.ended_by = "user" if ends else self.ended_by

    @precondition(lambda self: self.is_running and self.last_batch)
    @rule()
    def send_the_same_again(self):
        self.person.send(*self.last_batch[0], **self.last_batch[1])

    @precondition(lambda self: self.is_running)
    @rule(behind=st.booleans())
    def approve(self, behind):
        revision = max(self.revision - behind, 1)
        self.post(APPROVE, approves=revision, revision=revision)

    @precondition(lambda self: self.is_running)
    @rule()
    def edit(self):
        self.revision += 1
        self.plan.write_text(f"Revision {self.revision}")
        assert self.agent.run("threads", self.plan)["revision"] == self.revision

    @precondition(lambda self: self.is_running)
    @rule()
    def receive_without_acknowledging(self):
        connection = Connection.open(Settings())
        self.verify(connection.call("await", {"file": str(self.plan), "timeoutMs": 0}))
        connection.close()

    @rule()
    def receive_and_acknowledge(self):
        self.verify(self.agent.run("await", self.plan, "--timeout-ms", 0))
        self.undelivered, self.is_running = [], True

    @precondition(lambda self: self.is_running)
    @rule(gently=st.booleans())
    def stop_or_kill(self, gently):
        self.agent.run("stop") if gently else self.agent.kill_daemon()
        self.is_running = False

    @rule()
    def end(self):
        self.ended_by, self.is_running = self.ended_by or "agent", True
        assert self.agent.run("end", self.plan)["endedBy"] == self.ended_by

    @rule()
    def restart_and_reopen(self):
        assert self.agent.run("open", self.plan, "--reopen")["url"] == self.person.url
        self.ended_by, self.is_running = None, True

    @invariant()
    def all_that_is_undelivered_is_on_disk(self):
        database = Database.for_reading(Settings().database)
        stored = [entry["text"] for review in backlog(database) for entry in review["undelivered"]]
        database.close()
        assert stored == [entry["text"] for entry in self.undelivered]


TestDelivery = Delivery.TestCase
TestDelivery.settings = settings(max_examples=10, stateful_step_count=25)
