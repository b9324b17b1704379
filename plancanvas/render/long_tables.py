"""Cuts a long table into pieces, each a block of its own.

A block is rendered, sent and searched whole. As one block, a table near the size limit would cost tens of seconds and
most of a worker's memory at every save and every comment. In return, each piece has its own column widths, and a row
cannot be moved from one piece to the next.
"""

import zlib

from markdown_it.rules_block import StateBlock, table

MAX_WHOLE_ROWS = 500
# The hash of a row's text decides whether a piece ends there, so a new row does not shift the later pieces.
_MIN_ROWS, _USUAL_ROWS, _MAX_ROWS = 30, 70, 300


def table_in_pieces(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The markdown-it rule for a table. A long one becomes `table_piece` tokens, whose cells `blocks.py` parses.

    The `content` of each piece after the first is the table's first two lines.
    """
    if silent or state.level or not table(state, line, end, True):
        return table(state, line, end, silent)
    stop = line + 2
    while stop < end and _is_row(state, stop, end):
        stop += 1
    if stop - line - 2 <= MAX_WHOLE_ROWS:
        return table(state, line, end, False)
    heading, start = state.getLines(line, line + 2, 0, True), line
    for row in range(line + 2, stop):
        is_edge = zlib.crc32(state.src[state.bMarks[row] : state.eMarks[row]].encode()) % _USUAL_ROWS == 0
        if row == stop - 1 or row - start >= (_MIN_ROWS if is_edge else _MAX_ROWS):
            token = state.push("table_piece", "table", 0)
            token.map, token.content = [start, row + 1], heading if start > line else ""
            start = row + 1
    state.line = stop
    return True


def _is_row(state: StateBlock, line: int, end: int) -> bool:
    if state.isEmpty(line) or state.is_code_block(line):
        return False
    if state.src[state.bMarks[line] + state.tShift[line]] == "|":
        return True
    return not any(rule(state, line, end, True) for rule in state.md.block.ruler.getRules("blockquote"))
