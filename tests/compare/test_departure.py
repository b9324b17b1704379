"""An approval lapses if and only if the page has a mark for it, and never holds over a change of meaning.

The oracles of meaning are cmark-gfm with PyYAML, html5lib, and for plain text its lines.
"""

import random
import re
from collections import Counter

import html5lib
import pytest

from plancanvas.jobs import facts, marking
from plancanvas.jobs.parsed_plan import ParsedPlan, Shared
from plancanvas.review.folder_text import join_documents
from plancanvas.review.snapshot import Snapshot
from plancanvas.review.ticks import quick_departure
from tests.compare import oracle
from tests.compare import test_html_marks_follow_meaning as pages
from tests.compare.mutations import MUTATIONS, generated_plan, mutated
from tests.support import CORPUS, needs_corpus
from tests.support.rendering import document_of

# Ways to save a text that change nothing in it.
SAVES = [
    lambda text: text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "\ufeff" + text,
    lambda text: re.sub(r"(?<=[^\n])\n\Z", "", text) if text.endswith("\n") else text + "\n",
]


class Approved:
    def __init__(self, content, format):
        self._shared, self._format = Shared(), format
        self._edition = ParsedPlan(self._shared, Snapshot.of(content), format)

    def departure(self, content):
        """Also checks that the page has a mark exactly if it lapses, and that the quick answer is the same."""
        current = ParsedPlan(self._shared, Snapshot.of(content), self._format)
        departure = marking.departure(self._edition, current)
        assert bool(departure.documents) == bool(marking.marks(self._edition, current) or departure.marked_lines)
        assert all(1 <= line <= len(current.source.lines) for line in departure.marked_lines)
        quick = quick_departure(self._edition.snapshot.content, content, facts.task_lines(self._edition))
        if quick is not None:
            assert not departure.documents
            assert [task[:4] for task in quick.tasks] == [task[:4] for task in departure.tasks]
        return departure


def at_random(chance, text, pattern, replacement):
    places = list(re.finditer(pattern, text))
    if not places:
        return text
    found = chance.choice(places)
    return text[: found.start()] + found.expand(replacement) + text[found.end() :]


def markdown_edits(chance, text):
    for name in MUTATIONS:
        yield name, mutated(chance, text, name)
    yield "untick", at_random(chance, text, r"(?m)^- \[x\] ", "- [ ] ")
    # Not in front matter or raw HTML, where the page marks more spacing than the oracles tell apart.
    kinds, lines = oracle.kinds_of_lines(text), text.split("\n")
    places = [line for line, kind in kinds.items() if kind != "yaml" and re.search(r"[a-z]$", lines[line])]
    for name, line_end in {"blank line": "\n\n", "joined lines": " ", "trailing spaces": "  \n"}.items():
        cut = chance.choice(places) + 1
        yield name, "\n".join(lines[:cut]) + line_end + "\n".join(lines[cut:])
    yield "tick and blank lines", at_random(chance, text, r"(?m)^- \[ \] (.*)\n(?=- )", r"- [x] \1\n\n\n")


def markdown_facts(text):
    """The meaning with the numbers beside list items, and which boxes are ticked, all according to cmark-gfm."""
    tree = html5lib.parse(oracle._html(oracle.split(text)[1]), namespaceHTMLElements=False)
    lines, numbers = text.split("\n"), []
    for items in (each.findall("li") for each in tree.iter("ol")):
        places = [map(int, re.match(r"(\d+):(\d+)", item.get("data-sourcepos")).groups()) for item in items]
        typed = [int(re.search(r"\d+", lines[line - 1][column - 1 :])[0]) for line, column in places]
        # A number is shown as typed. One that repeats the list's first, as in `1. 1. 1.`, counts on.
        for index, number in enumerate(typed):
            numbers.append(numbers[-1] + 1 if index and number == typed[0] else number)
    return (oracle.meaning(text), numbers), ["checked" in box.attrib for box in tree.iter("input")]


def markdown_lapses(before, after):
    """None where the oracle cannot say."""
    (meant, was_ticked), (means, is_ticked) = markdown_facts(before), markdown_facts(after)
    if meant[0][0] is None and oracle.split(before)[0] != oracle.split(after)[0]:
        return None
    return meant != means or any(was > now for was, now in zip(was_ticked, is_ticked, strict=True))


def html_edits(chance, text):
    for name, (pattern, replacement) in pages.MUTATIONS.items():
        yield name, at_random(chance, text, pattern, replacement)


def text_edits(chance, text):
    yield "word", at_random(chance, text, r"[a-z]+", r"\g<0>s")
    yield "blank line", at_random(chance, text, r"\n", "\n\n")
    yield "no blank line", at_random(chance, text, r"\n\n", "\n")
    yield "indentation", at_random(chance, text, r"(?m)^(?=.)", "\t")
    yield "trailing space", at_random(chance, text, r"\n", " \n")
    yield "tick", at_random(chance, text, r"\[ \]", "[x]")


# For each format, its edits and the oracle of whether one lapses an approval.
FORMATS = {
    "markdown": (markdown_edits, markdown_lapses),
    "html": (html_edits, lambda before, after: pages.meaning(before) != pages.meaning(after)),
    "text": (text_edits, lambda before, after: before.splitlines() != after.splitlines()),
}


def cases(chance, before, format):
    """Yield each edit's name, the file after it, and whether it lapses the approval."""
    edits, lapses = FORMATS[format]
    for save in SAVES:
        yield "save", save(before).encode(), False
    for name, after in edits(chance, before):
        if after != before and (expected := lapses(before, after)) is not None:
            yield name, chance.choice(SAVES)(after).encode(), expected


