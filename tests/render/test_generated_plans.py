"""What `test_specs.py` checks with the specifications' examples, where those are not at hand."""

import pytest
from markdown_it import MarkdownIt

from tests.render.test_specs import as_specified
from tests.support.generated import generated_markdown


@pytest.mark.parametrize("seed", range(20))
def test_a_plan_has_the_structure_that_a_stock_parser_gives_it(seed):
    text = generated_markdown(seed)
    assert as_specified(text, MarkdownIt("commonmark").enable("table").render(text))
