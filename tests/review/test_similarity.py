"""Which two texts are one plan."""

from itertools import permutations

import pytest

from plancanvas.review.similarity import is_same_plan, wording_of
from tests.support import CORPUS, needs_corpus

PLAN = "---\nstatus: active\n---\n# Plan\n\n**Status**: Draft | for billing\n\n- [ ] Build\n  - [~] Test\n"


def is_same(old, new):
    return is_same_plan(wording_of(old.encode()), wording_of(new.encode()))


def filed_away(text):
    return text.replace("[ ]", "[x]") + "\nDone on Friday.\n"


@pytest.mark.parametrize(
    "new",
    [filed_away(PLAN), PLAN.replace("active", "completed"), "\ufeff" + PLAN.replace("\n", "\r\n\r\n"), PLAN.strip()],
)
def test_progress_and_spacing_leave_it_the_same_plan(new):
    assert is_same(PLAN, new)


@pytest.mark.parametrize(
    "new",
    [
        PLAN.replace("billing", "search"),
        PLAN.replace("- [ ] Build\n", ""),
        f"# Another plan\n\n{PLAN}",
        PLAN + "".join(f"Line {number}\n" for number in range(6)),
    ],
)
def test_a_lost_line_another_title_or_mostly_new_text_is_not_enough(new):
    assert not is_same(PLAN, new)


def test_empty_texts_are_no_evidence():
    assert not is_same("", "\n")


@needs_corpus
def test_a_real_plan_is_itself_when_filed_away_and_never_another():
    texts = [path.read_text() for path in sorted((CORPUS / "plans").iterdir())]
    assert all(is_same(text, filed_away(text)) for text in texts)
    wordings = [wording_of(text.encode()) for text in texts]
    assert not any(is_same_plan(old, new) for old, new in permutations(wordings, 2))
