"""What is checked on the corpus's plans, where those are not at hand."""

import pytest

from tests.support.generated import generated_html, generated_markdown
from tests.support.rendering import missing_words

LAYOUT = """() => [...document.body.querySelectorAll("*")]
    .map((element) => JSON.stringify(element.getBoundingClientRect()))"""


def test_a_plan_shows_all_its_words(review):
    text = generated_markdown(seed=1, blocks=100).replace("(/to)", "(#)").replace("&amp;", "&").replace("1. ", "-  ")
    _, canvas = review(text)
    assert missing_words(text, canvas.body.inner_text()) == []


@pytest.mark.parametrize("seed", range(3))
def test_a_page_looks_as_it_does_when_opened_directly(browser, review, seed):
    _, canvas = review(generated_html(seed), name="plan.html")
    frame = canvas.page.locator("iframe").element_handle().content_frame()
    direct = browser.context.new_page()
    direct.set_viewport_size(frame.evaluate("({width: innerWidth, height: innerHeight})"))
    direct.set_content(generated_html(seed))
    assert frame.evaluate(LAYOUT) == direct.evaluate(LAYOUT)
