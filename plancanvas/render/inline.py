"""Writes the inline content of a paragraph, heading or cell as HTML that knows its position in the source."""

import re
from bisect import bisect_left
from html import escape

from markdown_it.token import Token
from markdown_it.utils import EnvType

from plancanvas.render import raw_html
from plancanvas.render.located import LocatedText
from plancanvas.render.maths import mathml
from plancanvas.render.parser import plan_parser
from plancanvas.render.text import SEAM, UNSPACED, WRAP_BREAK, code_point, visible

# A longer paragraph is data, not prose, and is shown as typed.
MAX_INLINE_CHARS = 100_000

_LABEL = r"(?:\*\*|__)[^*\n]{1,60}(?:[:：](?:\*\*|__)|(?:\*\*|__)[:：])|[A-Z][\w -]{0,24}: "
_LABELLED_LINE = re.compile(rf"[^\w\s*]{{0,2}} *(?:{_LABEL})")
_BOLD_LINE = re.compile(r"\*\*[^*]+\*\*[:：]?\s*")
_SECTION_LINE = re.compile(r"\s*\[([^\W\d_a-z][\w &/-]{1,40})\]\s*")
# These characters look like a space, but Markdown does not take them for one.
_FALSE_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
# This matches what would start a heading, an item or a task, if all its spaces were real ones.
_BLOCK_MARKER = re.compile(r"^[^\S\n]*(?:#{1,6}|[-*+]|\d{1,9}[.)]|\[[\sxX]\])[^\S\n]", re.M)


