"""Show words is true: without the insertions it reads as the old text, and without the deletions as the new."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.compare.mutations import MUTATIONS, generated_plan, mutated
from tests.support import CORPUS, needs_corpus

# Ticks are not marked, and the rest is not the plan's text.
NOT_TEXT = '[data-m=""], .ghost.source-text, .ghost.before, .added-by-us, .diagram > :not(details), summary'
READ = """(main, without) => {
  const copy = main.cloneNode(true);
  for (const part of copy.querySelectorAll(without)) part.remove();
  return copy.textContent;
}"""


def text_without(canvas, selector):
    return "".join(canvas.frame.locator("main").evaluate(READ, f"{selector}, {NOT_TEXT}").split())


def count_pieces(text, whole):
    """In how few pieces `text` can be cut out of `whole`."""
    count = 0
    while text:
        low, high = 1, len(text)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if text[:middle] in whole else (low, middle - 1)
        text, count = text[low:], count + 1
    return count


def check_revisions(plan, canvas, texts):
    """Each text in turn against the one before it."""
    old = text_without(canvas, ".ghost")
    for revision, text in enumerate(texts, 2):
        plan.write_text(text)
        canvas.showing(revision)
        expect(canvas.frame.locator(".bar").first).to_be_attached()
        new = text_without(canvas, ".ghost")
        canvas.button("Show words").click()
        expect(canvas.frame.locator("main :is(ins, .ghost)").first).to_be_attached()
        assert text_without(canvas, ".ghost") == new
        restored, moves = text_without(canvas, "ins.new"), canvas.frame.locator(".bar.moved").count()
        if moves:
            # A move cuts the text at its two ends and where it lands.
            assert sorted(restored) == sorted(old)
            assert count_pieces(restored, old) <= 3 * moves + 1
        else:
            assert restored == old
        canvas.button("Show words").click()
        expect(canvas.frame.locator("main :is(ins, .ghost)")).to_have_count(0)
        assert text_without(canvas, ".ghost") == new
        canvas.mark_read()
        expect(canvas.frame.locator(".bar")).to_have_count(0)
        old = new


def edited(chance, text, count):
    for name in chance.choices(list(MUTATIONS), k=count):
        text = mutated(chance, text, name)
    paragraphs = text.split("\n\n")
    del paragraphs[chance.randrange(2, len(paragraphs))]
    return "\n\n".join(paragraphs)


@pytest.mark.parametrize("seed", range(2))
def test_on_generated_plans(review, seed):
    chance = random.Random(seed)
    text = generated_plan(chance)
    check_revisions(*review(text), [edited(chance, text, 12) for _ in range(6)])


@needs_corpus
@pytest.mark.parametrize("pair", sorted(CORPUS.glob("revisions/*"))[::9], ids=lambda path: path.name)
def test_on_real_revisions(review, pair):
    check_revisions(*review((pair / "before.md").read_text()), [(pair / "after.md").read_text()])


def test_on_the_text_of_an_html_plan_that_is_one_line(review):
    page = "<h1>Plan</h1><p>Copy the rows</p><p>Ask <b>legal</b> first</p><ul><li>Tag it<li>Sign it</ul><p>Done</p>"
    plan, canvas = review(page, name="plan.html")
    canvas.button("Text").click()
    expect(canvas.frame.locator("main > p").last).to_have_text("Done")
    edits = [("<p>Ask <b>legal</b> first</p>", ""), ("Tag it", "Tag it twice<li>Push"), ("the rows", "all rows")]
    check_revisions(plan, canvas, [page.replace(*edit) for edit in edits])


def test_only_what_is_gone_is_struck(review):
    plan, canvas = review(
        "- An outline that nobody needs any longer\n  - tag the build\n  - sign the build\n\n"
        "| Job | Owner | Hours |\n|-|-|-|\n| Load | Ana | 4 |\n| Check | Bo | 1 |\n\n"
        "```\nif safe:\n    note()\n    wipe()\nstop()\n```\n"
    )
    plan.write_text(
        "- Prepare release candidates for Monday\n  - tag the build\n  - sign the build\n\n"
        "| Job   | Hours |\n|-------|-------|\n| Check | 1     |\n\n"
        "```\nif safe:\n    note()\nwipe()\nlog()\nstop()\n```\n"
    )
    canvas.showing(2)
    canvas.button("Show words").click()
    expect(canvas.frame.locator("li.removed")).to_have_text("An outline that nobody needs any longer")
    expect(canvas.frame.locator(":is(th, td).removed")).to_have_text(["Owner", "Bo"])
    expect(canvas.frame.locator("tbody > tr.removed")).to_have_text(re.compile(r"^LoadAna4$"))
    assert canvas.frame.locator(".code code").evaluate(READ, "ins") == "if safe:\n    note()\n    wipe()\nstop()\n"


def test_the_bar_of_an_item_stops_above_its_children(review):
    plan, canvas = review("- Ship the build\n  - tag it\n  - sign it\n")
    plan.write_text("- Ship the next build\n  - tag it\n  - sign it\n")
    expect(canvas.frame.locator(".bar")).to_have_count(1)
    bar, child = canvas.frame.locator(".bar").bounding_box(), canvas.text("tag it").bounding_box()
    assert bar["y"] + bar["height"] <= child["y"]
