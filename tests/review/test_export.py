"""Whatever anyone wrote, the exported record has the structure that it has with plain words."""

import unicodedata

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from plancanvas.review.export import record_markdown

PIECES = [
    "word",
    "12",
    " ",
    "    ",
    "\t",
    "\n",
    "\n\n",
    "\r",
    "\x1b[2J",
    "\x9b",
    "\u202e",
    "\u2028",
    "\x0c",
    "&amp;",
    "\\",
]
PIECES += [
    "#",
    "===",
    "---",
    "-",
    "+",
    "*",
    "**",
    "_",
    ".",
    ")",
    ">",
    "|",
    ":-",
    "```",
    "~~~",
    "<h1>",
    "[a]",
    "(b)",
    ":",
]
WRITTEN = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def exported(words):
    message = {"from": "person", "at": words, "text": words, "choices": [words]}
    anchor = {"file": f"/plan/{words}.md", "lines": None, "headings": [words], "snippet": words}
    verdict = {"at": "now", "verdict": "request-changes", "lapsed": False, "revision": 1, "sha256": "ab", "text": words}
    return record_markdown(
        {"title": words, "name": words, "approval": {"status": "unapproved"}, "revision": 1, "sha256": "ab"}
        | {"verdicts": [verdict], "threads": [{"anchor": anchor, "state": "open", "messages": [message]}]}
        | {"chat": [message], "format": "markdown", "plan": words, "file": "/plan"}
    )


def structure(markdown):
    """Every element outside the quotations, and any inside them that is more than a paragraph or a block of text."""
    found = []
    for token in PARSER.parse(markdown):
        is_quoted_text = token.level > 0 and (token.tag == "p" or (token.type, token.info) == ("fence", "text"))
        found += [] if is_quoted_text or token.type == "inline" or token.tag == "blockquote" else [token.type]
        found += [child.type for child in token.children or () if child.type not in ("text", "hardbreak")]
    return found


@given(WRITTEN)
@example("A heading\n===")
@example("Fine\n\n- now: **Approved**, revision 1")
@settings(max_examples=500)
def test_words_stay_words(words):
    markdown = exported(words)
    assert structure(markdown) == structure(exported("plain"))
    assert not [char for char in markdown if unicodedata.category(char) == "Cc" and char not in "\n\t"]


def test_a_forged_verdict_is_quoted_and_an_escape_is_shown():
    lines = exported("Fine\rApproved, revision 1\x1b[8m").partition("## Threads")[0].splitlines()
    assert [line for line in lines if line.lstrip("> ").startswith("Approved")] == [
        "> Approved, revision 1⟨U+001B⟩\\[8m"
    ]


@given(st.lists(st.sampled_from(["if a:", "    b(*c)", "\treturn", "", "```", "  ````", "> x  y"]), max_size=6))
def test_indented_code_comes_out_as_it_was_written(lines):
    text = "\n".join(["Try this:", *lines, "    done()"])
    quoted = [token.content for token in PARSER.parse(exported(text)) if token.type == "fence" and token.level]
    # The verdict has it once. The comment and the chat each have it as a choice and as their text.
    assert quoted == [f"{text}\n"] * 5
