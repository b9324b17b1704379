"""The agent's messages. They stand in the shell, beside the secret, so they get no raw HTML and no images."""

from functools import cache, lru_cache

from markdown_it import MarkdownIt
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("js-default", {"breaks": True}).disable(["image", "reference"]).use(gfm_autolink_plugin)


@lru_cache(maxsize=256)
def render_message(text: str) -> str:
    html: str = _parser().render(text)
    # Text is escaped, so these can only be the renderer's own tags.
    return (
        html.replace('<a href="', '<a target="_blank" rel="noopener noreferrer" href="')
        .replace("<pre>", '<pre tabindex="0">')
        .replace(' style="text-align:', ' align="')
    )
