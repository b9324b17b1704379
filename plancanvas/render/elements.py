"""Parses HTML into lists of elements, texts and comments, each with its offsets in the source."""

from collections import Counter
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser

from plancanvas.render.allowance import as_document
from plancanvas.review.source import Source

_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_CELLS = {"td", "th"}
_ROWS = _CELLS | {"tr"}
_SECTIONS = _ROWS | {"thead", "tbody", "tfoot"}
HEADINGS = {f"h{level}" for level in range(1, 7)}
BLOCKS = HEADINGS | {"article", "aside", "blockquote", "details", "div", "dl", "fieldset", "figure", "footer"}
BLOCKS |= {"form", "header", "hr", "main", "nav", "ol", "p", "pre", "section", "table", "ul"}
# For each start tag, the open elements that it closes implicitly.
_IMPLICITLY_CLOSES = {tag: {"p"} for tag in BLOCKS} | {
    "body": {"head"},
    "li": {"li", "p"},
    "option": {"option"},
    "tr": _ROWS | {"p"},
    **{tag: {"dt", "dd", "p"} for tag in ("dt", "dd")},
    **{tag: _CELLS | {"p"} for tag in _CELLS},
    **{tag: _SECTIONS | {"p"} for tag in ("tbody", "tfoot")},
}
# A browser starts a new line for these elements.
OWN_LINE = BLOCKS | {"li", "tr", "dt", "dd", "summary", "caption", "figcaption", "button", "text"}
UNPRINTED = {"script", "style", "title"}
# Browsers stop nesting here too.
MAX_DEPTH = 512


@dataclass(eq=False)
class Element:
    """An element at `start:end` of the source, with `content_start:content_end` between its tags."""

    tag: str
    attributes: dict[str, str | None]
    parent: "Element | None"
    start: int
    end: int
    nth_of_type: int = 1
    content_start: int = 0
    content_end: int = 0
    child_tags: Counter[str] = field(default_factory=Counter)

    def lineage(self) -> list["Element"]:
        """Return the element's ancestors, outermost first, and then the element itself."""
        chain, element = [], self
        while element.parent:
            chain.append(element)
            element = element.parent
        return chain[::-1]


@dataclass
class Text:
    parent: Element
    start: int
    end: int


@dataclass
class Comment:
    """A comment, a doctype or a processing instruction."""

    parent: Element
    start: int
    end: int


class Tree(HTMLParser):
    """The parsed form of some HTML. The constructor parses it, and may raise OverBudget."""

    CDATA_CONTENT_ELEMENTS = ("script", "style", "textarea", "title", "xmp", "iframe")  # type: ignore[misc]

    def __init__(self, html: str) -> None:
        super().__init__()
        self.source = Source(html, "html")
        self.elements: list[Element] = []
        self.texts: list[Text] = []
        self.comments: list[Comment] = []
        self._open = [Element("", {}, None, 0, len(html))]
        as_document(len(html), self._read)

    def _read(self) -> None:
        self.feed(self.source.text)
        self.close()

    def text_of(self, element: Element) -> str:
        """Return the words inside the element, without scripts and styles."""
        inside = (text for text in self.texts if element.start <= text.start < element.end)
        html = self.source.text
        words = (html[text.start : text.end] for text in inside if text.parent.tag not in ("script", "style"))
        return " ".join(unescape("".join(words)).split())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start = self._advance()
        while self._open[-1].tag in _IMPLICITLY_CLOSES.get(tag, ()):
            self._close(start, start)
        parent = self._open[-1]
        parent.child_tags[tag] += 1
        raw, end = self.get_starttag_text() or "", len(self.source.text)
        # A browser takes the first of two attributes with one name.
        element = Element(tag, dict(reversed(attrs)), parent, start, end, parent.child_tags[tag], start + len(raw), end)
        self.elements.append(element)
        if tag in _VOID or raw.endswith("/>") or len(self._open) > MAX_DEPTH:
            element.end = element.content_end = element.content_start
        else:
            self._open.append(element)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        start = self._advance()
        if any(element.tag == tag for element in reversed(self._open)):
            while self._open[-1].tag != tag:
                self._close(start, start)
            self._close(start, self.source.text.find(">", start) + 1)

    def handle_data(self, data: str) -> None:
        start = self._advance()
        self.texts.append(Text(self._open[-1], start, len(self.source.text)))

    def handle_comment(self, data: str) -> None:
        start = self._advance()
        self.comments.append(Comment(self._open[-1], start, len(self.source.text)))

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # The standard library asserts on `<![x`; a browser reads it as a comment.
        return self.parse_bogus_comment(i)

    def _close(self, content_end: int, end: int) -> None:
        element = self._open.pop()
        element.content_end, element.end = content_end, end

    def _advance(self) -> int:
        """Return the offset that the parser has reached, and end the last text or comment there."""
        line, column = self.getpos()
        offset = self.source.line_starts[line - 1] + column
        for last in self.texts[-1:] + self.comments[-1:]:
            last.end = min(last.end, offset)
        return offset
