import pytest

from plancanvas.daemon.service.agent_side import AgentSide, Waiter
from plancanvas.review.model import Phase, Review, Tally
from plancanvas.review.standing import standing
from plancanvas.review.ticks import same_but_for_ticks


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
    side = AgentSide(lambda: None, clock=lambda: now)
    if listening:
        side.seat(Waiter(None))
    side.signal(activity)
    now += seconds_ago
    review = Review("key", "/plan.md", "/", "", phase=phase, tally=Tally(undelivered=pending))
    assert standing(review, None, side.attendance).presence == expected


@pytest.mark.parametrize(
    ("current", "holds"),
    [
        (b"- [x] set a[ ]\n\n`- [ ] sample`\n", True),
        (b"- [~] set a[ ]\n\n`- [ ] sample`\n", True),
        (b"- [ ] set a[x]\n\n`- [ ] sample`\n", False),
        (b"- [ ] set a[ ]\n\n`- [x] sample`\n", False),
        (b"- [x] set b[ ]\n\n`- [ ] sample`\n", False),
        (b"- [ ] set a[ ]\n\n`- [ ] sample`\n\n", False),
    ],
)
def test_only_a_tasks_own_box_may_change_under_an_approval(current, holds):
    assert same_but_for_ticks(b"- [ ] set a[ ]\n\n`- [ ] sample`\n", current, [1]) is holds
