"""Markdown and its diagrams, in the browser."""

import pytest
from playwright.sync_api import expect

from plancanvas.host.mermaid import is_bundled
from tests.support import CORPUS, needs_corpus
from tests.support.rendering import missing_words

needs_mermaid = pytest.mark.skipif(not is_bundled(), reason="Mermaid was not bundled, since npm was missing")
SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{0}"/>'
DIAGRAMS = """# Diagrams

```mermaid
flowchart LR
  api --> queue
  queue[Job queue] -->|claims| worker[Worker]
```

```mermaid
sequenceDiagram
  participant W as Billing worker
  W->>Bank: charge
  Bank-->>W: receipt
```
"""


def drawn(canvas):
    expect(canvas.frame.locator("[aria-busy]")).to_have_count(0)


@needs_corpus
@needs_mermaid
def test_every_real_plan_shows_all_its_words_and_diagrams_offline(browser, review):
    browser.tolerate("404")  # images that the plans refer to, and that are not beside them
    broken = []
    for source in sorted(CORPUS.glob("plans/*.md")):
        _, canvas = review(source.read_text(), name=source.name)
        drawn(canvas)
        canvas.body.evaluate("() => document.querySelectorAll('.diagram details').forEach((fold) => fold.open = true)")
        assert missing_words(source.read_text(), canvas.body.inner_text()) == [], source.name
        broken += canvas.frame.locator(".problem pre").all_inner_texts()
        canvas.page.close()
    # One real diagram has unquoted brackets in a label.
    assert ["scope==Local" in error for error in broken] == [True]
    assert not [url for url in browser.outside_requests if "mermaid" in url]


@needs_mermaid
@pytest.mark.parametrize(
    ("words", "node", "line"),
    [
        ("Job queue", {"id": "queue", "label": "Job queue"}, 6),
        ("claims", {"id": "edge:queue>worker:claims", "label": "queue → worker: claims"}, 6),
        ("Billing worker", {"id": "W", "label": "Billing worker"}, 11),
        ("receipt", {"id": "message:Bank>W:receipt", "label": "receipt"}, 13),
    ],
)
def test_a_click_on_a_part_of_a_diagram_names_it_and_its_line(agent, review, words, node, line):
    plan, canvas = review(DIAGRAMS)
    drawn(canvas)
    canvas.frame.locator(".drawing").get_by_text(words).first.click(force=True)
    canvas.add_comment("This")
    canvas.button("Send").click()
    anchor = agent.items(plan)[0]["anchor"]
    assert (anchor["node"], anchor["lines"]["start"]) == (node, line)
    expect(canvas.pin(1)).to_be_visible()


@needs_mermaid
def test_a_diagram_zooms_pans_goes_full_screen_and_is_not_redrawn_by_other_edits(review):
    plan, canvas = review(DIAGRAMS)
    drawn(canvas)
    figure = canvas.frame.locator(".diagram").first
    drawing, svg = figure.locator(".drawing"), figure.locator(".drawing > svg").element_handle()
    width = svg.bounding_box()["width"]
    for _ in range(4):
        figure.get_by_role("button", name="Zoom in").click()
    assert svg.bounding_box()["width"] > 2 * width
    before = drawing.evaluate("(box) => box.scrollLeft")
    drawing.drag_to(drawing, source_position={"x": 300, "y": 60}, target_position={"x": 200, "y": 60})
    assert drawing.evaluate("(box) => box.scrollLeft") > before
    expect(canvas.comment_box).to_be_hidden()

    plan.write_text("A new first line.\n\n" + DIAGRAMS)
    canvas.showing(2)
    assert svg.evaluate("(drawn) => drawn.isConnected")
    figure.get_by_role("button", name="Full screen").click()
    expect(canvas.frame.locator(".diagram:fullscreen")).to_be_visible()


@needs_mermaid
def test_a_broken_diagram_shows_its_source_and_tells_the_agent_in_one_click(agent, review):
    plan, canvas = review("Text\n\n```mermaid\nflowchart LR\n  A[never closed --> B\n```\n")
    expect(canvas.frame.locator(".line", has_text="never closed")).to_be_visible()
    canvas.frame.get_by_role("button", name="Tell the agent").click()
    [item] = agent.items(plan)
    assert ("Unclosed" in item["text"], item["anchor"]["lines"]) == (True, {"start": 3, "end": 6})


