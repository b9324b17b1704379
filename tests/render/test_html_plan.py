import re

from plancanvas.render.chat import render_message
from plancanvas.render.html_plan import annotated_page
from plancanvas.review.source import Source
from tests.support.rendering import Parsed, document_of

PAGE = """<!doctype html>
<html><head><title>Rollout</title>
<script>if (1 <b) x = "<p>"</script></head>
<body>
  <h1>Steps</h1>
  <ul><li>One &amp; two
  <li>Three</ul>
</body></html>
"""


def test_the_page_is_unchanged_but_for_the_layer_and_the_places():
    page = annotated_page(Source(PAGE, "html"), "<LAYER>")
    assert page.startswith("<!doctype html>")
    assert page.index("<LAYER>") < page.index("<script>")
    assert re.sub(r' data-pc="[\d,]+"', "", page).replace("<LAYER>", "") == PAGE
    assert [item["data-pc"] for item in Parsed(page).named("li")] == ["6,6,6,23", "7,2,7,11"]


def test_its_text_can_be_read_and_compared():
    document = document_of(PAGE, "html")
    assert (document.title, document.headings) == ("Rollout", [(5, 1, "Steps")])
    assert [(block.first, Parsed(block.content.html).text.strip()) for block in document.blocks] == [
        (5, "Steps"),
        (6, "One & two"),
        (7, "Three"),
    ]


def test_the_agents_markdown_has_no_raw_html_or_images():
    page = Parsed(render_message("**Done** <img src=x onerror=y> ![a](https://example.com/b.png) [c](javascript:d)"))
    assert {tag for tag, _ in page.tags} == {"p", "strong", "a"}
    assert [link["href"] for link in page.named("a")] == ["https://example.com/b.png"]
    assert "<img src=x onerror=y>" in page.text
