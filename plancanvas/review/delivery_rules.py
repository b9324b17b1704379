"""How feedback reaches `await`: at least once, in order, and an approval only while it holds."""

from dataclasses import replace

from plancanvas.review.agent_rules import settle
from plancanvas.review.decision import Decision
from plancanvas.review.events import Waited
from plancanvas.review.messages import Message, State, Verdict, approves
from plancanvas.review.repeats import is_holding_approval
from plancanvas.review.standing import standing


def wait(decision: Decision, event: Waited) -> None:
    """A waiter that comes back is no news, and does not displace a newer one."""
    review = decision.review
    if review.waiter_id == event.id or (event.resumed and review.waiter_since > event.since):
        return
    settle(decision)
    decision.review = review._replace(
        waiter_id=event.id, waiter_since=event.since, agent=event.agent, agent_has_turn=False
    )


def offer(decision: Decision) -> None:
    for message in decision.conversation.undelivered():
        has_lapsed = approves(message.content) and not _holds(decision, message)
        decision.put(replace(as_lapsed(message) if has_lapsed else message, state=State.OFFERED))


def acknowledge(decision: Decision, numbers: frozenset[int]) -> None:
    received = [message for message in decision.conversation.in_state(State.OFFERED) if message.number in numbers]
    decision.set_state(received, State.DELIVERED)
    if received:
        decision.review = decision.review._replace(agent_has_turn=True)


def as_lapsed(approval: Message) -> Message:
    assert isinstance(approval.content, Verdict)
    return replace(approval, content=replace(approval.content, lapsed=True))


def _holds(decision: Decision, approval: Message) -> bool:
    now = standing(decision.review, decision.before.on_disk)
    return is_holding_approval(approval, decision.before.conversation, decision.review, now)
