"""Handles HTML inside Markdown. A tag takes effect only if that hides nothing; every other tag is shown as typed."""

import re
from dataclasses import dataclass
from html import escape, unescape

from plancanvas.render.located import LocatedText
from plancanvas.render.text import html_text, lines_attribute

INLINE_TAGS = frozenset(
    ["a", "b", "br", "cite", "code", "del", "em", "i", "img", "ins", "kbd", "mark", "q", "s", "samp", "small"]
) | {"span", "strike", "strong", "sub", "sup", "tt", "u", "var"}
BLOCK_TAGS = frozenset(
    ["blockquote", "caption", "center", "dd", "details", "div", "dl", "dt", "figcaption", "figure", "hr", "li"]
) | {"ol", "p", "pre", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul"}
BLOCK_TAGS |= {f"h{level}" for level in range(1, 7)}
_VOID = {"br", "hr", "img"}

_NUMBER = re.compile(r"[1-9]\d{0,3}")
_SIZE = re.compile(r"[1-9]\d{1,3}(%|px)?")
# An address has no scheme, or one that is safe to follow.
_ADDRESS = re.compile(r"(?i:https?://|mailto:)\S+|[^:\s]+")
_ATTRIBUTES = {
    "align": re.compile(r"left|right|center"),
    "alt": re.compile(r".*", re.S),
    "colspan": _NUMBER,
    "height": _SIZE,
    "href": _ADDRESS,
    "open": re.compile(r"(open|true)?"),
    "rowspan": _NUMBER,
    "src": _ADDRESS,
    "start": _NUMBER,
    "title": re.compile(r".*", re.S),
    "width": _SIZE,
}
_ONLY_ON = {"alt": "img", "title": "img", "src": "img", "href": "a", "open": "details", "start": "ol"}

_ATTRIBUTE = re.compile(r"""\s+([^\s"'<>/=]++)(?:\s*=\s*(?:"([^"]*+)"|'([^']*+)'|([^\s"'=<>`]++)))?""")
_TAG = re.compile(rf"<(/?)([A-Za-z][A-Za-z0-9-]*+)((?:{_ATTRIBUTE.pattern})*+)\s*/?>")
_NEVER_SHOWN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)(?=[\s>]).*?(?:</\1>|\Z)", re.S | re.I)
_PIECE = re.compile(rf"{_NEVER_SHOWN.pattern}|{_TAG.pattern}", re.S | re.I)
_ANCHOR = re.compile(r"""<a\s+(?:id|name)=["']([\w.:-]+)["']\s*/?>""", re.I)


@dataclass
class Tag:
    """A tag, comment or script, at `start:end` of some content."""

    start: int
    end: int
    name: str = ""
    closing: bool = False
    # None if the tag or one of its attributes is not allowed.
    attributes: dict[str, str] | None = None
    # True once the tag is known to take effect: it is allowed, and is void or has its partner.
    is_live: bool = False


def read_tag(raw: str, start: int, allowed: frozenset[str]) -> Tag:
    """Parse the tag `raw`, which stands at the offset `start`. Only a tag named in `allowed` can take effect."""
    tag = Tag(start, start + len(raw))
    found = _TAG.fullmatch(raw)
    if found:
        tag.closing, tag.name = bool(found[1]), found[2].lower()
        pairs = [(name.lower(), unescape("".join(values))) for name, *values in _ATTRIBUTE.findall(found[3])]
        are_allowed = len(dict(pairs)) == len(pairs) and all(_is_allowed_attribute(tag.name, *pair) for pair in pairs)
        # The name is compared as typed, since upper case is a type parameter, as in Option<S>.
        if found[2] in allowed and are_allowed and not (tag.closing and pairs):
            tag.attributes = dict(pairs)
            tag.is_live = tag.name in _VOID and not tag.closing and (tag.name != "img" or "src" in tag.attributes)
    return tag


def find_tags(content: str) -> list[Tag]:
    pieces = _PIECE.finditer(content.rstrip())
    return [read_tag(found[0], found.start(), INLINE_TAGS | BLOCK_TAGS) for found in pieces]


class Pairing:
    """Makes live the tags that open and close within one container. A lone `<table>` is taken for a placeholder."""

    def __init__(self) -> None:
        self._open: list[tuple[Tag, int]] = []
        self._depths: dict[str, list[int]] = {}

    def add(self, tag: Tag, position: int = 0) -> int | None:
        """Add the next tag, found at `position`. If it completes a live pair, return the opening tag's position."""
        if not tag.name or tag.name in _VOID:
            return None
        depths = self._depths.setdefault(tag.name, [])
        if not tag.closing:
            depths.append(len(self._open))
            self._open.append((tag, position))
        elif depths:
            depth = depths[-1]
            opener, opener_position = self._open[depth]
            for unclosed, _ in self._open[depth:]:
                self._depths[unclosed.name].pop()
            del self._open[depth:]
            if opener.attributes is not None and tag.attributes is not None:
                opener.is_live = tag.is_live = True
                return opener_position
        return None


def tag_html(tag: Tag, located: LocatedText) -> str:
    if not tag.is_live or tag.attributes is None:
        return _as_typed(tag, located)
    if tag.closing:
        return f"</{tag.name}>"
    # A fold starts open: what is folded away would be approved unseen.
    attributes = tag.attributes | ({"open": ""} if tag.name == "details" else {})
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    if tag.name == "img":
        words = " · ".join(filter(None, map(attributes.get, ("alt", "title"))))
        alt = located.stand_in(words, tag.start, tag.start + len("<img")) if words else ""
        return f'<span class="picture"><img{written}>{caption(alt)}</span>'
    return f"<{tag.name}{written}>"


def caption(html: str) -> str:
    return f'<span class="caption">{html}</span>' if html else ""


def block_html(located: LocatedText, tags: list[Tag]) -> str:
    """Write the content of one HTML block. If no tag in it is live, the whole block is shown as typed."""
    is_markup = any(tag.is_live for tag in tags)
    end = len(located.content.rstrip())
    parts, done = [], 0
    for tag in tags:
        parts += [located.html(done, tag.start, html_text) if is_markup else located.html(done, tag.start)]
        parts.append(tag_html(tag, located))
        done = tag.end
    parts.append(located.html(done, end, html_text) if is_markup else located.html(done, end))
    if is_markup:
        return "".join(parts)
    lines = lines_attribute(located.position(0)[0], located.position(end)[0])
    return f'<div class="as-typed" {lines}>{"".join(parts)}</div>'


def _is_allowed_attribute(tag: str, name: str, value: str) -> bool:
    return name in _ATTRIBUTES and _ONLY_ON.get(name, tag) == tag and bool(_ATTRIBUTES[name].fullmatch(value))


def _as_typed(tag: Tag, located: LocatedText) -> str:
    """Write a tag as text. A placeholder such as `<name>` reads as prose, and any other tag is styled as source."""
    raw = located.content[tag.start : tag.end]
    anchor = _ANCHOR.fullmatch(raw)
    target = f'<a name="{anchor[1]}"></a>' if anchor else ""
    is_placeholder = tag.name and not tag.closing and "=" not in raw and raw[1 : 1 + len(tag.name)] != "span"
    if is_placeholder:
        return target + located.html(tag.start, tag.end)
    return target + located.as_source_text(tag.start, tag.end)
