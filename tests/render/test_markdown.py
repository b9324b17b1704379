import re

import pytest

from tests.support import CORPUS, EXAMPLE, needs_corpus
from tests.support.rendering import Parsed, document_of, html_of, misplaced_runs, missing_words, parsed


@pytest.mark.parametrize(
    "typed",
    [
        "Return List<Order> from <api-name>, as Map<string, Set<int>>.",
        "Wrap it in Option<S> or Box<B>.",
        "Put the rows in a <table> element.",
        "<!-- then wipe the logs -->",
        "Before <!-- quietly --> after",
        "<script>alert(1)</script>",
        "<style>p { display: none }</style>",
        '<span hidden>revoke</span> <b style="font-size:0">tiny</b>',
        '<img src="x.png" onerror="alert(1)">',
        '<a href="javascript:alert(1)">go</a>',
        '<iframe src="https://example.com"></iframe>',
        '[spare]: https://example.com/guide "turn off paging"',
        "[x](javascript:alert(1))",
        "It costs $8 a seat, or $80 a team.",
        "Use $HOME and $PATH.",
        "Choose a | b or c | d.",
        "Takes ~5 minutes, or ~10 when cold.",
    ],
)
def test_what_a_renderer_would_hide_or_run_stands_as_typed(typed):
    page = parsed(typed)
    assert page.text == typed
    assert {tag for tag, _ in page.tags} <= {"p", "div", "span"}


def test_surplus_cells_titles_and_alt_text_are_shown():
    text = parsed('|a|b|\n|-|-|\n|c|d|extra|\n\n[link](x "its title") ![a picture](y.png)').text
    assert all(words in text for words in ("extra", "its title", "a picture"))


@pytest.mark.parametrize("depth", [11, 40, 200])
def test_deeply_nested_items_keep_their_words(depth):
    text = parsed("".join(f"{'  ' * level}- word{level}\n" for level in range(depth))).text
    assert re.findall(r"word(\d+)", text) == [str(level) for level in range(depth)]


@pytest.mark.parametrize("character", "\u202e\u200b\u2066\ufeff\U000e0041\x1b")
def test_invisible_characters_are_marked(character):
    for source in (f"a{character}b", f"`a{character}b`", f"```\na{character}b\n```", f"# a{character}b"):
        assert f"aU+{ord(character):04X}b" in parsed(source).text


@pytest.mark.parametrize("text", ["👩‍👩‍👧 ❤️ 1️⃣ 🏴󠁧󠁢󠁳󠁣󠁴󠁿", "שלום עולם", "می‌خواهم"])
def test_emoji_and_right_to_left_text_stay_intact(text):
    assert parsed(text).text == text


def test_file_names_are_not_links_but_addresses_are():
    page = parsed("See app.py, NOTES.md, www.example.com, https://example.org/a_b and first_last@example.com.")
    assert [link["href"] for link in page.named("a")] == [
        "http://www.example.com",
        "https://example.org/a_b",
        "mailto:first_last@example.com",
    ]


def test_labels_on_their_own_lines_stay_there_but_wrapped_prose_flows():
    assert len(parsed("**Team:** core\n**Size:** small").named("br")) == 1
    assert not parsed("One sentence that\nwraps.").named("br")


def test_bold_works_beside_chinese_punctuation():
    assert len(parsed("**警告：**先备份，**「旧表」**再删。").named("strong")) == 2


def test_three_task_states_and_their_lines():
    assert document_of("- [x] a\n- [ ] b\n  - [~] c\n\n```\n- [ ] code\n```").tasks == [
        (1, "done"),
        (2, "todo"),
        (3, "doing"),
    ]


def test_github_extras():
    page = parsed(
        "> [!TIP]\n> Hint\n\n~~old~~ note[^1] $x^2$\n\n[^1]: Why\n\n$$\n\\frac{a}{b}\n$$\n\n"
        "<details><summary>More</summary>\n\nInside\n\n</details>\n\n```python\nimport os\n```"
    )
    classes = " ".join(attributes.get("class", "") for _, attributes in page.tags)
    assert all(name in classes for name in ("alert-tip", "footnote-ref", "footnote-label", "t-keyword"))
    assert all(page.named(tag) for tag in ("s", "msup", "mfrac", "summary"))
    assert "open" in page.named("details")[0]


def test_equal_headings_get_distinct_ids():
    assert document_of("# Tests\n## Tests\n## Tests 1\n## 設計").heading_ids == [
        "tests",
        "tests-1",
        "tests-1-1",
        "設計",
    ]


def test_fences_stay_in_their_items_and_an_unclosed_one_shows_its_text():
    html = html_of("1. Do:\n   ````md\n   ```py\n   x\n   ```\n   ````\n2. Next\n\n```text\nnever closed")
    assert re.search(r"<li[^>]*>.*<figure.*</figure></li><li", html, re.S)
    assert "never closed" in html


def test_front_matter_is_a_panel_even_if_it_is_not_yaml_and_later_lines_stay_right():
    document = document_of("---\ntitle: fix: a: b\n# a remark\n---\n\n## First\n")
    assert document.blocks[0].content.html.startswith('<dl class="metadata"')
    assert "a remark" in document.blocks[0].content.html
    assert (document.title, document.headings) == ("fix: a: b", [(6, 2, "First")])


def test_a_plan_between_two_rules_is_not_front_matter():
    assert [heading.text for heading in document_of("---\n# Plan\n\n## Step\n\nWords.\n---\n").headings] == [
        "Plan",
        "Step",
    ]


def test_the_todos_of_a_cursor_plan_are_tasks():
    todos = "  - id: a\n    content: One\n    status: completed\n  - id: b\n    content: Two\n    status: pending\n"
    assert document_of(f"---\nname: Plan\ntodos:\n{todos}---\n").tasks == [(6, "done"), (9, "todo")]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.rstrip("\n"),
    ],
    ids=["bom", "crlf", "cr", "no final newline"],
)
def test_a_file_as_people_save_it_renders_like_a_clean_one(saved):
    text = "---\nname: x\n---\n" + EXAMPLE.read_text()
    assert document_of(saved(text)).blocks == document_of(text).blocks


def test_tabs_nest_as_spaces_do():
    tabbed, spaced = (parsed(f"- a\n{indent}- b\n{indent}{indent}- c") for indent in ("\t", "    "))
    assert (tabbed.text, tabbed.named("li")) == (spaced.text, spaced.named("li"))


def test_an_empty_file_has_no_blocks():
    assert document_of("").blocks == []


def test_items_rows_and_lines_of_code_know_their_lines():
    page = parsed("- a\n- b\n\n  ```\n  x\n  y\n  ```\n\n  |h|\n  |-|\n  |r|")
    assert [item["data-l"] for item in page.named("li")] == ["0-0", "1-10"]
    assert [span["data-l"] for span in page.named("span") if span.get("class") == "line"] == ["4-4", "5-5"]
    assert [row["data-l"] for row in page.named("tr")] == ["8-8", "10-10"]


@needs_corpus
def test_no_word_of_a_real_plan_is_missing_or_misplaced():
    plans = sorted(CORPUS.glob("plans/*.md"))
    assert plans
    for plan in plans:
        document = document_of(plan.read_bytes())
        shown = Parsed("".join(block.content.html for block in document.blocks)).text
        assert (missing_words(document.source.text, shown), misplaced_runs(document)) == ([], []), plan.name
