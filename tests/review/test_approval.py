"""Tables of when an approval holds: by what was said since, and by what the plan on disk is."""

import pytest

from plancanvas.review.approval import Approval, Fate, StoredVerdict, Trace, trace_approval, validity
from plancanvas.review.events import Offered, Saved
from plancanvas.review.snapshot import Departure, Snapshot
from tests.review.scene import APPROVE, EDITED, PLAN, REJECT, TASK_LINES, Scene

TICKED = Snapshot.of(PLAN.content.replace(b"[ ]", b"[x]"))
UNTICKED = Snapshot.of(PLAN.content.replace(b"[x]", b"[ ]"))
DEPARTED = EDITED._replace(departure=Departure(("",)))
PICTURE, NEW_PICTURE = (("a.png", "old"),), (("a.png", "new"),)

GIVEN = Approval(5, Fate.GIVEN, (), revision=1, at="", snapshot=PLAN, task_lines=TASK_LINES)
LAPSED = GIVEN._replace(fate=Fate.LAPSED)
WITH_PICTURE = GIVEN._replace(snapshot=PLAN._replace(assets=PICTURE))
WITH_EDITS = GIVEN._replace(snapshot=EDITED, unedited_sha256=PLAN.sha256, edit_count=1)
WITH_UNTICKING = WITH_EDITS._replace(snapshot=UNTICKED)
WITH_BOTH = WITH_EDITS._replace(snapshot=EDITED._replace(assets=PICTURE))

# Each name has an approval, the plan on disk, the newest revision, the status, and whether the agent may be told.
CASES = {
    "no approval": (None, PLAN, 1, "unapproved", False),
    "the same text": (GIVEN, PLAN, 1, "approved", True),
    "a tick": (GIVEN, TICKED, 2, "approved", True),
    "a task set back": (GIVEN, UNTICKED, 2, "changed", False),
    "an unreadable file": (GIVEN, None, 1, "changed", False),
    "a text not yet compared": (GIVEN, EDITED, 2, "changed", False),
    "a text that departs": (GIVEN, DEPARTED, 2, "changed", False),
    "a text that only looks different": (GIVEN, EDITED._replace(departure=Departure()), 2, "approved", True),
    "the same picture": (WITH_PICTURE, PLAN._replace(assets=PICTURE), 1, "approved", True),
    "another picture": (WITH_PICTURE, PLAN._replace(assets=NEW_PICTURE), 1, "changed", False),
    "withdrawn": (GIVEN._replace(fate=Fate.WITHDRAWN), PLAN, 1, "unapproved", False),
    "in doubt": (GIVEN._replace(fate=Fate.IN_DOUBT), PLAN, 1, "unapproved", False),
    "lapsed, and still edited": (LAPSED, DEPARTED, 2, "changed", False),
    "lapsed, and the edit undone": (LAPSED, PLAN, 3, "unapproved", False),
    "edits not yet made": (WITH_EDITS, PLAN, 1, "changed", True),
    "edits made": (WITH_EDITS, EDITED, 2, "approved", True),
    "edits not made, and a tick": (WITH_EDITS, TICKED, 2, "changed", False),
    "edits not made, and another picture": (WITH_BOTH, PLAN._replace(assets=NEW_PICTURE), 1, "changed", False),
    "edits not made, and lapsed": (WITH_EDITS._replace(fate=Fate.LAPSED), PLAN, 3, "changed", False),
    "an unticking edit not yet made": (WITH_UNTICKING, PLAN, 1, "changed", True),
    "an unticking edit made, and the task done again": (WITH_UNTICKING, PLAN, 3, "approved", True),
}


@pytest.mark.parametrize("name", CASES)
def test_validity(name):
    approval, on_disk, revision, status, holds = CASES[name]
    now = validity(approval, on_disk, revision)
    assert (now.status, now.holds) == (status, holds)
    assert (now.holding_number, now.upholds(5), now.upholds(4)) == (5 if holds else None, holds, False)
    assert (now.receipt is None) == (status == "unapproved")


@pytest.mark.parametrize(
    ("approval", "on_disk", "field", "value"),
    [
        (GIVEN, EDITED, "needs_comparing", True),
        (GIVEN, DEPARTED, "needs_comparing", False),
        (GIVEN, None, "needs_comparing", False),
        (GIVEN, UNTICKED._replace(departure=Departure(("",), (4,))), "marked_lines", (4,)),
        (GIVEN, DEPARTED, "changed_files", ()),
        (GIVEN, EDITED._replace(departure=Departure(("b.md",))), "changed_files", ("b.md",)),
        (WITH_PICTURE, PLAN._replace(assets=NEW_PICTURE), "changed_assets", ("a.png",)),
    ],
)
def test_it_says_what_changed(approval, on_disk, field, value):
    assert getattr(validity(approval, on_disk, 2), field) == value


# A letter approves that text, in upper case if it has lapsed. "-" requests changes, and "?" is an approval from ECC.
@pytest.mark.parametrize(
    ("said", "withdrawn_through", "expected"),
    [
        ("", 0, None),
        ("-", 0, None),
        ("?", 0, None),
        ("a", 0, Trace(1, Fate.GIVEN)),
        ("A", 0, Trace(1, Fate.LAPSED)),
        ("a-", 1, Trace(1, Fate.WITHDRAWN)),
        ("a", 1, Trace(1, Fate.IN_DOUBT)),
        ("a-a", 1, Trace(3, Fate.GIVEN)),
        ("ab", 0, Trace(2, Fate.GIVEN)),
        ("abaa", 0, Trace(4, Fate.GIVEN, repeats=(3, 1))),
    ],
)
def test_which_approval_counts(said, withdrawn_through, expected):
    verdicts = [
        StoredVerdict(number, letter != "-", letter.lower() if letter.isalpha() else None, letter.isupper())
        for number, letter in enumerate(said, 1)
    ]
    assert trace_approval(verdicts[::-1], lambda: withdrawn_through) == expected


@pytest.mark.parametrize(
    ("history", "status", "lapsed"),
    [
        ([APPROVE, APPROVE, Offered()], "approved", [False, False]),
        ([APPROVE, REJECT, APPROVE, Offered()], "approved", [True, False, False]),
        ([APPROVE, REJECT, Offered()], "unapproved", [True, False]),
        ([APPROVE, Saved(EDITED), Saved(PLAN), Offered()], "approved", [False]),
        ([APPROVE, Saved(EDITED), Offered(), Saved(PLAN)], "unapproved", [True]),
    ],
)
def test_a_stored_approval_is_delivered_only_while_it_holds(tmp_path, history, status, lapsed):
    scene = Scene(tmp_path, *history)
    assert scene.standing.approval == status
    assert [message.content.lapsed for message in scene.messages] == lapsed