class InlineWriter:
    """Parses and writes one piece of inline content.

    markdown-it gives inline tokens no position, so the writer searches the content for each token's text, left to
    right.
    """

    def __init__(self, located: LocatedText, env: EnvType, is_paragraph: bool = False) -> None:
        self._located = located
        self._content = located.content
        self._references = env.get("references", ())
        self._false_spaces = _false_spaces(self._content) if is_paragraph else []
        self._offset = 0
        self._links: list[Token] = []
        self._tokens: list[Token] = []
        if len(self._content) <= MAX_INLINE_CHARS:
            md = plan_parser()
            md.inline.parse(self._content, md, env, self._tokens)

    def html(self) -> str:
        if not self._tokens:
            return self._located.html(0, len(self._content))
        written = [self._write(token) for token in self._tokens]
        pairing = raw_html.Pairing()
        for piece in written:
            if isinstance(piece, raw_html.Tag):
                pairing.add(piece)
        return "".join(
            piece if isinstance(piece, str) else raw_html.tag_html(piece, self._located) for piece in written
        )

    def plain(self) -> str:
        """Return the words without markup, for the table of contents."""
        shown = (token for token in self._tokens if not token.content.startswith(("<a ", "</")))
        return " ".join("".join(" " if token.tag == "br" else token.content for token in shown).split())

    def _take(self, text: str) -> tuple[int, int]:
        """Move past the next occurrence of `text`, and return its range. The range is empty if there is none."""
        start = self._content.find(text, self._offset)
        if start < 0:
            return self._offset, self._offset
        self._offset = start + len(text)
        return start, self._offset

    def _write(self, token: Token) -> str | raw_html.Tag:
        match token.type:
            case "text":
                start, end = self._take(token.content)
                return self._text(start, end) if end > start else visible(token.content)
            case "text_special":
                return self._located.stand_in(token.content, *self._take(token.markup))
            case "softbreak" | "hardbreak":
                newline, _ = self._take("\n")
                if token.type == "hardbreak":
                    return "<br>\n"
                if self._is_meant_as_break(newline):
                    return WRAP_BREAK + "\n"
                sides = self._content[newline - 1 : newline] + self._content[newline : newline + 80].lstrip()[:1]
                return SEAM if len(UNSPACED.findall(sides)) == 2 else "\n"
            case "code_inline":
                return self._code(token)
            case "html_inline":
                return raw_html.read_tag(token.content, self._take(token.content)[0], raw_html.INLINE_TAGS)
            case "link_open":
                self._links.append(token)
                if token.markup != "autolink":
                    self._take("[")
                return f'<a href="{escape(str(token.attrs["href"]))}">'
            case "link_close":
                return self._close_link(token)
            case "image":
                return self._image(token)
            case "wiki_link" | "wiki_picture":
                return self._wiki(token)
            case "maths":
                return self._maths(token)
            case "footnote_ref":
                label = token.meta["label"]
                start, end = self._take(f"[^{label}]")
                text = self._located.html(start + 2, end - 1)
                return f'<sup class="footnote-ref"><a href="#fn-{escape(label)}">{text}</a></sup>'
        self._take(token.markup)
        return f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"

    def _text(self, start: int, end: int) -> str:
        """Write that range of the content, with each false space in it shown as its code point."""
        parts = []
        for at in self._false_spaces[bisect_left(self._false_spaces, start) : bisect_left(self._false_spaces, end)]:
            parts += [self._located.html(start, at), code_point(self._content[at], *self._located.position(at))]
            start = at + 1
        return "".join(parts) + self._located.html(start, end)

    def _is_meant_as_break(self, newline: int) -> bool:
        """Return whether this line end is shown. Prose flows, but `**Owner:** x` above `**Size:** y` is two lines."""
        above = self._content[self._content.rfind("\n", 0, newline) + 1 : newline]
        label = _LABELLED_LINE.match(self._content, newline + 1)
        if label and ("**" in label[0] or _LABELLED_LINE.match(above.lstrip())):
            return True
        below = self._content[newline + 1 : newline + 60].partition("\n")[0]
        return bool(_BOLD_LINE.fullmatch(above)) or any(map(self._is_section, (above, below)))

    def _is_section(self, line: str) -> bool:
        """Return whether the line is a heading as Cline writes it, such as `[Overview]`, and not a defined link."""
        found = _SECTION_LINE.fullmatch(line)
        return found is not None and found[1].upper() not in self._references

    def _code(self, token: Token) -> str:
        start = self._take(token.markup)[1]
        closer = re.compile(f"(?<!`){token.markup}(?!`)").search(self._content, start)
        if not closer:
            return f"<code>{visible(token.content)}</code>"
        self._offset = closer.end()
        padding = (closer.start() - start - len(token.content)) // 2
        return f"<code>{self._located.html(start + padding, closer.start() - padding)}</code>"

    def _close_link(self, token: Token) -> str:
        opener = self._links.pop()
        if opener.markup == "autolink":
            return "</a>"
        start, self._offset = self._offset, token.meta["end"]
        is_blank = self._content[:start].rstrip().endswith("[")
        # A link without text would be invisible, so its target is shown.
        if is_blank:
            return self._located.as_source_text(start, self._offset) + "</a>"
        return "</a>" + self._title(opener)

    def _title(self, token: Token) -> str:
        """Write the title of a link or picture. A reference link's title is shown with its definition instead."""
        title = "" if "label" in token.meta else str(token.attrs.get("title", ""))
        # The title may be escaped or span lines, so it is placed at the link's last character.
        shown = self._located.stand_in(title, self._offset - 1, self._offset)
        return f' <span class="source-text">{shown}</span>' if title else ""

    def _image(self, token: Token) -> str:
        start = self._take("![")[1]
        self._offset = token.meta["end"]
        words = raw_html.caption(self._located.html(start, start + len(token.content)) + self._title(token))
        image = f'<img src="{escape(str(token.attrs["src"]))}" alt="{escape(token.content)}">'
        return f'<span class="picture">{image}{words}</span>'

    def _wiki(self, token: Token) -> str:
        self._offset, address = token.meta["end"], escape(str(token.attrs["href"]))
        words = self._located.html(*token.meta["words"])
        if token.type == "wiki_link":
            return f'<a href="{address}">{words}</a>'
        return (
            f'<span class="picture"><img src="{address}" alt="{escape(token.content)}">{raw_html.caption(words)}</span>'
        )

    def _maths(self, token: Token) -> str:
        start, end = self._take(token.markup)
        formula = mathml(token.content, token.info == "display")
        if formula is None:
            return self._located.html(start, end)
        line, column = self._located.position(start)
        width = len(token.markup.partition("\n")[0])
        return f'<span data-p="{line}:{column}" data-w="{width}">{formula}</span>'


def _false_spaces(paragraph: str) -> list[int]:
    """Return the offsets of the spaces that keep a line from being a heading, an item or a task."""
    markers = _BLOCK_MARKER.finditer(paragraph)
    return [space.start() for marker in markers for space in _FALSE_SPACE.finditer(paragraph, *marker.span())]
