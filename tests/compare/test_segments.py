"""The units that are compared are the renderer's."""

from hypothesis import given, settings
from hypothesis import strategies as st

from plancanvas.compare.carry import Comparison
from plancanvas.compare.changes import list_changes
from plancanvas.compare.meaning import ranges_mean_the_same
from plancanvas.compare.segments import Segmented
from tests.render.test_properties import numbered, pieces
from tests.support.rendering import document_of


def units(text, format="markdown"):
    source = Segmented(text, format)
    return [(segment.kind, source.quote(segment.span)) for segment in source.segments]


def test_what_only_looks_like_an_item_a_row_or_a_fence_is_not_one():
    assert units("We retry up to\n300. Then stop.\n| not a row") == [
        ("text", "We retry up to\n300. Then stop.\n| not a row")
    ]
    assert units("    - one\n\n    ```\n\nTitle\n===") == [("code", "    - one\n\n    ```"), ("heading", "Title\n===")]


def test_a_table_needs_no_outer_bars():
    assert units("a | b\n--|--\n1 | 2") == [("row", "a | b"), ("syntax", "--|--"), ("row", "1 | 2")]


def test_an_item_is_apart_from_its_children():
    assert units("- one\n  - two\n\n  three") == [("item", "- one"), ("item", "  - two"), ("text", "  three")]


def test_an_html_plan_on_one_line_is_cut_by_its_elements():
    assert units("<ul class=a><li>one <b>two</b><li>three</ul><script>go()</script>", "html") == [
        ("tag", "<ul class=a>"),
        ("text", "<li>one <b>two</b>"),
        ("text", "<li>three"),
        ("tag", "</ul>"),
        ("script", "<script>go()</script>"),
    ]


def test_a_block_that_an_edit_left_alone_is_not_cut_again():
    before = document_of("- one\n- two\n\nThe end.\n")
    after = document_of("# Title\n\n- one\n- two\n\nThe very end.\n", previous=before)
    old, new = (Segmented(each.source.text, document=each).segments for each in (before, after))
    assert new[1].unit is old[0].unit


@settings(max_examples=300)
@given(pieces)
def test_segments_are_in_order_and_hold_every_word(parts):
    text = numbered(parts)
    for format in ("markdown", "html"):
        source = Segmented(text, format)
        edges = [edge for segment in source.segments for edge in source.extent(segment)]
        assert edges == sorted(edges)
    held = "".join(segment.key for segment in Segmented(text).segments).lower()
    assert [number for number in range("".join(parts).count("WORD")) if f"w{number}x" not in held] == []


@settings(max_examples=300)
@given(pieces, pieces, st.integers(0, 40), st.sampled_from(["markdown", "html"]))
def test_any_two_texts_can_be_compared_and_every_mark_lies_in_the_text(parts, inserted, at, format):
    before, after = numbered(parts), numbered([*parts[:at], *inserted[:4], *parts[at + 1 :]])
    old, new = Segmented(before, format), Segmented(after, format)
    comparison = Comparison(old, new)
    for change in list_changes(comparison):
        for span in [change["span"], *(edit["span"] for edit in change["shown"] + change["edits"])]:
            assert 1 <= span.start_line <= span.end_line <= len(new.lines)
    for segment in old.segments:
        if carried := comparison.carry(segment.span):
            assert ranges_mean_the_same(old, segment.span, new, carried) or before != after
