"""Only what is gone is struck, in Show words and in a thread's Then and Now."""

import random
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrib.evaluate_words import evaluate
from plancanvas.compare.carry import Comparison
from plancanvas.compare.changes import inline_diff, list_changes
from plancanvas.compare.segments import Segmented
from plancanvas.compare.unwrapping import unwrapped_quote
from plancanvas.review.source import Span
from tests.support import CORPUS, needs_corpus

TEXTS = st.lists(st.sampled_from(["a", "the", "job", " ", "  ", ".", ",", "\n", "表", "。"]), max_size=30).map("".join)


def struck_and_added(before, after):
    new = Segmented(after)
    [change] = list_changes(Comparison(Segmented(before), new))
    return [(edit["deleted"].strip(), new.quote(edit["span"]).strip()) for edit in change["shown"]]


def then_and_now(before, after):
    quotes = (unwrapped_quote(Segmented(text), Span.of_lines(1, text.count("\n") + 1)) for text in (before, after))
    return [part for part in inline_diff(*quotes) if part[0] != "same"]


@given(TEXTS, TEXTS)
def test_the_edits_lead_from_one_text_to_the_other(old, new):
    parts = inline_diff(old, new)
    assert "".join(text for kind, text in parts if kind != "ins") == old
    assert "".join(text for kind, text in parts if kind != "del") == new


def test_a_short_sentence_between_a_removed_and_an_added_one_is_not_struck():
    opening, kept = "The job copies each order to the archive and then trims the source.", "Never drop the ledger."
    gone = "Leave the old bucket open for a year so that we can end the audit."
    added = "Add a check that each of the copies can be read on a new host."
    assert struck_and_added(f"{opening} {gone} {kept}", f"{opening} {kept} {added}") == [(gone, ""), ("", added)]


def test_a_sentence_with_one_new_word_is_not_outweighed_by_small_words():
    old = "It is up to us to pick a day in the spring. Never drop the old ledger table first."
    new = "Never drop the old ledger table early. It may be up and able to run a test in all the zones."
    assert "ledger" not in "".join(text for kind, text in inline_diff(old, new) if kind == "del")


def test_an_item_that_is_rewritten_above_a_new_one_keeps_its_opening_words():
    old = Segmented("- Start\n- Then the notes go under one labelled heading at last\n")
    new = Segmented("- Start\n- Then the notes move into their own file beside this plan, unchanged\n- Link it\n")
    changes = list_changes(Comparison(old, new))
    assert [change["kind"] for change in changes] == ["changed", "added"]
    assert [edit["deleted"] for edit in changes[0]["shown"]] == ["go under one labelled heading at last"]


@pytest.mark.parametrize("seed", range(5))
def test_no_sentence_that_is_still_there_is_struck(seed):
    chance = random.Random(seed)

    def sentence(name):
        words = chance.choices(["the", "a", "of", "to", "in", "that", "is"], k=chance.randint(2, 14))
        return f"The job {' '.join(words)} {name}."

    for _ in range(40):
        old = [sentence(f"old{number}") for number in range(5)]
        kept = [each for each in old if chance.random() < 0.5]
        new = list(kept)
        for number in range(3):
            new.insert(chance.randint(0, len(new)), sentence(f"new{number}"))
        same = [text for kind, text in inline_diff(" ".join(old), " ".join(new)) if kind == "same"]
        # The full stop of an added sentence is as good as that of the kept one.
        assert [each for each in kept if not any(each[:-1] in text for text in same)] == []


@pytest.mark.parametrize(("first", "rest"), [("", ""), ("- ", "  "), ("> ", "> "), ("> 1. ", ">    ")])
@pytest.mark.parametrize("width", [20, 33, 200])
def test_then_and_now_show_the_word_and_not_the_wrapping(first, rest, width):
    text = "The job copies each order to the archive and then trims the source table on the replica."
    before = textwrap.fill(text, 45, initial_indent=first, subsequent_indent=rest)
    after = textwrap.fill(text.replace("archive", "vault"), width, initial_indent=first, subsequent_indent=rest)
    assert then_and_now(before, after) == [("del", "archive"), ("ins", "vault")]


def test_then_and_now_show_spacing_only_where_it_has_a_meaning():
    assert then_and_now("每晚复制\n所有订单", "每晚复制所有\n订单表") == [("ins", "表")]
    assert then_and_now("|a|b|\n|-|-|\n| x | y |", "|a|b|\n|-|-|\n| x    | z |") == [("del", "y"), ("ins", "z")]
    assert then_and_now("```\nif a:\n    b()\n```", "```\nif a:\nb()\n```") == [("del", "    ")]
    assert then_and_now("Split on `a b`", "Split on `a  b`") == [("del", " "), ("ins", "  ")]


@needs_corpus
def test_on_real_revisions_no_more_words_are_struck_than_by_git():
    counts = evaluate(CORPUS / "revisions")
    assert sum(page for page, _ in counts.values()) > 0
    assert [name for name, (page, git) in counts.items() if page > git] == []
