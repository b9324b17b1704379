"""Every example of the CommonMark and GFM specifications, but for the differences that docs/rendering.md lists."""

import re
from html.parser import HTMLParser

import pytest

from plancanvas.render.parser import plan_parser
from tests.support import CORPUS, needs_corpus
from tests.support.rendering import html_of

EXAMPLE = re.compile(r"^`{32} example[^\n]*\n(.*?)^\.\n(.*?)^`{32}$", re.M | re.S)
WRAPPERS = {"span", "div", "figure"}
ADDITIONS = {"definition", "caption", "source-text"}
ATTRIBUTES = {"href", "src", "align", "start", "checked"}
VOID = {"img", "br", "hr", "input"}

# The reason, and the examples that it excuses.
DIFFERENCES = {
    "bare addresses are links, as in GitHub's dialect": {"commonmark": [610, 613, 614], "gfm": [616, 619, 620]},
    "stars between letters or digits multiply": {"commonmark": [358, 431], "gfm": [365, 438]},
    "a no-break space after a marker is named": {"commonmark": [355], "gfm": [363]},
    "a row's surplus cells are kept": {"gfm": [204]},
    "a bare ftp:// address is not a link": {"gfm": [628]},
    "a comment is what the newer CommonMark says it is": {"gfm": [645, 646]},
    "there is no tag filter, since any such tag stands as typed": {"gfm": [653]},
}


class Outline(HTMLParser):
    """Structure and text, without our wrappers and what we show in addition."""

    def __init__(self, html):
        super().__init__()
        self.parts, self._skipping, self._in_code = [], 0, False
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        if self._skipping or tag == "figcaption" or ADDITIONS & set((attributes.get("class") or "").split()):
            self._skipping += tag not in VOID
        elif tag not in WRAPPERS:
            kept = sorted(f"{name}={value or ''}" for name, value in attrs if name in ATTRIBUTES)
            self.parts.append(f"\0<{' '.join(['del' if tag == 's' else tag, *kept]).removesuffix(' start=1')}>\0")
            self._in_code |= tag == "pre"

    def handle_endtag(self, tag):
        if self._skipping:
            self._skipping -= 1
        elif tag not in WRAPPERS | VOID:
            self.parts.append(f"\0</{'del' if tag == 's' else tag}>\0")
            self._in_code &= tag != "pre"

    def handle_data(self, data):
        if not self._skipping:
            self.parts.append(repr(data)[1:-1].replace(" ", "␣").replace("\\'", "'") if self._in_code else data)

    def __str__(self):
        return re.sub(r"\s*\0\s*", "", " ".join("".join(self.parts).split()))


def as_specified(markdown, expected):
    # Most raw HTML is shown as typed, so there it is the parse that is compared. Elsewhere it is the page.
    md = plan_parser()
    tokens = [token for token in md.parse(markdown) if token.type != "definition"]
    has_raw_html = any(each.type.startswith("html_") for token in tokens for each in (token, *(token.children or ())))
    ours = md.renderer.render(tokens, md.options, {}) if has_raw_html else html_of(markdown)
    return str(Outline(ours)) == str(Outline(expected))


@needs_corpus
@pytest.mark.parametrize("name", ["commonmark", "gfm"])
def test_examples_parse_as_specified(name):
    examples = EXAMPLE.findall((CORPUS / f"spec/{name}-spec.txt").read_text().replace("→", "\t"))
    assert len(examples) > 650
    differing = {number for number, example in enumerate(examples, 1) if not as_specified(*example)}
    assert differing == {number for excused in DIFFERENCES.values() for number in excused.get(name, ())}
