"""Which sections the page offers for a partial approval."""

import pytest

from plancanvas.jobs.coverage import choices
from plancanvas.jobs.parsed_plan import ParsedPlan, Shared
from plancanvas.review.snapshot import Snapshot


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("No heading.\n", []),
        ("Draft\n\n# Title\n\n## A\n\n### A1\n\n## B\n", [("A", 0), ("A1", 1), ("B", 0)]),
        ("# A\n\n# B\n", [("A", 0), ("B", 0)]),
        ("Words above.\n\n## A\n\n## B\n", [("(top)", 0), ("A", 0), ("B", 0)]),
        ("# A\n\n# B\n\n" + "".join(f"## Step {number}\n\n" for number in range(300)), [("A", 0), ("B", 0)]),
    ],
    ids=["no heading", "a lone title", "no title", "words above the first heading", "too many subsections"],
)
def test_only_sections_that_divide_the_plan_are_offered(text, offered):
    parsed = ParsedPlan(Shared(), Snapshot.of(text.encode()), "markdown")
    assert [(section.name, depth) for section, depth in choices(parsed)] == offered
