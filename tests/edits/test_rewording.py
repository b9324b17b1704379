"""With `new` in place of `old`, the plan reads as it did with just those words changed. cmark-gfm is the judge."""

import random
import re
from html.parser import HTMLParser

import pytest

from plancanvas.edits.combining import combine
from plancanvas.edits.edit import Proposal, with_edits
from plancanvas.edits.pieces import PieceSequence
from plancanvas.edits.proposals import edit_for
from tests.compare import oracle
from tests.support import CORPUS, USES_FULL_CORPUS, needs_corpus
from tests.support.generated import generated_markdown
from tests.support.rendering import document_of

PLAN = """Keep backups for **thirty days** in cold storage.

Follow [the runbook](#r) before you call `purge --all` on staging.

1. Copy the table.
2. Drop the old table.
3. Tell support.

| Step | Owner | Days |
|---|---|---|
| Copy | data | 2 |
| Drop | ops | 3 |

> Say _one two_ three
> four five.
"""


def made(text, first, last, words, format="markdown"):
    start = text.index(first)
    edit = edit_for(document_of(text, format), start, text.index(last, start) + len(last), words, "words")
    return edit and (text[edit.start : edit.end], edit.new)


@pytest.mark.parametrize(
    ("first", "last", "words", "expected"),
    [
        ("for", "thirty", "", ("for **thirty ", "**")),
        ("for", "thirty", "some", ("for **thirty ", "some **")),
        ("for", "thirty", "for ninety", ("for **thirty", "for **ninety")),
        ("thirty", "days", "", ("**thirty days** ", "")),
        ("thirty", "days", "a year", ("thirty days", "a year")),
        ("the run", "book", "", ("[the runbook](#r) ", "")),
        ("the run", "book", "it", ("the runbook", "it")),
        ("call", "purge", "", ("call `purge ", "`")),
        ("call", "purge", "run wipe", ("call `purge ", "run wipe `")),
        ("Drop the", "table.", "", ("2. Drop the old table.\n", "")),
        ("data", "2", "", ("data | 2", " | ")),
        ("data", "2", "ops 5", ("data | 2", "ops | 5")),
        ("data", "data", "a|b", ("data", "a\\|b")),
        ("Copy |", "2", "", ("| Copy | data | 2 |\n", "")),
        ("cold", "cold", "*any*", ("cold", "\\*any\\*")),
        ("four", "five.", "", ("\n> four five.", "")),
        (
            "Keep",
            "cold",
            "Hold backups for thirty days in warm",
            ("Keep backups for **thirty days** in cold", "Hold backups for **thirty days** in warm"),
        ),
        ("purge", "purge", "a`b", None),
    ],
)
def test_examples(first, last, words, expected):
    assert made(PLAN, first, last, words) == expected


@pytest.mark.parametrize(
    ("first", "last", "words", "expected"),
    [
        ("for", "ten", "<6", ("for <b>ten", "&lt;6<b>")),
        ("ten", "days", "", (" <b>ten days</b>", "")),
        ("Go", "Go", "", ("<ul><li>Go</li></ul>", "")),
    ],
)
def test_in_html_the_tags_stay_in_pairs(first, last, words, expected):
    assert made("<p>Keep it for <b>ten days</b>.</p><ul><li>Go</li></ul>", first, last, words, "html") == expected


@pytest.mark.parametrize("format", ["markdown", "html", "text"])
@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Warm the ‹cache›.", "Warm the."),
        ("Warm ‹the› cache.", "Warm cache."),
        ("‹Then› warm it.", "warm it."),
        ("Warm it ‹again›", "Warm it"),
        ("Warm it ‹first›, then go", "Warm it, then go"),
        ("Go (‹very› slowly) on", "Go (slowly) on"),
        ("Go (slowly ‹please›) on", "Go (slowly) on"),
        ('Say "‹not› now ‹please›" twice', 'Say "now" twice'),
        ("Copy ‹the› .env file", "Copy .env file"),
        ("Copy ‹prod›.env now", "Copy .env now"),
        ("Vraiment ‹bien› !", "Vraiment !"),
        ("先启动 ‹Redis›。", "先启动。"),
        ("使用 ‹Redis› 缓存", "使用缓存"),
        ("保留 ‹30›天", "保留天"),
        ("データを ‹Redis› に保存", "データをに保存"),
        ("使用 ‹Redis› Cluster 缓存", "使用 Cluster 缓存"),
        ("北京 ‹上海› 广州", "北京 广州"),
        ("먼저 ‹Redis› 캐시", "먼저 캐시"),
        ("Warm ‹all› ‹the› ‹caches›.", "Warm."),
        ("‹Then› ‹please› warm it.", "warm it."),
    ],
)
def test_deleted_words_leave_no_stray_space(marked, expected, format):
    text = re.sub("[‹›]", "", marked) + "\n"
    document, proposals = document_of(text, format), {}
    for index, word in enumerate(re.finditer("‹(.*?)›", marked)):
        start = word.start() - 2 * index
        proposals[index] = Proposal(edit_for(document, start, start + len(word[1]), "", "words"))
    assert with_edits(text, combine(document, proposals).edits) == f"{expected}\n"


