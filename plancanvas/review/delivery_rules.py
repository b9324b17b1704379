"""How feedback reaches `await`: at least once, in order, and an approval only while it holds."""

from dataclasses import replace

from plancanvas.review.agent_rules import settle
from plancanvas.review.change import Change
from plancanvas.review.events import Waited
from plancanvas.review.messages import Message, State, Verdict, approves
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
    """It is the one that stands, or was only repeated since."""
    assert isinstance(approval.content, Verdict)
    review, now = change.review, standing(change.review, change.before.on_disk)
    if not (now.holds and now.receipt) or approval.generation != review.generation:
        return False
    since = (each.content for each in change.before.conversation if each.number > approval.number)
    is_withdrawn = any(isinstance(content, Verdict) and not content.approves for content in since)
    return not is_withdrawn and now.receipt.sha256 == (approval.content.edited_sha256 or approval.content.sha256)
