"""How feedback reaches `await`: at least once, in order, and an approval only while it holds."""

from dataclasses import replace

from plancanvas.review.agent_rules import settle
from plancanvas.review.change import Change
from plancanvas.review.events import Waited
from plancanvas.review.messages import Message, State, Verdict, approves
from plancanvas.review.repeats import is_holding_approval
from plancanvas.review.standing import standing


def wait(change: Change, event: Waited) -> None:
    """A waiter that comes back is no news, and does not displace a newer one."""
    review = change.review
    if review.waiter_id == event.id or (event.resumed and review.waiter_since > event.since):
        return
    settle(change)
    change.review = review._replace(
        waiter_id=event.id, waiter_since=event.since, agent=event.agent, agent_has_turn=False
    )


def offer(change: Change) -> None:
    for message in change.conversation.undelivered():
        has_lapsed = approves(message.content) and not _holds(change, message)
        change.put(replace(as_lapsed(message) if has_lapsed else message, state=State.OFFERED))


def acknowledge(change: Change, numbers: frozenset[int]) -> None:
    received = [message for message in change.conversation.in_state(State.OFFERED) if message.number in numbers]
    change.set_state(received, State.DELIVERED)
    if received:
        change.review = change.review._replace(agent_has_turn=True)


def as_lapsed(approval: Message) -> Message:
    assert isinstance(approval.content, Verdict)
    return replace(approval, content=replace(approval.content, lapsed=True))


def _holds(change: Change, approval: Message) -> bool:
    now = standing(change.review, change.before.on_disk)
    return is_holding_approval(approval, change.before.conversation, change.review, now)
