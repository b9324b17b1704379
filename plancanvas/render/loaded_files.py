"""Lists the files that a plan's own markup loads. What its scripts and styles load is known only once they do."""

from html.parser import HTMLParser

from plancanvas.plan.assets import local_path
from plancanvas.render.document import Document

_LOADING_ATTRIBUTES = {
    "link": ("href",),
    "object": ("data",),
    "video": ("src", "poster"),
    "image": ("href", "xlink:href"),
}
_LOADING_ATTRIBUTES |= dict.fromkeys(("img", "script", "iframe", "embed", "audio", "source", "track"), ("src",))


class _AddressFinder(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        # This holds each address, with its line in the HTML and its source line within a rendered block.
        self.found: list[tuple[str, int, int]] = []
        self._block_line = 0
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        first = (attributes.get("data-l") or "").partition("-")[0]
        self._block_line = int(first) if first.isdecimal() else self._block_line
        addresses = filter(None, map(attributes.get, _LOADING_ATTRIBUTES.get(tag, ())))
        self.found += [(address, self.getpos()[0], self._block_line) for address in addresses]


def loaded_files(plan: Document) -> dict[str, int]:
    """Map the path of each loaded file to the first line that names it."""
    named = [
        (local_path(part.path, address), part.offset + line)
        for part in plan.source.parts
        for address, line in _addresses(plan.member(part))
    ]
    return {path: line for path, line in reversed(named) if path}


def _addresses(document: Document) -> list[tuple[str, int]]:
    if document.source.format == "html":
        return [(address, line) for address, line, _ in _AddressFinder(document.source.text).found]
    blocks = (block for block in document.blocks if "<img" in block.content.html)
    return [
        (address, block.first + line)
        for block in blocks
        for address, _, line in _AddressFinder(block.content.html).found
    ]
