"""Cuts a rendered block into the units that are compared: paragraphs, items, rows, headings and code blocks.

Units are read from the renderer's HTML, so all that the page shows is compared, and Markdown is parsed in only one way.
"""

import re
from dataclasses import dataclass
from html import unescape
from typing import Literal, NamedTuple

from plancanvas.render.text import SEAM
from plancanvas.review.source import END_OF_LINE

# `tag` and `script` are parts of an HTML plan that print nothing. `syntax` is a line such as `|---|`, and
# `name` the line that a folder's document stands under.
Kind = Literal["text", "item", "heading", "row", "rule", "code", "formula", "tag", "script", "syntax", "name"]

# A span is a run of text or a line of code, and neither ends a unit.
_TAG = re.compile(r"<(/?)(?!span\b)([a-z][a-z0-9]*)([^>]*)>")
_LINES = re.compile(r' data-l="(\d+)-(\d+)"')
_CLASS = re.compile(r' class="([\w-]+)')
_COLUMNS = re.compile(r' data-columns="([^"]*)"')
_VOID = {"br", "hr", "img", "input"}
_CELL = re.compile(r"<t[dh] data-l[^>]*>")
_ADDRESS = re.compile(r'<(?:a href|img src)="([^"]*)"[^>]*>')
_ANY_TAG = re.compile(r"<[^>]*>")
_FRAMING = re.compile(r"</?(?:table|thead|tbody)>|<input [^>]*>")

FRONT_MATTER = "--- "

# These tables are keyed by an element's class, or else by its tag.
_KINDS: dict[str, Kind] = {"tr": "row", "hr": "rule", "code": "code", "diagram": "code", "source": "code"}
_KINDS |= {"formula": "formula", "document-name": "name", **{f"h{level}": "heading" for level in range(1, 7)}}
_SHAPES = {
    "blockquote": "> ",
    "alert": "> ",
    "footnote": "[^] ",
    "labelled": "<> ",
    "metadata": FRONT_MATTER,
    "hr": "***",
}
_SHAPES |= {"code": "```", "diagram": "```", "formula": "$$", **{f"h{n}": "#" * n + " " for n in range(1, 7)}}
_CONTAINERS = {"li", "task", "ul", "ol", "blockquote", "alert", "table", "footnote", "labelled"}


class Container(NamedTuple):
    """An item, list, quotation or table around a unit."""

    name: str
    first: int
    last: int


class Unit(NamedTuple):
    """The smallest piece that is compared. Its lines count from the block's first line, as they do in `html`."""

    first: int
    last: int
    kind: Kind
    # The unit's words, by which it is recognised in another revision.
    key: str = ""
    html: str = ""
    # The unit's kind and its containers, spelled as in Markdown: `> - ` is an item in a quotation.
    shape: str = ""
    containers: tuple[Container, ...] = ()
    keeps_spacing: bool = False
    # A row has the headings of its table here.
    columns: tuple[str, ...] = ()
    start_column: int = 0
    end_column: int = END_OF_LINE


def key_of(html: str) -> str:
    """Return the words and addresses in the HTML, with their spacing normalised."""
    words = _ANY_TAG.sub("", _ADDRESS.sub(r" \1 ", _CELL.sub(" | ", html.replace(SEAM, ""))))
    return " ".join(unescape(words).split())


def cell_keys(html: str) -> tuple[str, ...]:
    """Return the key of each cell in a row's HTML."""
    return tuple(map(key_of, _CELL.split(html)[1:]))


def units_of(html: str) -> tuple[Unit, ...]:
    return tuple(_Cutter(html).units)


@dataclass
class _OpenElement:
    """An open element that has lines of its own."""

    name: str
    first: int
    last: int
    depth: int
    keeps_spacing: bool
    units_before: int


class _Cutter:
    """Walks a block's tags, and cuts off a unit wherever an element with `data-l` opens or closes."""

    def __init__(self, html: str) -> None:
        self.units: list[Unit] = []
        self._open_elements: list[_OpenElement] = []
        self._columns: tuple[str, ...] = ()
        self._uncut = ""
        self._next_line = 0
        depth = done = 0
        for tag in _TAG.finditer(html):
            is_closing, name, attributes = tag.groups()
            lines = None if is_closing or name in ("td", "th") else _LINES.search(attributes)
            if lines:
                self._uncut += html[done : tag.start()]
                done = tag.end()
                self._open(name, attributes, int(lines[1]), int(lines[2]), depth)
            if is_closing:
                depth -= 1
            elif name not in _VOID:
                depth += 1
            if self._open_elements and self._open_elements[-1].depth == depth:
                self._uncut += html[done : tag.start()]
                done = tag.end()
                self._close()

    def _open(self, tag: str, attributes: str, first: int, last: int, depth: int) -> None:
        # Content on the element's own first line, such as a footnote's label, joins the element's first unit.
        if self._has_content() and self._next_line < first:
            self._cut(first - 1)
        self._next_line = first
        css_class = _CLASS.search(attributes)
        name = css_class[1] if css_class else tag
        keeps_spacing = _KINDS.get(name) == "code" or 'class="as-typed"' in attributes
        self._open_elements.append(_OpenElement(name, first, last, depth, keeps_spacing, len(self.units)))
        if name == "table":
            # A later piece of a long table has no heading row, and names its columns in an attribute.
            columns = _COLUMNS.search(attributes)
            self._columns = tuple(unescape(columns[1]).split("\t")) if columns else ()

    def _close(self) -> None:
        element = self._open_elements[-1]
        if self._has_content() or len(self.units) == element.units_before:
            self._cut(element.last)
        self._uncut, self._next_line = "", element.last + 1
        self._open_elements.pop()

    def _has_content(self) -> bool:
        return bool(_FRAMING.sub("", self._uncut).strip())

    def _cut(self, last: int) -> None:
        """Make a unit of the HTML that has gathered since the last cut. The unit ends on the line `last`."""
        element = self._open_elements[-1]
        html = self._uncut
        if element.name == "tr":
            html = _FRAMING.sub("", html)
            self._columns = self._columns or cell_keys(html)
        starts_item = any(self._is_starting_item(each) for each in self._open_elements)
        unit = Unit(
            first=min(self._next_line, last),
            last=last,
            kind=_KINDS.get(element.name, "item" if starts_item else "text"),
            key=key_of(html),
            html=html,
            shape=self._shape(),
            containers=tuple(
                Container("li" if each.name == "task" else each.name, each.first, each.last)
                for each in self._open_elements
                if each.name in _CONTAINERS
            ),
            keeps_spacing=element.keeps_spacing,
            columns=self._columns if element.name == "tr" else (),
        )
        self.units.append(unit)
        self._uncut = ""

    def _is_starting_item(self, element: _OpenElement) -> bool:
        """Return whether the element is a list item that has no unit yet."""
        return element.name in ("li", "task") and element.units_before == len(self.units)

    def _shape(self) -> str:
        shape, bullet = "", "- "
        for element in self._open_elements:
            if element.name in ("ul", "ol"):
                bullet = "- " if element.name == "ul" else "1. "
            elif self._is_starting_item(element):
                shape += bullet + ("[ ] " if element.name == "task" else "")
            else:
                shape += "  " if element.name in ("li", "task") else _SHAPES.get(element.name, "")
        return shape
