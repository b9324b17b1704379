"""Renders an HTML plan in two forms: its own page with the annotation layer added, and its text alone as blocks."""

import re
from contextlib import suppress
from html import unescape
from itertools import groupby

from plancanvas.host.budget import OverBudget
from plancanvas.render.document import Block, Document, Heading, Rendered
from plancanvas.render.elements import HEADINGS, OWN_LINE, UNPRINTED, Element, Text, Tree
from plancanvas.render.text import html_text, lines_attribute
from plancanvas.review.source import Source

_PROLOGUE = re.compile(r"(?:\s++|<!--.*?-->|<!doctype[^>]*>|<\?[^>]*>|<html\b[^>]*>|<head(?:\s[^>]*)?>)*+", re.I | re.S)
# A browser follows these hints whatever the page's policy says.
_CONNECTION_HINT = re.compile(r"""<link(?=\s[^<>]*\brel\s*=\s*["']?[\w\s-]*(?:preconnect|dns-prefetch))""", re.I)


def annotated_page(source: Source, layer: str, offset: int = 0) -> str:
    """Return the page with `layer` ahead of its own scripts, and each element's place in the source as `data-pc`.

    `offset` is the number of lines that stand above this document in a folder.
    """
    insertions = []
    with suppress(OverBudget):
        for element in Tree(source.text).elements:
            place = ",".join(map(str, source.span(*source.trimmed(element.start, element.end)).shifted(offset)))
            added = f' data-pc="{place}"'
            # The first of two equal attributes wins. The plan's own policy would shut the layer out.
            if (element.attributes.get("http-equiv") or "").lower() == "content-security-policy":
                added += ' http-equiv=""'
            if element.tag != "script":
                insertions.append((element.start + 1 + len(element.tag), added))
    parts, done = [], 0
    for at, added in sorted(insertions):
        parts += [source.text[done:at], added]
        done = at
    return guarded_page("".join(parts) + source.text[done:], layer)


def guarded_page(html: str, scripts: str) -> str:
    """Return the page with `scripts` ahead of its own, and without the hints that would contact another host."""
    prologue = _PROLOGUE.match(html)
    start = prologue.end() if prologue else 0
    # The first of two equal attributes wins.
    return html[:start] + scripts + _CONNECTION_HINT.sub("<link rel=x", html[start:])


def render_html_text(source: Source) -> Document:
    """Return the page's printed text as plain blocks, one for each element that starts a line."""
    tree = Tree(source.text)
    title = next((tree.text_of(element) for element in tree.elements if element.tag == "title"), "")
    printed = (text for text in tree.texts if text.parent.tag not in UNPRINTED)
    blocks = []
    for container, group in groupby(printed, key=_container):
        texts = list(group)
        if any(source.text[text.start : text.end].strip() for text in texts):
            blocks.append(_text_block(source, container.tag, texts))
    return Document(source, blocks, declared_title=title)


def _container(text: Text) -> Element:
    element = text.parent
    while element.parent and element.tag not in OWN_LINE:
        element = element.parent
    return element


def _text_block(source: Source, tag: str, texts: list[Text]) -> Block:
    extents = [source.trimmed(text.start, text.end) for text in texts]
    extents = [(start, end) for start, end in extents if end > start]
    first, last = source.position(extents[0][0])[0], source.position(extents[-1][1])[0]
    parts = []
    for text in texts:
        line, column = source.position(text.start)
        pieces = enumerate(source.text[text.start : text.end].split("\n"), line)
        runs = (
            html_text(piece, at - first, column if at == line else 0) if piece.strip() else piece
            for at, piece in pieces
        )
        parts.append("\n".join(runs))
        if text.parent.tag in ("td", "th"):
            parts.append(" ")
    shown_tag = tag if tag in HEADINGS or tag == "pre" else "p"
    words = " ".join(unescape("".join(source.text[text.start : text.end] for text in texts)).split())
    headings = (Heading(0, int(tag[1]), words),) if tag in HEADINGS else ()
    html = f"<{shown_tag} {lines_attribute(0, last - first)}>{''.join(parts)}</{shown_tag}>"
    return Block(first, last, Rendered.of(html, headings))
