"""The code that a plan names, beside it, and the files touched once it is approved."""

import pytest
from playwright.sync_api import expect

from tests.support import until
from tests.support.shop import ORDERS, PLAN, make_shop


@pytest.fixture
def shop(agent, review):
    make_shop(agent)
    plan, canvas = review(PLAN, name="plans/export.md")
    canvas.pane = canvas.page.locator("#pane")
    until(lambda: marked(canvas, "found"))
    return plan, canvas


def marked(canvas, status):
    return canvas.body.evaluate(f"() => [...CSS.highlights.get('plancanvas-{status}') ?? []].map(String)")


def test_a_click_opens_the_code_at_its_lines_and_they_can_be_quoted(agent, shop):
    plan, canvas = shop
    assert marked(canvas, "new") == ["src/export.py"] * 2
    canvas.frame.get_by_role("link", name="orders.py").click()
    expect(canvas.pane.locator(".picked")).to_have_text(ORDERS.splitlines()[3:5])
    expect(canvas.pane.locator(".t-keyword").first).to_have_text("def")
    canvas.text("src/orders.py:8").click()
    expect(canvas.pane.locator(".picked")).to_have_text("def page(orders, number):")
    expect(canvas.comment_box).to_be_hidden()
    canvas.pane.locator("[data-line='9']").click(modifiers=["Shift"], position={"x": 20, "y": 8})
    canvas.button("Quote lines 8–9").click()
    canvas.page.keyboard.type("Off by one?")
    canvas.button("Send").click()
    (item,) = agent.items(plan)
    assert item["text"] == "\n".join(["src/orders.py:8-9", "```", *ORDERS.splitlines()[7:], "```", "Off by one?"])
    assert (item["anchor"]["lines"]["start"], item["anchor"]["textRange"]["text"]) == (3, "src/orders.py:8")


def test_a_document_of_the_repository_opens_at_the_linked_heading_and_names_its_pictures(agent, review):
    make_shop(agent, {"guide.md": "# Guide\n\n" + "Filler.\n\n" * 80 + "## Deep, down\n\n![](img/flow.svg)\n"})
    _, canvas = review("See [the guide](guide.md#deep-down).")
    canvas.text("the guide").click()
    expect(canvas.page.get_by_role("heading", name="Deep, down")).to_be_in_viewport()
    expect(canvas.page.locator("#pane")).to_contain_text("[img/flow.svg]")


def test_commenting_is_as_it_was_beside_a_reference_on_a_new_one_and_with_alt(shop):
    _, canvas = shop
    for words, modifiers in (("already yields", []), ("src/export.py", []), ("list_orders()", ["Alt"])):
        canvas.text(words).click(modifiers=modifiers)
        expect(canvas.comment_box).to_be_focused()
        canvas.button("Discard").click()
    canvas.select("src/orders.py:8")
    expect(canvas.pane).to_be_hidden()


def test_by_keys_with_a_choice_of_files_and_a_rendered_document(shop):
    _, canvas = shop
    for _ in range(4):
        canvas.page.keyboard.press("j")
    expect(canvas.frame.locator("p:focus")).to_contain_text("Node.js")
    canvas.page.keyboard.press("o")
    expect(canvas.pane).to_contain_text("ADMIN = True")
    canvas.page.get_by_label("File to show").select_option("src/api/routes.py")
    expect(canvas.pane).to_contain_text("from orders import page")
    canvas.pane.get_by_role("group").press("o")
    expect(canvas.pane.get_by_role("heading", name="Guide", exact=True)).to_be_visible()
    expect(canvas.pane).to_contain_text("<script>alert(1)</script>")
    canvas.pane.get_by_role("link", name="orders").click()
    expect(canvas.pane).to_contain_text("PAGE_SIZE = 100")
    canvas.page.keyboard.press("Escape")
    expect(canvas.pane).to_be_hidden()


def test_the_summary_leads_through_what_is_not_found_and_one_click_makes_a_comment(agent, shop):
    plan, canvas = shop
    canvas.button("3 not found").click()
    expect(canvas.pane).to_contain_text("There is no stream_orders in src/orders.py. The nearest is list_orders.")
    canvas.button("Next not found").click()
    canvas.button("Add as a comment").click()
    expect(canvas.button("Added")).to_be_disabled()
    canvas.button("Next not found").click()
    expect(canvas.pane).to_contain_text("lines 40–52")
    canvas.button("Send").click()
    (item,) = agent.items(plan)
    assert (item["text"], item["anchor"]["lines"]["start"]) == (
        "There is no src/legacy_export.py in the repository.",
        13,
    )
    plan.write_text(PLAN.replace("stream_orders", "list_orders").replace(":40-52", ""))
    expect(canvas.button("1 not found")).to_be_visible()


def test_an_approved_plan_shows_the_work_live_and_can_ask_after_the_agents_end(agent, shop):
    plan, canvas = shop
    expect(canvas.page.locator("#touched")).to_be_hidden()
    canvas.approve()
    agent.items(plan)
    agent.run("end", plan)
    canvas.message.fill("Half a thought")
    canvas.button("0 files changed").click()
    agent.write("import csv\nimport io\n", "src/export.py")
    agent.write("ADMIN = False\n", "src/admin/<b>routes.py")
    expect(canvas.page.locator("#touched")).to_have_text("2 files changed+3−01 unplanned")
    expect(canvas.pane.get_by_role("list", name="but not changed yet")).to_contain_text("src/orders.py")
    expect(canvas.pane).to_contain_text("no proof")
    canvas.button("Ask about src/admin/<b>routes.py").click()
    assert [item["text"] for item in agent.items(plan)] == [
        "Why did src/admin/<b>routes.py change? The plan does not name it."
    ]
    expect(canvas.message).to_have_value("Half a thought")


def test_the_reference_stays_in_view_as_the_pane_takes_its_room(agent, review):
    make_shop(agent)
    filler = f"{'Words that wrap. ' * 40}\n\n" * 30
    _, canvas = review(f"{filler}Page as `src/orders.py:8` does.\n\n{filler}")
    until(lambda: marked(canvas, "found"))
    canvas.text("src/orders.py:8").click()
    expect(canvas.page.locator("#pane .picked")).to_be_visible()
    expect(canvas.text("src/orders.py:8")).to_be_in_viewport()


def test_an_html_plan_opens_code_too(agent, review):
    make_shop(agent)
    _, canvas = review("<h1>Export</h1>\n<p>Page as <code>src/orders.py:8</code> does.</p>\n", name="plan.html")
    until(lambda: marked(canvas, "found") == ["src/orders.py:8"])
    canvas.text("src/orders.py:8").click()
    expect(canvas.page.locator("#pane .picked")).to_contain_text("def page")
