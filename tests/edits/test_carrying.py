"""An edit follows its text into a later revision, unless the agent has already put its words in."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plancanvas.edits.carrying import carried
from plancanvas.edits.edit import Edit
from plancanvas.review.source import Source

RETRY = "Wait at most a day. Retry the job 3 times."


def made(then, old, new, now):
    """Return `now` with the edit made, or None for a conflict."""
    start, later = then.index(old), Source(now)
    place = later.span(now.index(old), now.index(old) + len(old))
    edit = carried(Edit(start, start + len(old), new), Source(then), later, place)
    return edit and edit.made_in(now)


@pytest.mark.parametrize(
    ("then", "old", "new", "now"),
    [
        (RETRY, "3 times", "at most 3 times", RETRY.replace("3 times", "at most 3 times, with backoff")),
        (RETRY, "3 times", "at most 3 times", RETRY.replace("Retry", "At most, retry")),
        (RETRY, "3 times", "at most 3 times per hour and per customer", RETRY.replace("3", "at most 3")),
        (RETRY, "3 times", "3 times with backoff", RETRY.replace("times", "times, with a growing backoff")),
        (RETRY, "3 times", "**3 times**", RETRY.replace("3 times", "**3 times** or so")),
        ("任务重试三次。", "三次", "最多三次", "任务重试最多三次，逐次退避。"),
        ("- Copy\n- Tell\n", "- Copy", "- Copy\n- Check the sums", "- Copy\n- Then check all the sums twice\n- Tell\n"),
    ],
)
def test_words_that_the_agent_has_put_in_are_a_conflict(then, old, new, now):
    assert made(then, old, new, now) is None


@pytest.mark.parametrize(
    "now",
    [
        RETRY.replace("times", "times, with backoff"),
        RETRY.replace("the job", "each import"),
        RETRY.replace("Wait at most a day. ", ""),
        f"{RETRY} Then tell the person who is on call that night, and page at most two more.",
    ],
)
def test_other_changes_nearby_leave_the_edit_to_be_made(now):
    assert made(RETRY, "3 times", "at most 3 times", now) == now.replace("3 times", "at most 3 times")


def phrases(most):
    return st.lists(st.sampled_from(["at ", "most ", "the ", "job ", "so, "]), max_size=most).map("".join)


@given(above=phrases(8), below=phrases(8), lead=phrases(3), trail=phrases(3), more=phrases(3), further=phrases(3))
def test_an_addition_that_was_made_by_hand_among_more_words_is_never_made_again(
    above, below, lead, trail, more, further
):
    new = f"{lead}OLD {trail}"
    if lead or trail:
        assert made(f"{above}OLD {below}", "OLD ", new, f"{above}{more}{new}{further}{below}") is None
