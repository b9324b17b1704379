"""Lists a review's amendments: those that the person accepted or declined, and the one that waits."""

from plancanvas.errors import Json
from plancanvas.review.amendment_rules import current_reasons, reasons_before
from plancanvas.review.approval import Validity
from plancanvas.review.conversation import Conversation
from plancanvas.review.messages import Chat, Message, Verdict


def amendments_of(conversation: Conversation, generation: int, now: Validity) -> list[Json]:
    """Return the amendments, oldest first, as `export --format json` prints them."""
    amendments = []
    for message in conversation.of_generation(generation):
        decided = _decided_by(message)
        if decided:
            said = {"id": message.id, "at": message.at, "text": message.content.text}
            reasons = reasons_before(conversation, generation, message.number)
            amendments.append(decided | {"reasons": [each.content.text for each in reasons]} | said)
    if now.is_amended and not now.is_declined:
        changed = [*now.changed_sections, *now.changed_assets]
        texts = [each.content.text for each in current_reasons(conversation, generation, now)]
        amendments.append({"state": "waiting", "sections": changed, "reasons": texts})
    return amendments


def _decided_by(message: Message) -> Json:
    content = message.content
    if isinstance(content, Verdict) and content.amends is not None:
        return {"state": "accepted", "sections": list(content.amends)}
    if isinstance(content, Chat) and content.declines_amendment:
        return {"state": "declined", "sections": list(content.declined_sections)}
    return {}
