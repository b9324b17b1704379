"""Single edits, and how each is marked."""

import pytest

from plancanvas.compare.carry import Comparison
from plancanvas.compare.changes import list_changes
from plancanvas.compare.segments import Segmented


def marks(before, after, format="markdown"):
    """Each change as its kind, its lines, and for each edit what is struck and what is underlined."""
    comparison = Comparison(Segmented(before, format), Segmented(after, format))
    return [
        (
            change["kind"],
            change.get("lines") or change["was"],
            *(edit.get("markup") or (edit["deleted"], comparison.new.quote(edit["span"])) for edit in change["shown"]),
        )
        for change in list_changes(comparison)
    ]


TODO = "---\ntodos:\n  - id: copy\n    content: Copy the rows\n    status: {}\n---\n"
TABLE = "| Job | Hours |\n|---|---|\n| Load | 4 |\n| Check | 1 |\n"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("The pool holds\n8. More must wait.", "The pool holds\n800. More must wait.", ((1, 2), ("8", "800"))),
        ("Tell support.", "Tell support. Then sales.", ((1, 1), ("", " Then sales."))),
        (
            "    if safe:\n        note()\n        wipe()",
            "    if safe:\n        note()\n    wipe()",
            ((1, 3), ("    ", "")),
        ),
        ("---\na:\n  b:\n    c: 1\n  d: 2\n---", "---\na:\n  b:\n    c: 1\n    d: 2\n---", ((2, 5), ("  ", "    "))),
        (
            "- Ship the build\n  - tag it\n  - sign it",
            "- Ship the next build\n  - tag it\n  - sign it",
            ((1, 1), ("", "next ")),
        ),
        ("- Ship\n- Sign", "- Ship\n  - Sign", ((2, 2), ("- ", "  - "))),
        ("- Ship", "- [ ] Ship", ((1, 1), ("- ", "- [ ] "))),
        ("## Risks", "### Risks", ((1, 1), ("## ", "### "))),
        ("See [the guide](a.md).", "See [the guide](b.md).", ((1, 1), ("](a.md)", "](b.md)"))),
        ("Do wipe it", "Do ~~wipe~~ it", ((1, 1), ("", "~~"), ("", "~~"))),
        ("Run *all* tests", r"Run \*all\* tests", ((1, 1), ("", r"\*"), ("", r"\*"))),
        ("```sh\nrun it\n```", "```py\nrun it\n```", ((1, 3), ("sh", "py"))),
        ("> [!NOTE]\n> Mind it", "> [!CAUTION]\n> Mind it", ((1, 1), ("Note", "[!CAUTION]"))),
        (TABLE, TABLE.replace("---|\n", "--:|\n"), ((1, 1), ("|-", "|-:"))),
        (TODO.format("pending"), TODO.format("cancelled"), ((3, 5), ("", "cancelled"))),
    ],
)
def test_an_edit_of_the_meaning_is_marked_where_it_is(before, after, expected):
    assert marks(before, after) == [("changed", *expected)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("> We said that it\n> could wait.", "> We said\n> that it could wait."),
        ("**Owner:** Ana **Size:** small", "**Owner:** Ana\n**Size:** small"),
        (TABLE, "| Job   | Hours |\n| ----- | ----- |\n| Load  | 4     |\n| Check | 1     |\n"),
        ("1. One\n1. Two", "3) One\n\n4) Two"),
        ("* __Bold__ &amp; _slanted_", "- **Bold** & *slanted*"),
        ("Title\n=====\n\n    code", "# Title\n\n```\ncode\n```"),
        ("- [ ] One\n- [~] Two", "- [x] One\n- [X] Two"),
        (TODO.format("pending"), TODO.format("completed")),
        ("---\na:\n- b: 1\n  c: two\n    words\n---", "---\na:\n    - b: 1\n      c: two words\n---"),
    ],
)
def test_another_way_to_type_the_same_is_not_marked(before, after):
    assert marks(before, after) == []


def test_a_new_column_is_one_change_of_its_own_cells_however_long_the_table():
    rows = [f"| Job {number} | 4 |" for number in range(80)]
    owner = "the team that runs the nightly export for billing"
    before = "\n".join(["| Job | Hours |", "|-|-|", *rows])
    after = "\n".join(["| Job | Hours | Owner |", "|-|-|-|", *(f"{row} {owner} |" for row in rows)])
    assert marks(before, after) == [("changed", (1, 82), ("", "Owner"), *[("", owner)] * 80)]
    assert marks(after, before) == [("changed", (1, 82), ("Owner", ""), *[(owner, "")] * 80)]


def test_a_removed_row_is_marked_alone():
    assert marks(TABLE, TABLE.replace("| Load | 4 |\n", "")) == [("removed", (3, 3))]


def test_one_more_of_a_repeated_line_is_one_addition():
    assert [kind for kind, _ in marks("- Wait\n" * 3, "- Wait\n" * 4)] == ["added"]


def test_a_short_item_that_moved_is_not_shown_as_rewritten():
    steps = [f"- Step number {number} of the rollout\n" for number in range(6)]
    assert marks("".join(["- Tag\n", *steps]), "".join([*steps, "- Tag\n"])) == [("moved", (7, 7))]


def test_two_edits_far_apart_in_long_code_stay_small():
    before = "```\n" + "".join(f"call(item, {number}, retries=3)\n" for number in range(4000)) + "```"
    after = before.replace("(item, 1,", "(row, 1,").replace("(item, 3998,", "(row, 3998,")
    assert marks(before, after) == [("changed", (1, 4002), ("item", "row"), ("item", "row"))]


PAGE = """<style>.log { white-space: pre } p { color: red }</style>
<section id="a" class="open">
<p>Keep the <a href="old.html">audit</a> table</p>
<div class="log">if x:\n  go()</div>
</section>
<!-- draft -->
<script>limit = 3</script>
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "edit"),
    [
        ("Keep", "Drop", 3, ("Keep", "Drop")),
        (
            "red",
            "white",
            1,
            ("white-space: pre } p { color: red }</style>", "white-space: pre } p { color: white }</style>"),
        ),
        ("= 3", "= 300", 8, ("<script>limit = 3</script>", "<script>limit = 300</script>")),
        ("draft", "final", 7, ("<!-- draft -->", "<!-- final -->")),
        ("old.html", "new.html", 3, ('<a href="old.html">', '<a href="new.html">')),
        ("<p>", "<p hidden>", 3, ("<p>", '<p hidden="">')),
        ('"open"', '"shut"', 2, ('<section id="a" class="open">', '<section id="a" class="shut">')),
        ("\n  go", "\ngo", 4, ("  ", "")),
    ],
)
def test_in_an_html_plan_scripts_styles_and_attributes_count(old, new, line, edit):
    [(kind, (first, _), shown)] = marks(PAGE, PAGE.replace(old, new), "html")
    assert (kind, first, shown) == ("changed", line, edit)


def test_the_layout_of_html_does_not_count():
    after = PAGE.replace('id="a" class="open">\n', "class=open id='a'>").replace("the <a", "the\n   <a")
    assert marks(PAGE, after.replace("</p>", ""), "html") == []
