"""The agent's reason for an amendment, and the person's refusal of one. Accepting one is an approval."""

from dataclasses import replace

from plancanvas.errors import Failure
from plancanvas.review.approval import Validity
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
    retire_other_reasons(decision)
    return replace(refusal, declined_sections=(*now.changed_sections, *now.changed_assets))


def stale_refusal() -> Failure:
    message = "The plan has changed since that amendment was shown, so nothing was declined."
    return Failure("stale", message, "Look at the plan as it is now.", cause="stale-amendment")


def retire_other_reasons(decision: Decision) -> None:
    """Turn the reasons for changes that were taken back into plain messages, as the person decides an amendment."""
    for message in reasons_before(decision.conversation, decision.review.generation):
        if isinstance(message.content, Reply) and not _explains(message, decision.before.validity):
            decision.put(replace(message, content=replace(message.content, is_reason=False)))


def current_reasons(conversation: Conversation, generation: int, now: Validity) -> list[Message]:
    """Return the agent's reasons for the amendment that the plan has now, even if it has been declined."""
    reasons = reasons_before(conversation, generation, past_refusals=now.is_declined)
    return [each for each in reasons if _explains(each, now)]


def reasons_before(
    conversation: Conversation, generation: int, number: int | None = None, past_refusals: bool = False
) -> list[Message]:
    """Return the reasons that the agent gave between the person's last decision and the message with this number."""
    reasons: list[Message] = []
    for message in conversation.of_generation(generation):
        content = message.content
        if message.number == number:
            break
        is_refusal = isinstance(content, Chat) and content.declines_amendment
        if isinstance(content, Reply) and content.is_reason:
            reasons.append(message)
        elif isinstance(content, Verdict) or (is_refusal and not past_refusals):
            reasons = []
    return reasons


def _explains(reason: Message, now: Validity) -> bool:
    """Return whether the plan still differs where it did when the reason was given. A changed asset has no place."""
    assert isinstance(reason.content, Reply)
    places = reason.content.places
    return (
        not set(places).isdisjoint(now.change_places) if places else bool(now.changed_assets or not now.change_places)
    )
