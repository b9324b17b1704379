"""Which of a review's approvals may be reported as holding. A person can approve the same text more than once."""

from plancanvas.review.conversation import Conversation
from plancanvas.review.messages import Message, Verdict
from plancanvas.review.model import Review
from plancanvas.review.standing import Standing


def is_holding_approval(approval: Message, conversation: Conversation, review: Review, now: Standing) -> bool:
    """Whether the message is the approval that holds now, or one that has only been repeated since."""
    assert isinstance(approval.content, Verdict)
    if not (now.holds and now.receipt) or approval.generation != review.generation:
        return False
    since = (each.content for each in conversation if each.number > approval.number)
    is_withdrawn = any(isinstance(content, Verdict) and not content.approves for content in since)
    return not is_withdrawn and now.receipt.sha256 == (approval.content.edited_sha256 or approval.content.sha256)
