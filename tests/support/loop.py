"""The whole loop in Chromium, for an installation that is not the checkout."""

from playwright.sync_api import expect, sync_playwright

from tests.support import EXAMPLE, PATIENCE_SECONDS
from tests.support.agent import result_of
from tests.support.canvas import Canvas, launch_chromium


def run_the_loop(agent):
    plan, person = agent.open(EXAMPLE.read_text())
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        page.goto(person.url)
        canvas = Canvas(page).ready()
        expect(canvas.frame.locator(".drawing")).to_have_count(1)
        waiting = agent.listen(plan)
        canvas.comment_on("Switch all customers", "Start small")
        canvas.button("Request changes").click()
        assert [item["text"] for item in result_of(waiting)["items"]] == ["Start small", ""]

        plan.write_text(plan.read_text().replace("Switch all customers", "Switch a few customers"))
        waiting = agent.listen(plan, "--reply", "Revised.")
        expect(canvas.changes).to_have_text("1 change")
        assert agent.run("check", plan, exits=1)["status"] == "unapproved"
        canvas.approve()
        assert result_of(waiting)["items"][0]["verdict"] == "approve"
    assert agent.run("check", plan)["approvedRevision"] == 2
