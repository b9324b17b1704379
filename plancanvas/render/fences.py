"""Parses a fenced sample inside a fence of the same length, which agents often write.

By CommonMark the inner sample's end closes the outer fence, whose own end then opens a block that swallows the rest.
"""

import re

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

MAX_DEPTH = 3
_FENCE = re.compile(r"(`{3,}|~{3,})[ \t]*([^`]*)$")


def fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The markdown-it rule for a fence, which it extends over the fences nested inside."""
    if not rules_block.fence(state, line, end, silent):
        return False
    if silent:
        return True
    token = state.tokens[-1]
    last = _balanced_end(state, line, end, token.markup)
    if last >= state.line:
        state.line = last + 1
        token.content, token.map = state.getLines(line + 1, last, state.sCount[line], True), [line, last + 1]
    return True


def _balanced_end(state: StateBlock, first: int, end: int, markup: str) -> int:
    """Return the line that closes the outer fence, or -1 if none does. An inner fence must name a language."""
    depth = 1
    for line in range(first + 1, end):
        if state.sCount[line] < state.blkIndent and not state.isEmpty(line):
            break
        found = _FENCE.match(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
        is_same = found is not None and found[1] == markup and not state.is_code_block(line)
        if found and is_same:
            depth += 1 if found[2] else -1
        if depth == 0:
            return line
        if depth > MAX_DEPTH or (line == state.line - 1 and not is_same):
            break
    return -1
