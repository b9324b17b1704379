import pytest

from plancanvas.review.approval import same_but_for_ticks
from plancanvas.review.presence import Signal, presence


@pytest.mark.parametrize(
    ("ended", "signal", "listening", "pending", "expected"),
    [
        (True, Signal("typing", 0), True, 1, "ended"),
        (False, Signal("typing", -29), True, 1, "typing"),
        (False, Signal("typing", -31), True, 1, "listening"),
        (False, Signal("thinking", -89), False, 1, "thinking"),
        (False, Signal("thinking", -91), False, 1, "queued"),
        (False, None, False, 0, "waiting"),
    ],
)
def test_presence_is_the_first_match_and_signals_expire(ended, signal, listening, pending, expected):
    assert presence(ended=ended, signal=signal, listening=listening, pending=pending, now=0) == expected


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
