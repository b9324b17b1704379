"""Where the baseline moves. Revision 1 is the baseline, and revision 2 has the marks "a" and "b"."""

import pytest

from plancanvas.review.baseline import Carry, MarkedLines, RoundEnd, Trial
from plancanvas.review.reading import Reading
from plancanvas.review.snapshot import Snapshot

A, B = MarkedLines("a", range(1, 2)), MarkedLines("b", range(5, 7))
REMOVAL = MarkedLines("r", range(0), ("gone",))
UNSAVED = Snapshot.of(b"never saved")


def having_viewed(ids):
    return Reading(baseline=1, viewed=frozenset(ids), viewed_revision=2)


@pytest.mark.parametrize(
    ("viewed", "trial", "to_absorb", "baseline", "hidden"),
    [
        ("ab", None, "", 2, ""),
        ("", None, "", 1, ""),
        ("a", Trial(UNSAVED, (B,)), "a", UNSAVED, ""),
        ("a", Trial(UNSAVED, ()), "a", 1, "a"),
        ("a", Trial(UNSAVED, (A, B)), "a", 1, "a"),
        ("a", None, "a", 1, "a"),
    ],
)
def test_a_round_ends_with_exactly_the_unseen_marks(viewed, trial, to_absorb, baseline, hidden):
    move = RoundEnd(having_viewed(viewed), 2, (A, B))
    event = move.event(trial)
    assert (move.to_absorb, event.baseline, event.still_viewed) == (set(to_absorb), baseline, set(hidden))


@pytest.mark.parametrize(
    ("marks", "trial", "to_absorb", "baseline", "still_viewed"),
    [
        ((A, B), None, "", 1, "a"),
        ((), Trial(2), "a", 2, ""),
        ((B,), Trial(UNSAVED, (MarkedLines("wider", range(1, 6)),)), "a", UNSAVED, ""),
        ((B,), Trial(UNSAVED, (A,)), "a", 1, ""),
        ((REMOVAL,), Trial(UNSAVED, (MarkedLines("rewritten", range(1, 2), ("x", "gone")),)), "a", UNSAVED, ""),
        ((REMOVAL,), Trial(UNSAVED, (A,)), "a", 1, ""),
    ],
)
def test_a_viewed_change_that_changes_again_is_absorbed_if_no_unseen_mark_is_lost(
    marks, trial, to_absorb, baseline, still_viewed
):
    move = Carry(having_viewed("a"), frozenset("a"), 2, 3, marks, has_approved=False)
    event = move.event(trial)
    assert (move.to_absorb, event.baseline, event.still_viewed) == (set(to_absorb), baseline, set(still_viewed))


def test_under_an_approval_nothing_is_absorbed():
    assert not Carry(having_viewed("a"), frozenset("a"), 2, 3, (B,), has_approved=True).to_absorb
