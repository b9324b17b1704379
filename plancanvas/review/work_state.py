"""Says in one word where the work on an approved plan stands, so that every command gives the agent the same advice.

`check` loads this module, so it imports little.
"""

from __future__ import annotations

from plancanvas.review.model import Phase
from plancanvas.review.standing import Standing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    WorkState = Literal["", "approved", "part", "part-done", "amended", "declined", "stopped", "finished", "paused"]


def work_state(now: Standing) -> WorkState:
    """Return the state, or '' if no work is approved: no approval stands, or it awaits the person's edits."""
    validity = now.validity
    if now.is_paused:
        return "paused"
    if now.stage == "review" or now.awaits_edits:
        return ""
    if now.is_stopped:
        return "stopped"
    if validity.is_declined:
        return "declined"
    # A person who approves and ends the review has closed the conversation, and still expects the work.
    if now.stage == "done" and (now.phase is not Phase.ENDED_BY_PERSON or validity.is_finished):
        return "finished"
    if now.is_partly_approved:
        return "part-done" if validity.progress and validity.progress.is_complete else "part"
    if validity.is_amended:
        return "amended"
    return "approved" if now.is_approved else ""
