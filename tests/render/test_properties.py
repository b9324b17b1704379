"""What holds for any Markdown."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.rendering import Parsed, document_of, misplaced_runs

# Each WORD becomes a word of its own, so that the loss of any one shows.
PIECES = [
    *("WORD", "WORD ", " ", "\n", "\n", "\n\n", "\n\n", "\t", "    ", "  ", "\\", "&amp;", "中", "😀", "\u202e"),
    *(
        "# ",
        "- ",
        "1. ",
        "> ",
        "- [ ] ",
        "\n---\n",
        "\n===\n",
        "\n```\n",
        "\n```py WORD\n",
        "\n~~~\n",
        "\n```mermaid\n",
    ),
    *("*", "**", "_", "~~", "`", "|", "\n|WORD|WORD|\n|-|-|\n", "[", "]", "![", "[WORD](/to)", '[WORD](/to "WORD")'),
    *("\n[ref]: /to 'WORD'\n", "[ref]", "[^n]", "\n[^n]: ", "> [!NOTE]\n", "key: ", "https://example.com/"),
    *("<", ">", "<b>", "</b>", "<div>", "</div>", "<details>", "</details>", "<table>", "</table>", "<!--", "-->"),
    *("\n<task>", "</task>\n", '\n  <a-b c="WORD">', "</a-b>\n", "> [!WORD]- ", "[[WORD]]", "- [-]* ", "/", ".", "~"),
    *("<script>", "</script>", "<WORD>", "<span hidden>", "</span>", '<img src=x onerror="WORD">', "<svg onload=WORD>"),
    *("<a href='javascript:WORD'>", "</a>", "[WORD](javascript:alert)", "<style>", "<textarea>", "<template>"),
]
RUNS = {"script", "style", "iframe", "object", "embed", "svg", "form", "link", "meta", "base", "template", "textarea"}

pieces = st.lists(st.sampled_from(PIECES), max_size=40)


def numbered(parts):
    counter = iter(range(10_000))
    return re.sub("WORD", lambda _: f"w{next(counter)}x", "".join(parts))


@settings(max_examples=600)
@given(pieces)
def test_no_word_is_lost_nothing_runs_and_lines_are_in_range(parts):
    text = numbered(parts)
    document = document_of(text)
    page = Parsed("".join(block.content.html for block in document.blocks))
    assert [word for word in re.findall(r"w\d+x", text) if word not in page.text.lower()] == []
    assert misplaced_runs(document) == []
    for tag, attributes in page.tags:
        assert tag not in RUNS
        assert not [name for name in attributes if name.startswith("on") or name in ("style", "hidden")]
        assert not re.match(r"\s*javascript:", attributes.get("href") or "")
    previous_end = 0
    for first, last, content in document.blocks:
        assert previous_end < first <= last <= len(document.source.lines)
        previous_end = last
        for start, end in re.findall(r' data-l="(-?\d+)-(-?\d+)"', content.html):
            assert 0 <= int(start) <= int(end) <= last - first


@settings(max_examples=400)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=5), min_size=4, max_size=12), pieces, st.data())
def test_rendering_an_edit_gives_what_rendering_the_whole_gives(paragraphs, inserted, data):
    before = "\n\n".join("".join(parts) + "WORD" for parts in paragraphs)
    start = data.draw(st.integers(0, len(before)))
    end = start + data.draw(st.integers(0, 12))
    after = before[:start] + "".join(inserted[:4]) + before[end:]
    assert document_of(after, previous=document_of(before)).blocks == document_of(after).blocks
