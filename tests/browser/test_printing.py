"""A PDF has every word, whole diagrams, the comments if wanted, and the receipt."""

import io
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.support import until
from tests.support.canvas import launch_chromium
from tests.support.reviewer import comment

WORDS = [f"w{number}x" for number in range(400)]
CHAIN = " --> ".join(WORDS[300:320])
MARKDOWN = "\n\n".join([*WORDS[:280], f"```\n{' '.join(WORDS[280:300])} {'-' * 200} {WORDS[320]}\n```"])
MARKDOWN += f"\n\n```mermaid\nflowchart LR\n{CHAIN}\n```\n\n"
MARKDOWN += f"|{'|'.join(WORDS[321:330])}|\n{'|-' * 9}|\n\n{' '.join(WORDS[330:])}\n"


def paragraphs(words):
    return "".join(f"<p>{word}</p>" for word in words)


HTML = f"""<!doctype html><div style="min-height: 100vh">{paragraphs(WORDS[:5])}</div>
<div style="height: 200px; overflow: auto">{paragraphs(WORDS[5:150])}</div>
<section hidden>{paragraphs(WORDS[150:200])}</section><details>{paragraphs(WORDS[200:250])}</details>
<pre style="overflow: auto">{" ".join(WORDS[250:300])}</pre>
<style>@media (width < 900px) {{ aside {{ display: none }} }}</style><aside>{WORDS[300]}</aside>
<div style="max-height: 0; overflow: hidden">{WORDS[301]}</div><p style="visibility: hidden">{WORDS[302]}</p>
<div style="overflow-x: auto"><svg viewBox="0 0 900 20" style="min-width: 900px">
<text x="850" y="15">{WORDS[303]}</svg></div>
{paragraphs(WORDS[304:])}"""


@pytest.fixture(scope="module")
def chromium(playwright):
    """The headless shell leaves a frame in another process out of its PDFs."""
    with launch_chromium(playwright, programs=("chromium", "google-chrome")) as whole:
        yield whole


def printed(page):
    return "".join("".join(each.extract_text().split()) for each in PdfReader(io.BytesIO(page.pdf())).pages)


@pytest.mark.parametrize(("text", "name"), [(MARKDOWN, "plan.md"), (HTML, "plan.html")], ids=["Markdown", "HTML"])
def test_the_browsers_own_print_has_it_all(agent, review, text, name):
    plan, canvas = review(text, name=name)
    if name == "plan.md":
        canvas.frame.get_by_role("button", name="Zoom in").dblclick()
    canvas.person.send(comment("Too long", 1))
    canvas.approve()
    expect(canvas.banners).to_contain_text("You approved")
    until(
        lambda: canvas.page.locator("#stage").evaluate(
            "stage => parseFloat(stage.style.getPropertyValue('--plan-height')) > 9000"
        )
    )
    paper = printed(canvas.page)
    assert [word for word in WORDS if word not in paper] == []
    assert re.search(f"Approvedon.*{agent.run('check', plan)['sha256']}", paper)
    assert "Toolong" not in paper
    canvas.button("Settings").click()
    canvas.page.get_by_label("Print the comments too").check()
    assert "Reviewer:Toolong" in printed(canvas.page)


def test_our_own_print_says_where_the_text_is_not_the_approved_one(review):
    plan, canvas = review()
    canvas.approve()
    expect(canvas.button("Withdraw approval")).to_be_visible()
    plan.write_text("# Another\n")
    expect(canvas.text("Another")).to_be_visible()
    expect(canvas.banners).to_contain_text("departs")
    canvas.body.evaluate("() => { window.print = () => {} }")
    canvas.page.keyboard.press("ControlOrMeta+p")
    expect(canvas.frame.locator("plancanvas-appendix")).to_contain_text("not what was approved")
