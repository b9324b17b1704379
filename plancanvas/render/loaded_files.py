"""The files that a plan's own markup loads. What its scripts and styles load is known only once they do."""

import posixpath
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

from plancanvas.render.document import Document

_LOADING = {"link": ("href",), "object": ("data",), "video": ("src", "poster"), "image": ("href", "xlink:href")}
_LOADING |= dict.fromkeys(("img", "script", "iframe", "embed", "audio", "source", "track"), ("src",))


class _Finder(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        # Each address, with its line in the HTML, and its line within a rendered block.
        self.found: list[tuple[str, int, int]] = []
        self._block_line = 0
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        first = (attributes.get("data-l") or "").partition("-")[0]
        self._block_line = int(first) if first.isdecimal() else self._block_line
        addresses = filter(None, map(attributes.get, _LOADING.get(tag, ())))
        self.found += [(address, self.getpos()[0], self._block_line) for address in addresses]


def loaded_files(document: Document) -> dict[str, int]:
    """Each path from the plan's folder, with the first line that names it."""
    if document.source.format == "html":
        named = [(address, line) for address, line, _ in _Finder(document.source.text).found]
    else:
        blocks = (block for block in document.blocks if "<img" in block.content.html)
        named = [
            (address, block.first + line) for block in blocks for address, _, line in _Finder(block.content.html).found
        ]
    return {path: line for address, line in reversed(named) if (path := _local_path(address))}


def _local_path(address: str) -> str:
    try:
        parts = urlsplit(address.strip())
    except ValueError:
        return ""
    is_local = parts.path and not (parts.scheme or parts.netloc or parts.path.startswith("/"))
    return posixpath.normpath(unquote(parts.path)) if is_local else ""
