"""A review in a database in memory, on which events are recorded without a daemon."""

from plancanvas.review import events
from plancanvas.review.anchors import Anchor
from plancanvas.review.messages import Chat, Comment, Question, Verdict
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.standing import standing
from plancanvas.store.database import Database
from plancanvas.store.ledger import Ledger

PLAN = Snapshot.of(b"# Plan\n\n- [ ] one\n- [x] two\n")
EDITED = Snapshot.of(b"# Plan\n\n- [ ] one more\n- [x] two\n")
TASK_LINES = (3, 4)


def sent(*contents, thread="", uid="", ends=False, known=None):
    return events.Sent(tuple(events.Item("Item", content, 1, uid, thread) for content in contents), 1, ends, known)


def approval(**fields):
    return Verdict(approves=True, sha256=PLAN.sha256, task_lines=TASK_LINES, **fields)


APPROVE = sent(approval())
REJECT = sent(Verdict(approves=False, sha256=PLAN.sha256))
CHAT = sent(Chat(text="Hello"))
COMMENT = sent(Comment(text="Why?", anchor=Anchor(selector="h1")))
ASK = events.Asked((Question(text="Which?", options=("A", "B")),), 1)
REPLY = events.Replied((events.Response("Done"),))
PERSON_ENDS = sent(ends=True)
# The agent's `await` takes the first message.
DELIVER = (events.Offered(), events.Acknowledged(frozenset({1})))


class Scene:
    """Starts with PLAN saved as revision 1, and records the given events."""

    def __init__(self, folder, *history):
        self.ledger = Ledger.start(Database.in_memory(str(folder / "db")), "/project/plan.md", "/project")
        self.on_disk = None
        self.record(events.Saved(PLAN), *history)

    def record(self, *history):
        for event in history:
            if isinstance(event, events.Saved):
                self.on_disk = event.snapshot
            self.ledger.record(event, self.on_disk)

    @property
    def review(self):
        return self.ledger.review

    @property
    def reading(self):
        return self.review.reading

    @property
    def messages(self):
        return list(self.ledger.conversation)

    @property
    def states(self):
        return [message.state.value for message in self.messages]

    @property
    def standing(self):
        return standing(self.review, self.on_disk)
