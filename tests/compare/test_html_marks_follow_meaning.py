"""The same rule for HTML plans, with html5lib's tree as the oracle."""

import random
import re
from collections import Counter

import html5lib
import pytest

from plancanvas.compare.carry import Comparison
from plancanvas.compare.changes import list_changes
from plancanvas.compare.segments import Segmented
from tests.compare.mutations import WORDS
from tests.support import CORPUS, needs_corpus

# What is found, and what it becomes.
MUTATIONS = {
    "word": (r"\b[a-z]{4,}(?= [a-z]+ )", r"\g<0>s"),
    "number": (r"(?<=[ (])\d+", r"\g<0>7"),
    "attribute": (r'(?<=\w=")[\w#]+', r"\g<0>x"),
    "new attribute": (r"<(?:p|li|div|td|section)(?=[ >])", r"\g<0> hidden"),
    "order": (r"(<li>[^<]*</li>)(\s*)(<li>[^<]*</li>)", r"\3\2\1"),
    "nesting": (r"(</section>)(\s*<p>[^<]*</p>)", r"\2\1"),
    "rewrapping": (r"(<(?:p|li)>[\w ,]+) ", r"\1\n   "),
    "padding": (r"</(?:p|li|tr|h2)>(?=\s*<(?:p|li|tr)>)", r"\g<0>\n\n  "),
    "quotes": (r'(<\w+ \w+=)"([\w-]+)"(?=>)', r"\1'\2'"),
}
COSMETIC = {"rewrapping", "padding", "quotes"}


def generated_page(chance):
    def words():
        return " ".join(chance.choices(WORDS, k=5))

    sections = [
        f'<section id="s{number}"><h2>{words()}</h2><p>{words()} <a href="#s0">{words()}</a> {number}</p>'
        f"<ul><li>{words()}</li><li>{words()}</li></ul><table><tr><td>{words()}</td><td>2</td></tr></table>"
        f"</section><p>{words()}</p>"
        for number in range(4)
    ]
    head = "<!doctype html><title>Plan</title><style>p { margin: 4px }</style>"
    return head + chance.choice(["", "\n"]).join(sections) + "<script>retry(3)</script>"


def meaning(page):
    def of(element):
        def text(raw):
            return raw if element.tag in ("script", "style", "pre") else (raw or "").split()

        return element.tag, element.attrib, text(element.text), [(of(child), text(child.tail)) for child in element]

    return of(html5lib.parse(page, namespaceHTMLElements=False))


def check(before, chance, rounds):
    checked = Counter()
    old, meant = Segmented(before, "html"), meaning(before)
    for name, (pattern, replacement) in [*MUTATIONS.items()] * rounds:
        if not (places := list(re.finditer(pattern, before))):
            continue
        found = chance.choice(places)
        written = found.expand(replacement)
        new = Segmented(before[: found.start()] + written + before[found.end() :], "html")
        changes = list_changes(Comparison(old, new))
        assert bool(changes) == (meaning(new.text) != meant), (name, found[0], changes)
        extents = [new.offsets(change["span"]) for change in changes]
        assert all(start <= found.start() + len(written) and found.start() <= end for start, end in extents), name
        checked[name, bool(changes)] += 1
    return checked


@pytest.mark.parametrize("seed", range(4))
def test_on_generated_pages(seed):
    chance = random.Random(seed)
    checked = check(generated_page(chance), chance, rounds=5)
    assert all(checked[name, name not in COSMETIC] for name in MUTATIONS)


@needs_corpus
@pytest.mark.parametrize("path", sorted(CORPUS.glob("html/*.html")), ids=lambda path: path.stem)
def test_on_real_pages(path):
    assert check(path.read_text(), random.Random(path.name), rounds=2).total() >= 8
