"""How feedback reaches `await`: at least once, in order, and an approval only while it holds."""

from dataclasses import replace

from plancanvas.review.agent_rules import settle
from plancanvas.review.approval import Validity
from plancanvas.review.decision import Decision
from plancanvas.review.events import Waited
from plancanvas.review.messages import Message, State, Verdict


def wait(decision: Decision, event: Waited) -> None:
    """Record a new `await`. One that only reconnects changes nothing, and does not displace a newer one."""
    review = decision.review
    if review.waiter_id == event.id or (event.resumed and review.waiter_since > event.since):
        return
    settle(decision)
    decision.review = review._replace(
        waiter_id=event.id, waiter_since=event.since, agent=event.agent, agent_has_turn=False
    )


def offer(decision: Decision) -> None:
    """Mark all undelivered messages as offered. An approval that does not hold at this moment lapses for good."""
    now = decision.before.validity
    for message in decision.conversation.undelivered():
        decision.put(replace(as_told(message, now), state=State.OFFERED))


def acknowledge(decision: Decision, numbers: frozenset[int]) -> None:
    received = [message for message in decision.conversation.in_state(State.OFFERED) if message.number in numbers]
    decision.set_state(received, State.DELIVERED)
    if received:
        decision.review = decision.review._replace(agent_has_turn=True)


def as_told(message: Message, now: Validity) -> Message:
    """Return the message as an agent may be told it. Agents act on the word `approve`, so that must still be true."""
    content = message.content
    if isinstance(content, Verdict) and content.approves and not now.upholds(message.number):
        return replace(message, content=replace(content, lapsed=True))
    return message
