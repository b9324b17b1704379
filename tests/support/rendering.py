"""Reads rendered blocks back, for the tests of rendering."""

import re
from html import unescape
from html.parser import HTMLParser

from plancanvas.plan.file import plan_text
from plancanvas.render.plan import render_plan
from plancanvas.review.source import Source

_RUN = re.compile(r'<span data-p="(\d+):(\d+)"(?: class="[^"]*")?>([^<]*)</span>')
_MATHS = re.compile(r"\$\$.*?\$\$|\$[^$\n]+\$|```math.*?```", re.S)
_TARGET = re.compile(r"\]\((?:[^()]|\([^)]*\))*\)|\]\[[^\]]*\]|(?:href|src)=\S+")
_LIVE_MARKUP = re.compile(
    r"</?(?:details|summary|br|img|sub|sup|kbd|b|i|p|div|table|t[rdh]|thead|tbody|[uo]l|li|a|code|em|strong)\b[^>]*>"
    r"|&\w+;|\[[ xX~]\]|\[![A-Za-z]+\]|^[ >]*\d+[.)] ",
    re.M,
)


def document_of(text, format="markdown", previous=None):
    return render_plan(Source(plan_text(text if isinstance(text, bytes) else text.encode()), format), previous)


def html_of(text):
    return "".join(block.content.html for block in document_of(text).blocks)


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.pieces = [], []
        self.feed(html)
        self.close()
        self.text = "".join(self.pieces)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.pieces.append(data)

    def named(self, tag):
        return [attributes for name, attributes in self.tags if name == tag]


def parsed(text):
    return Parsed(html_of(text))


def missing_words(source, shown):
    """Markup that takes effect, link targets and TeX aside."""
    spoken = _LIVE_MARKUP.sub(" ", _TARGET.sub("] ", _MATHS.sub(" ", source)))
    return sorted({word for word in re.findall(r"[^\W_]+", spoken) if word not in shown})


def misplaced_runs(document):
    """The runs of text that do not stand in the source where they say."""
    lines = document.source.lines
    return [
        (block.first + int(line), text)
        for block in document.blocks
        for line, column, text in _RUN.findall(block.content.html)
        if text.strip()
        and not lines[block.first - 1 + int(line)][int(column) :].lstrip().startswith(unescape(text).lstrip())
    ]
