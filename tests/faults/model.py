"""What must be true of a review, as the docs tell it. It shares no code with the product."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Text:
    wording: int = 0
    is_ticked: bool = False

    def follows_from(self, earlier):
        return self.wording == earlier.wording and self.is_ticked >= earlier.is_ticked

    def __str__(self):
        return f"# Plan\n\n- [{'x' if self.is_ticked else ' '}] Move the invoices\n\nWait {self.wording} days.\n"


@dataclass
class Said:
    number: int
    review: int
    kind: str
    # queued, offered, delivered, settled, answered; or sent, for the agent's.
    state: str
    thread: "Said | None" = None
    resolved: bool = False
    approves: Text | None = None
    lapsed: bool = False

    @property
    def id(self):
        return f"{'re' if self.state == 'sent' else 'fb'}-{self.number}"

    @property
    def root(self):
        return self.thread or (self if self.kind == "annotation" else None)


class Model:
    def __init__(self):
        self.text = Text()
        self.revisions = [self.text]
        self.review, self.ended_by, self.ended_on = 1, None, None
        self.said = []
        self.answered_questions = set()
        self.activity, self.agent_has_turn = None, False

    def read_file(self):
        if self.revisions[-1] != self.text:
            self.revisions.append(self.text)

    def among(self, *states):
        return [each for each in self.said if each.state in states]

    @property
    def undelivered(self):
        return self.among("queued", "offered")

    @property
    def current(self):
        return [each for each in self.said if each.review == self.review]

    @property
    def roots(self):
        return [each for each in self.current if each.root is each]

    @property
    def verdicts(self):
        return [each for each in self.current if each.kind == "verdict"]

    @property
    def last_approval(self):
        return self.verdicts[-1] if self.verdicts and self.verdicts[-1].approves else None

    @property
    def approval(self):
        last = self.last_approval
        if not last:
            return "unapproved"
        if not self.text.follows_from(last.approves):
            return "changed"
        return "unapproved" if last.lapsed else "approved"

    @property
    def presence(self):
        return "ended" if self.ended_by else self.activity or ("queued" if self.undelivered else "waiting")

    @property
    def is_persons_turn(self):
        is_with_agent = self.agent_has_turn or self.among("delivered") or self.approval == "approved"
        return self.presence == "waiting" and not is_with_agent

    def add(self, kind, state="queued", **more):
        self.said.append(Said(len(self.said) + 1, self.review, kind, state, **more))

    def settle(self):
        for each in self.among("delivered"):
            each.state = "settled"

    def hear_agent(self, kind, root=None):
        self.add(kind, "sent", thread=root)
        for each in self.among("delivered", "settled"):
            if root is None or each.root is root:
                each.state = "answered"
        self.settle()
        self.activity = None

    def end(self, by):
        if by == "user" or not self.ended_by:
            self.ended_by, self.ended_on = by, self.text

    def open(self, reopen):
        if self.ended_by == "agent" and not reopen and not self.text.follows_from(self.ended_on):
            self.review += 1
            waiting = self.among("queued", "offered", "delivered")
            for each in self.said:
                is_coming = any(other is each or (other.root and other.root is each.root) for other in waiting)
                if is_coming and each.kind in ("chat", "annotation"):
                    each.review = self.review
        self.ended_by, self.agent_has_turn = None, False

    def offer(self):
        """What `await` must print: each item's id, its verdict if that is an approval, and whether it is a repeat."""
        self.settle()
        self.activity, self.agent_has_turn = None, False
        holding = [each for each in self.undelivered if each.approves and self._holds(each)]
        items = []
        for each in self.undelivered:
            each.lapsed = each.lapsed or bool(each.approves and each not in holding)
            items.append((each.id, bool(each.approves) and not each.lapsed, each.state == "offered"))
            each.state = "offered"
        return items

    def acknowledge(self):
        for each in self.among("offered"):
            each.state, self.activity, self.agent_has_turn = "delivered", "thinking", True

    @property
    def holding_approvals(self):
        """The approval that holds, and those of the same text that it only repeated."""
        return [each for each in self.verdicts if each.approves and not each.lapsed and self._holds(each)]

    def _holds(self, approval):
        since = [each for each in self.verdicts if each.number >= approval.number]
        is_only_repeated = approval in since and all(each.approves for each in since)
        return self.approval == "approved" and is_only_repeated and since[-1].approves == approval.approves
