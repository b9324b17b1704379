"""Without the renderer, an approval is known to hold over line ends and over progress, but only forward."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plancanvas.review.ticks import quick_departure
from tests.support.rendering import document_of

# How far each mark says that a task is.
BOXES = {"[ ]": 0, "[~]": 1, "[x]": 2, "[X]": 2}
STATUSES = {"pending": 0, "todo": 0, "in_progress": 1, "'in-progress'": 1, "completed": 2, '"done"': 2}
OPENINGS = ["- ", "* ", "1. ", "> - ", "- - ", "-\n  "]


def holds(approved, current):
    task_lines = tuple(task.line for task in document_of(approved).tasks)
    return quick_departure(approved.encode(), current.encode(), task_lines) is not None


def pairs(marks):
    return st.lists(st.tuples(st.sampled_from(list(marks)), st.sampled_from(list(marks))), min_size=1, max_size=3)


@given(pairs(STATUSES), pairs(BOXES), pairs(BOXES), st.sampled_from(OPENINGS), st.sampled_from(["\n", "\r\n"]))
@settings(max_examples=300)
def test_it_holds_exactly_when_no_task_went_back_and_no_text_changed(todos, tasks, in_text, opening, line_end):
    def plan(side, text_side):
        code = in_text[0][text_side]
        listed = "".join(f"  - content: set arr{code}\n    status: {pair[side]}\n" for pair in todos)
        items = "".join(f"{opening}{pair[side]} set arr{code}\n\n" for pair in tasks)
        text = f"---\ntodos:\n{listed}  - content: no status, arr{code}\n---\n\n{items}```\n- {code} sample\n```\n"
        return text.replace("\n", line_end)

    is_forward = all(STATUSES[a] <= STATUSES[b] for a, b in todos) and all(BOXES[a] <= BOXES[b] for a, b in tasks)
    assert holds(plan(0, 0), plan(1, 0)) == is_forward
    assert holds(plan(0, 0), plan(1, 1)) == (is_forward and in_text[0][0] == in_text[0][1])


@pytest.mark.parametrize(
    ("approved", "current", "expected"),
    [
        ("- [ ] a\n- [x] b\n", "- [x] a\n- [x] b\n", True),
        ("- [ ] a\n- [x] b\n", "- [x] a\n- [ ] b\n", False),
        ("---\ntodos:\n  - content: fix arr[x]\n---\n", "---\ntodos:\n  - content: fix arr[X]\n---\n", False),
        ("- [ ] set a[ ]\n", "- [ ] set a[x]\n", False),
        ("- [ ] set a\n", "- [x] set b\n", False),
        ("- [ ] a\n- [ ] b\n", "\ufeff- [x] a\r\n- [ ] b", True),
        ("- [ ] a b\n", "- [ ] a\x0cb\n", False),
    ],
)
def test_examples(approved, current, expected):
    assert holds(approved, current) is expected
