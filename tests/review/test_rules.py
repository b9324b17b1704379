import pytest

from plancanvas.daemon.live.presence import AgentPresence, Waiter
from plancanvas.review.model import Phase, Review, Tally
from plancanvas.review.standing import standing


@pytest.mark.parametrize(
    ("phase", "activity", "seconds_ago", "listening", "pending", "expected"),
    [
        (Phase.ENDED_BY_AGENT, "typing", 0, True, 1, "ended"),
        (Phase.OPEN, "typing", 29, True, 1, "typing"),
        (Phase.OPEN, "typing", 31, True, 1, "listening"),
        (Phase.OPEN, "thinking", 89, False, 1, "thinking"),
        (Phase.OPEN, "thinking", 91, False, 1, "queued"),
        (Phase.OPEN, None, 0, False, 0, "waiting"),
    ],
)
def test_presence_is_the_first_match_and_signals_expire(phase, activity, seconds_ago, listening, pending, expected):
    now = 0
    side = AgentPresence(lambda: None, clock=lambda: now)
    if listening:
        side.seat(Waiter(None))
    side.signal(activity)
    now += seconds_ago
    review = Review("key", "/plan.md", "/", "", phase=phase, tally=Tally(undelivered=pending))
    assert standing(review, None, side.attendance).presence == expected
