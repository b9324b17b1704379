"""The agent's reason for an amendment, and the person's refusal of one. Accepting one is an approval."""

from dataclasses import replace

from plancanvas.errors import Failure
from plancanvas.review.conversation import Conversation
from plancanvas.review.decision import Decision
from plancanvas.review.messages import Chat, Message, Reply, Verdict


def decline(decision: Decision, refusal: Chat, revision: int) -> Chat:
    """Note on the approval which changes were declined, and return the message that tells the agent.

    The approval stays, so the plan is approved again once the text is back.
    """
    now, approval = decision.before.validity, decision.review.approval
    if approval is None or not now.is_amended or revision != decision.review.revision:
        raise stale_refusal()
    message = decision.message(approval.message_number)
    assert message
    assert isinstance(message.content, Verdict)
    declined = tuple(dict.fromkeys((*message.content.declined, *now.change_digests)))
    decision.put(replace(message, content=replace(message.content, declined=declined)))
    return replace(refusal, declined_sections=(*now.changed_sections, *now.changed_assets))


def stale_refusal() -> Failure:
    message = "The plan has changed since that amendment was shown, so nothing was declined."
    return Failure("stale", message, "Look at the plan as it is now.", cause="stale-amendment")


def reasons_before(conversation: Conversation, generation: int, number: int | None = None) -> list[Message]:
    """Return the agent's reasons for the amendment that the message with this number decided, or that is undecided."""
    reasons: list[Message] = []
    for message in conversation.of_generation(generation):
        content = message.content
        if message.number == number:
            break
        if isinstance(content, Reply) and content.is_reason:
            reasons.append(message)
        elif isinstance(content, Verdict) or (isinstance(content, Chat) and content.declines_amendment):
            reasons = []
    return reasons
