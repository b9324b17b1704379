"""Renders the Markdown that is shown in the shell: messages, and files of the repository.

The shell holds the reviewer's secret, so this Markdown gets no raw HTML and no images.
"""

from collections.abc import Sequence
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from plancanvas.host.budget import OverBudget
from plancanvas.render.allowance import as_block
from plancanvas.render.front_matter import front_matter_length


@cache
def _parser(breaks: bool) -> MarkdownIt:
    parser = MarkdownIt("js-default", {"breaks": breaks}).disable(["image", "reference"] if breaks else [])
    parser.add_render_rule("image", _picture_by_name)
    return parser.use(gfm_autolink_plugin)


def _picture_by_name(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    return f"<em>[{escape(tokens[index].content or str(tokens[index].attrs['src']))}]</em>"


def render_message(text: str) -> str:
    return _render(text, breaks=True)


def render_outside_document(text: str) -> str:
    """Render a Markdown file of the repository for the side pane. Its front matter is shown as code."""
    lines = text.split("\n")
    front_matter_lines = front_matter_length(lines)
    return _render(
        "\n".join([*(f"    {line}" for line in lines[:front_matter_lines]), *lines[front_matter_lines:]]), breaks=False
    )


def _render(text: str, breaks: bool) -> str:
    try:
        html: str = as_block(len(text), lambda: _parser(breaks).render(text))
    except OverBudget:
        html = f"<pre><code>{escape(text)}</code></pre>"
    # Text is escaped, so these can only be the renderer's own tags.
    return (
        html.replace('<a href="', '<a target="_blank" rel="noopener noreferrer" href="')
        .replace("<pre>", '<pre tabindex="0">')
        .replace(' style="text-align:', ' align="')
    )
