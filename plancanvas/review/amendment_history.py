"""Lists a review's amendments: those that the person accepted or declined, and the one that waits."""

from plancanvas.errors import Json
from plancanvas.review.amendment_rules import reasons_before
from plancanvas.review.approval import Validity
from plancanvas.review.conversation import Conversation
from plancanvas.review.messages import Chat, Message, Verdict


def amendments_of(conversation: Conversation, generation: int, now: Validity) -> list[Json]:
    """Return the amendments, oldest first, as `export --format json` prints them."""

    def reasons(number: int | None) -> list[str]:
        return [each.content.text for each in reasons_before(conversation, generation, number)]

    amendments = []
    for message in conversation.of_generation(generation):
        decided = _decided_by(message)
        if decided:
            said = {"id": message.id, "at": message.at, "text": message.content.text}
            amendments.append(decided | {"reasons": reasons(message.number)} | said)
    if now.is_amended and not now.is_declined:
        changed = [*now.changed_sections, *now.changed_assets]
        amendments.append({"state": "waiting", "sections": changed, "reasons": reasons(None)})
    return amendments


def _decided_by(message: Message) -> Json:
    content = message.content
    if isinstance(content, Verdict) and content.amends is not None:
        return {"state": "accepted", "sections": list(content.amends)}
    if isinstance(content, Chat) and content.declines_amendment:
        return {"state": "declined", "sections": list(content.declined_sections)}
    return {}