def check_file(chance, before, format, rounds=1):
    approved, checked = Approved(before.encode(), format), Counter()
    for _ in range(rounds):
        for name, after, lapses in cases(chance, before, format):
            assert bool(approved.departure(after).documents) == lapses, name
            checked[name, lapses] += 1
    return checked


def check_folder(chance, documents):
    """`documents` has each one's text and format by its path."""
    files = {path: text.encode() for path, (text, _) in documents.items()}
    approved, checked = Approved(join_documents(files), "markdown"), Counter()
    for path, (text, format) in documents.items():
        for name, after, lapses in cases(chance, text, format):
            saved = {other: chance.choice(SAVES)(documents[other][0]).encode() for other in files}
            departure = approved.departure(join_documents(saved | {path: after}))
            assert departure.documents == ((path,) if lapses else ()), name
            checked[lapses] += 1
        others = {other: content for other, content in files.items() if other != path}
        assert approved.departure(join_documents(others)).documents == (path,)
    assert approved.departure(join_documents(files | {"empty.md": b""})).documents == ("empty.md",)
    return checked


def partly_done_plan(chance):
    return generated_plan(chance).replace("\n- [ ] ", "\n- [x] ", 1)


@pytest.mark.parametrize("seed", range(2))
def test_on_generated_markdown(seed):
    chance = random.Random(seed)
    checked = check_file(chance, partly_done_plan(chance), "markdown", rounds=3)
    assert all(checked[name, False] for name in ("save", "todo", "rewrapping", "padding"))
    assert all(checked[name, True] for name in ("word", "untick", "nesting", "renumbering"))


def test_on_generated_pages_and_text():
    chance = random.Random(0)
    checked = check_file(chance, pages.generated_page(chance), "html", rounds=3)
    assert all(checked[name, name not in pages.COSMETIC] for name in pages.MUTATIONS)
    checked = check_file(chance, generated_plan(chance), "text", rounds=3)
    assert all(checked[name, True] for name in ("blank line", "trailing space", "tick"))


def test_on_a_generated_folder():
    chance = random.Random(0)
    documents = {"notes.txt": (generated_plan(chance), "text"), "page.html": (pages.generated_page(chance), "html")}
    checked = check_folder(chance, documents | {"tasks.md": (partly_done_plan(chance), "markdown")})
    assert min(checked[True], checked[False]) > 10


def smallest(pattern):
    return sorted(CORPUS.glob(pattern), key=lambda path: path.stat().st_size)[:4]


def real_text(path):
    return document_of(path.read_bytes(), "text").source.text


@needs_corpus
@pytest.mark.parametrize("path", smallest("plans/*.md"), ids=lambda path: path.stem)
def test_on_real_plans(path):
    assert check_file(random.Random(path.name), real_text(path), "markdown").total() >= 10


@needs_corpus
@pytest.mark.parametrize("path", smallest("html/*.html"), ids=lambda path: path.stem)
def test_on_real_pages(path):
    assert check_file(random.Random(path.name), real_text(path), "html").total() >= 8


TODOS = "---\ntodos:\n  - id: a\n    status: todo\n---\n\n# Plan\n"


@pytest.mark.parametrize(
    ("format", "approved", "current"),
    [
        ("markdown", "- [ ] a\n- [ ] b\n", "- [x] a\n\n\n\n- [ ] b\n\n"),
        ("markdown", TODOS, TODOS.replace("todo\n", "completed\n")),
        ("markdown", TODOS, "---\ntodos:\n    - id: a\n\n      status: done\n\n---\n# Plan"),
        ("markdown", "---\nname: a\nowner: b\n---\n", "---\nname: a  \nowner: b\n---\n"),
        ("markdown", "1. a\n1. b\n", "1. a\n2. b\n"),
        ("html", "<ul><li>a &amp; b</li></ul><p a=1 b=2>中文字</p>", "<ul>\n<li>a & b</ul><p b=2 a=1>中文\n字"),
    ],
)
def test_what_the_approval_holds_over(format, approved, current):
    assert Approved(approved.encode(), format).departure(current.encode()).documents == ()


@pytest.mark.parametrize(
    ("format", "approved", "current", "marked_lines"),
    [
        ("markdown", "- a\n- b\n", "- a\n  - b\n", ()),
        ("markdown", "```\nrm -r /tmp/a\n```\n", "```\nrm -r / tmp/a\n```\n", ()),
        ("markdown", "a\nb\n", "a\n\nb\n", ()),
        ("markdown", "- [ ] a\n- [x] b\n", "- [x] a\n\n- [ ] b\n", (3,)),
        ("markdown", "Wait for day\n\n30. Then delete.\n", "Wait for day\n\n3. Then delete.\n", (3,)),
        ("markdown", TODOS, TODOS.replace("    status", "   status"), (4,)),
        ("markdown", "---\nrun: |\n  a\n---\n", "---\nrun: |\n  a \n---\n", (3,)),
        ("html", "<p>a</p>\n<p>b</p>", "<p>a</p>\n<p>b</p and drop the table>", (2,)),
        ("html", '<p id="a">a</p>', '<p id="a" id="drop the table">a</p>', (1,)),
    ],
)
def test_what_lapses_it(format, approved, current, marked_lines):
    assert Approved(approved.encode(), format).departure(current.encode())[:2] == (("",), marked_lines)
