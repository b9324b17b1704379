"""What must be true of a review, as the docs tell it. It shares no code with the product."""

from dataclasses import dataclass, field, replace

SECTIONS = ("One", "Two")
# For each of two plans that have nothing in common but their sections' names: its title, its tasks and a sentence.
PLANS = (
    ("Billing", ("Move the invoices", "Switch every customer"), "Wait {} days."),
    ("Search", ("Crawl a catalogue", "Rank by price"), "Keep {} indexes."),
)


@dataclass(frozen=True)
class Section:
    wording: int = 0
    is_ticked: bool = False

    def follows_from(self, earlier):
        return self.wording == earlier.wording and self.is_ticked >= earlier.is_ticked


@dataclass(frozen=True)
class Text:
    plan: int = 0
    sections: tuple[Section, ...] = (Section(), Section())

    def __getitem__(self, name):
        return self.sections[SECTIONS.index(name)]

    def edited(self, name, **changes):
        return replace(self, sections=tuple(replace(self[n], **changes) if n == name else self[n] for n in SECTIONS))

    def __str__(self):
        title, tasks, sentence = PLANS[self.plan]
        return f"# {title}\n" + "".join(
            f"\n## {name}\n\n- [{'x' if each.is_ticked else ' '}] {task}\n\n{name}: {sentence.format(each.wording)}\n"
            for name, task, each in zip(SECTIONS, tasks, self.sections, strict=True)
        )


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
    # The rest is for approvals. One of the whole plan has no scope.
    scope: tuple[str, ...] | None = None
    condition: str = ""
    declined: set = field(default_factory=set)
    # The approval accepted an amendment when its tasks had been ticked off.
    follows_work: bool = False
    is_of_other_plan: bool = False

    @property
    def covered(self):
        return self.scope or SECTIONS

    @property
    def verdict(self):
        return "approve-part" if self.scope else "approve"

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
        self.said, self.is_closed = [], False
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
    def is_given(self):
        """Whether some approval since the last request for changes has not lapsed on its way to the agent."""
        for each in reversed(self.verdicts):
            if not each.approves or not each.lapsed:
                return bool(each.approves)
        return False

    @property
    def is_other_plan(self):
        return bool(self.last_approval) and self.last_approval.approves.plan != self.text.plan

    @property
    def stands(self):
        return self.is_given and not self.is_other_plan

    @property
    def changed_sections(self):
        last = self.last_approval
        return [name for name in last.covered if not self.text[name].follows_from(last.approves[name])] if last else []

    @property
    def approval(self):
        if self.is_other_plan or self.changed_sections:
            return "changed"
        if not self.is_given:
            return "unapproved"
        return "partly-approved" if self.last_approval.scope else "approved"

    @property
    def holds(self):
        return self.approval in ("approved", "partly-approved")

    def passes(self, name):
        return self.stands and name in self.last_approval.covered and name not in self.changed_sections

    @property
    def is_amended(self):
        return self.stands and bool(self.changed_sections)

    @property
    def changes(self):
        return {(name, self.text[name].wording) for name in self.changed_sections}

    @property
    def is_declined(self):
        return self.is_amended and bool(self.changes & self.last_approval.declined)

    @property
    def terms(self):
        """The scope and the conditions, as every command gives them."""
        if self.approval == "unapproved" or self.is_other_plan:
            return [], []
        return list(self.last_approval.scope or ()), [each.condition for each in self.with_conditions]

    @property
    def with_conditions(self):
        since = max((each.number for each in self.verdicts if each.is_of_other_plan), default=0)
        return [each for each in self.verdicts if each.condition and each.number >= since]

    @property
    def has_ticked_all(self):
        """Whether the work has ticked off the approved tasks. Ticks from before the approval tell nothing of it."""
        last = self.last_approval
        if not self.stands or not all(self.text[name].is_ticked for name in last.covered):
            return False
        return last.follows_work or not all(last.approves[name].is_ticked for name in last.covered)

    @property
    def is_finished(self):
        return self.has_ticked_all and not self.last_approval.scope

    @property
    def stage(self):
        if not self.stands:
            return "review"
        return "done" if self.is_closed or self.ended_by == "user" or self.is_finished else "in-progress"

    @property
    def can_go_on(self):
        """Whether the person can approve, and the agent ask."""
        is_at_work = any(each.approves for each in self.verdicts) and not self.is_other_plan
        return not self.ended_by or (self.ended_by == "agent" and is_at_work)

    def approve(self, sections=(), accepts=False, condition=""):
        last = self.last_approval
        scope = last.scope if accepts else None
        if sections:
            adds = last and last.scope
            scope = tuple(name for name in SECTIONS if name in sections or (adds and self.passes(name)))
        follows_work = self.has_ticked_all and (accepts or not (scope or last.scope))
        terms = {"scope": scope, "condition": condition, "follows_work": follows_work}
        self.add("verdict", approves=self.text, is_of_other_plan=self.is_other_plan, **terms)
        self.is_closed = False

    @property
    def presence(self):
        return "ended" if self.ended_by else self.activity or ("queued" if self.undelivered else "waiting")

    @property
    def is_persons_turn(self):
        if self.stage == "in-progress":
            has_come_back = not (self.ended_by or self.agent_has_turn or self.undelivered)
            if (self.is_amended and not self.is_declined) or (self.approval == "partly-approved" and has_come_back):
                return True
        is_with_agent = self.agent_has_turn or self.among("delivered") or self.holds or self.is_declined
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
        ended_on_another = self.ended_by == "agent" and self.text.plan != self.ended_on.plan
        if not reopen and (self.is_other_plan if self.last_approval else ended_on_another):
            self.review += 1
            waiting = self.among("queued", "offered", "delivered")
            for each in self.said:
                is_coming = any(other is each or (other.root and other.root is each.root) for other in waiting)
                if is_coming and each.kind in ("chat", "annotation"):
                    each.review = self.review
        self.ended_by, self.agent_has_turn, self.is_closed = None, False, False

    def offer(self):
        """What `await` must print: each item's id, its verdict if that is an approval, and whether it is a repeat."""
        self.settle()
        self.activity, self.agent_has_turn = None, False
        holding = [each for each in self.undelivered if each.approves and self._holds(each)]
        items = []
        for each in self.undelivered:
            each.lapsed = each.lapsed or bool(each.approves and each not in holding)
            items.append(
                (each.id, each.verdict if each.approves and not each.lapsed else None, each.state == "offered")
            )
            each.state = "offered"
        return items

    def acknowledge(self):
        for each in self.among("offered"):
            each.state, self.activity, self.agent_has_turn = "delivered", "thinking", True

    @property
    def holding_approvals(self):
        """The approval that holds, and those of the same text, or of part of it, that it only repeated."""
        return [each for each in self.verdicts if each.approves and not each.lapsed and self._holds(each)]

    def _holds(self, approval):
        since = [each for each in self.verdicts if each.number >= approval.number]
        is_only_repeated = approval in since and all(each.approves for each in since)
        if not self.holds or not is_only_repeated or since[-1].approves != approval.approves:
            return False
        return not since[-1].scope or (bool(approval.scope) and set(approval.scope) <= set(since[-1].scope))