@pytest.mark.parametrize(
    ("text", "expected"), [("Warm **the cache**.", "Warm **the**."), ("Warm the\ncache.", "Warm the.")]
)
def test_a_space_goes_from_before_a_full_stop_whatever_the_source_has_between(text, expected):
    start = text.index("cache")
    assert edit_for(document_of(text), start, start + len("cache"), "", "words").made_in(text) == expected


def test_a_list_stays_one_without_its_first_item():
    assert made("Steps:\n1. Copy\n2. Drop\n", "Copy", "Copy", "") == ("1. Copy\n", "\n")


class Page(HTMLParser):
    """Each printed character with the formatting around it, and what a broken edit would leave empty or lose."""

    def __init__(self, text):
        super().__init__()
        self.letters, self.around = [], []
        html = oracle.meaning(text)[1]
        self.empty = len(re.findall(r"<(li|a|em|strong|code|h\d)\b[^>]*>\s*</\1>", html))
        prose = re.sub(r"<pre.*?</pre>|</?(?:em|strong|a|code|del)\b[^>]*>", "", html, flags=re.S)
        self.stray_spaces = len(re.findall(r"\w +[.,;:!?)](?![\w/.])", prose))
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.around += [tag] * (tag in ("strong", "em", "code", "a", "del", "td", "th", "pre", "blockquote"))

    def handle_endtag(self, tag):
        self.around = self.around[:-1] if self.around[-1:] == [tag] else self.around

    def handle_data(self, data):
        self.letters += [(char, frozenset(self.around)) for char in data if not char.isspace()]


def words_of(document):
    """Those of letters alone, so that a sign beside one cannot make a marker of it."""
    printed = {each.start for each in PieceSequence(document.source, document.blocks).pieces if each.kind == "letter"}
    words = re.finditer(r"(?<![\w/.&#:@-])[^\W\d_]{2,}(?![\w/:@;-])", document.source.text)
    return [word.span() for word in words if printed.issuperset(range(*word.span()))]


def try_selections(text, chance, count):
    """The oracle learns which of its letters are selected from two signs that are put around them."""
    document = document_of(text)
    text, words, outcomes = document.source.text, words_of(document), []
    before = Page(text)
    for first in (chance.randrange(len(words)) for _ in range(count)):
        start, end = words[first][0], words[min(first + chance.choice([0, 1, 2, 5, 15]), len(words) - 1)][1]
        signed = [char for char, _ in Page(f"{text[:start]}ᚠ{text[start:end]}ᚡ{text[end:]}").letters]
        if not {"ᚠ", "ᚡ"} <= set(signed) or len(signed) != len(before.letters) + 2 or "```" in text[start:end]:
            continue
        typed = chance.choice(["", "", "Qz", "Qz zq", "q|z *zq*"])
        edit = edit_for(document, start, end, typed, "words")
        outcomes.append(edit is not None)
        if edit:
            after, (low, high) = Page(edit.made_in(text)), (signed.index("ᚠ"), signed.index("ᚡ") - 1)
            middle, about = len(typed.replace(" ", "")), (text[edit.start : edit.end], edit.new)
            assert after.letters[:low] == before.letters[:low], about
            assert "".join(char for char, _ in after.letters[low : low + middle]) == typed.replace(" ", ""), about
            assert after.letters[low + middle :] == before.letters[high:], about
            assert after.empty <= before.empty, about
            assert typed or after.stray_spaces <= before.stray_spaces, about
    return outcomes


def test_on_generated_plans():
    outcomes = [
        each for seed in range(15) for each in try_selections(generated_markdown(seed, 8), random.Random(seed), 20)
    ]
    assert sum(outcomes) > 0.85 * len(outcomes) > 150


@needs_corpus
def test_on_real_plans():
    chance, texts = random.Random(1), [plan.read_text() for plan in sorted(CORPUS.glob("plans/*.md"))]
    texts = texts if USES_FULL_CORPUS else sorted(texts, key=len)[:8]
    # For the oracle, a fence inside one of the same length swallows the rest of the plan.
    texts = [text for text in texts if "pre" not in Page(f"{text}\n\nEnd").letters[-1][1]]
    outcomes = [each for text in texts for each in try_selections(text, chance, 20)]
    print(f"{sum(outcomes)} of {len(outcomes)} selections have an edit")
    assert sum(outcomes) > 0.95 * len(outcomes) > (400 if USES_FULL_CORPUS else 80)
