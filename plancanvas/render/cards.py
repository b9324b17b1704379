"""Parses blocks in XML tags, as the GSD and BMAD tools write them, into labelled cards with Markdown inside."""

import re
from typing import NamedTuple

from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block import StateBlock

from plancanvas.render.raw_html import BLOCK_TAGS, INLINE_TAGS

_HTML_TAGS = {
    *block_names,
    *BLOCK_TAGS,
    *INLINE_TAGS,
    "script",
    "style",
    "textarea",
    "svg",
    "picture",
    "video",
    "audio",
}
# These three are HTML tags too, but mean nothing by themselves there, so they may be cards.
_HTML_TAGS -= {"option", "title", "search"}
_OPENING = re.compile(r"""[ \t]*<(([a-z][\w-]*+)(?:\s++[\w-]++=(?:"[^"\n]*+"|'[^'\n]*+'))*+)\s*>[ \t]*""")
_CLOSING = re.compile(r"[ \t]*</([a-z][\w-]{0,40})>[ \t]*$")
_ANY_CLOSING = re.compile(r"</([a-z][\w-]*+)>")
_FENCE = re.compile(r"[ \t]*(`{3,}|~{3,})(.*)")
_LONGEST_CLOSING = 60


class _ClosingTag(NamedTuple):
    """Where a closing tag starts: its line, and its offset in the whole source."""

    line: int
    offset: int


def card(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The markdown-it block rule for a card. A tag opens one only if its closing tag ends a line."""
    start = state.bMarks[line] + state.tShift[line]
    opening = _OPENING.match(state.src, start, state.eMarks[line]) if state.src[start] == "<" else None
    if opening is None or state.env.get("is_mdx") or state.is_code_block(line):
        return False
    if "cards" not in state.env:
        state.env["cards"] = _pair_tags(state.src)
    closing: _ClosingTag | None = state.env["cards"].get(opening.start(1))
    if closing is None or closing.line >= end or closing.offset > state.eMarks[closing.line]:
        return False
    if not silent:
        token = state.push("card_open", "section", 1)
        token.map, token.info = [line, closing.line + 1], opening[1]
        token.meta["closes_at"] = closing.offset - state.src.rfind("\n", 0, closing.offset) - 1
        _parse_inside(state, line, opening.end(), closing)
        state.push("card_close", "section", -1)
        state.line = closing.line + 1
    return True


def _parse_inside(state: StateBlock, line: int, start: int, closing: _ClosingTag) -> None:
    """Parse a card's content, with the state narrowed to the text between its tags.

    XML is indented by its depth, so indentation inside a card does not make a code block.
    """
    saved_lines = state.bMarks[line], state.tShift[line], state.sCount[line], state.eMarks[closing.line]
    saved_settings = state.lineMax, state.blkIndent, state._code_enabled
    state.bMarks[line], state.tShift[line] = start, 0
    state.eMarks[closing.line] = max(closing.offset, start)
    stop = closing.line if state.isEmpty(closing.line) else closing.line + 1
    indents = (state.sCount[each] for each in range(line + 1, stop) if not state.isEmpty(each))
    state.sCount[line] = state.blkIndent = max(min(indents, default=0), 0)
    state.lineMax, state._code_enabled = stop, False
    state.md.block.tokenize(state, line, stop)
    state.bMarks[line], state.tShift[line], state.sCount[line], state.eMarks[closing.line] = saved_lines
    state.lineMax, state.blkIndent, state._code_enabled = saved_settings


def _pair_tags(text: str) -> dict[int, _ClosingTag]:
    """Pair each tag that starts a line with a closing tag that ends one. Fenced code is skipped.

    The result's keys are the offsets of the opening tags' names.
    """
    pairs: dict[int, _ClosingTag] = {}
    unclosed: dict[str, list[int]] = {}
    fence, start = "", 0
    for number, line in enumerate(text.split("\n")):
        found = _FENCE.match(line)
        if fence:
            fence = "" if found and found[1].startswith(fence) and not found[2].strip() else fence
        elif found and "`" not in found[2]:
            fence = found[1]
        else:
            low, high, closings = 0, len(line), []
            while opening := _OPENING.match(line, low):
                low = opening.end()
                if opening[2] in _HTML_TAGS:
                    break
                unclosed.setdefault(opening[2], []).append(start + opening.start(1))
            while closing := _CLOSING.search(line, max(high - _LONGEST_CLOSING, low), high):
                high = closing.start()
                closings.append(closing)
            # A tag that is closed in the middle of its own line does not open a card.
            for name in _ANY_CLOSING.findall(line, low, high):
                if unclosed.get(name) and unclosed[name][-1] >= start:
                    unclosed[name].pop()
            for closing in reversed(closings):
                if unclosed.get(closing[1]):
                    pairs[unclosed[closing[1]].pop()] = _ClosingTag(number, start + closing.start())
        start += len(line) + 1
    return pairs