@needs_mermaid
def test_a_mirror_that_fails_gives_way_to_the_bundled_copy(agent, browser, review):
    browser.tolerate("Failed to load")
    agent.env["PLANCANVAS_MERMAID_URL"] = mirror = "https://mirror.example/mermaid.mjs"
    _, canvas = review(DIAGRAMS)
    expect(canvas.frame.locator(".drawing")).to_have_count(2)
    assert browser.outside_requests == [mirror]


def test_without_mermaid_the_source_is_shown(agent, browser):
    browser.tolerate("Failed to load")
    _, person = agent.open(DIAGRAMS)
    canvas = browser.visit("about:blank")
    browser.context.route("**/vendor/**", lambda route: route.abort())
    canvas.page.goto(person.url)
    expect(canvas.frame.locator(".line", has_text="api --> queue")).to_be_visible()


def test_a_plan_without_diagrams_loads_no_mermaid_and_nothing_from_outside(browser, review):
    _, canvas = review("# Plain\n\n<script>console.error('ran')</script>")
    loaded = canvas.body.evaluate("() => performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert loaded
    assert ([name for name in loaded if "mermaid" in name], browser.outside_requests) == ([], [])


def test_an_image_beside_the_plan_loads_and_refreshes(agent, review):
    image = agent.write(SQUARE.format(40), "img/a b.svg")
    _, canvas = review("![Chart](img/a%20b.svg)")
    expect(canvas.frame.get_by_role("img")).to_have_js_property("naturalWidth", 40)
    image.write_text(SQUARE.format(80))
    expect(canvas.frame.get_by_role("img")).to_have_js_property("naturalWidth", 80)


def test_links_scroll_or_open_a_new_tab_and_never_take_the_frame(browser, review):
    filler = "Words.\n\n" * 80
    _, canvas = review(f"[down](#設計-notes) [code](src/app.py) [out](https://example.com/)\n\n{filler}## 設計 notes\n")
    canvas.frame.get_by_role("link", name="code").click()
    # The banner moves the plan down, so the next click must wait for it.
    expect(canvas.banners).to_contain_text("src/app.py")
    with browser.context.expect_event("request") as request:
        canvas.frame.get_by_role("link", name="out").click()
    assert request.value.url == "https://example.com/"
    canvas.frame.get_by_role("link", name="down").click()
    expect(canvas.frame.get_by_role("heading")).to_be_in_viewport()
    expect(canvas.comment_box).to_be_hidden()


def test_a_box_with_chinese_lines_up_and_a_long_formula_scrolls_by_itself(review):
    box = "┌──────────┐  ┌─┐\n│ 订单服务 │─▶│a│\n└──────────┘  └─┘"
    _, canvas = review(f"```\n{box}\n```\n\nSo ${'x_1 + ' * 80}y$ holds.\n")
    ends = canvas.frame.locator(".line").evaluate_all(
        "lines => lines.map((line) => line.lastElementChild.getBoundingClientRect().right)"
    )
    assert max(ends) - min(ends) < 1
    assert canvas.body.evaluate("() => document.documentElement.scrollWidth <= innerWidth")


# The left edge of each character of the element's own text, in the order of the source.
LEFT_EDGES = """(element) => {
  const text = document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode();
  const range = document.createRange();
  return [...text.data].map((_, index) => {
    range.setStart(text, index);
    range.setEnd(text, index + 1);
    return range.getBoundingClientRect().left;
  });
}"""


def test_right_to_left_text_keeps_its_code_its_markers_and_its_title_in_order(review):
    _, canvas = review("# خطة API\n\n1. `--force` ثم `./out/` ثم `.env`\n2. English\n\n- [ ] انشر\n- [ ]* اختبر\n")
    spans = canvas.frame.locator("li code")
    expect(spans).to_have_count(3)
    for span in spans.all():
        edges = span.evaluate(LEFT_EDGES)
        assert edges == sorted(edges)
    # A number stands on the side where its item starts.
    directions = canvas.frame.locator("li").evaluate_all("(all) => all.map((li) => getComputedStyle(li).direction)")
    assert directions == ["rtl", "ltr", "rtl", "rtl"]
    box, words = canvas.frame.locator(".task input").first.bounding_box(), canvas.text("انشر").bounding_box()
    assert 0 < box["x"] - (words["x"] + words["width"]) < 20
    title = canvas.page.locator("#title").evaluate(LEFT_EDGES)
    assert title[-1] < title[0]
