"""Maps the text of a markdown-it token back to the lines and columns of the source."""

from bisect import bisect_right
from collections.abc import Callable

from plancanvas.render.text import run, stand_in


class LocatedText:
    """A token's content, from which the parser has cut indentation and markers, with its place in the source."""

    def __init__(self, content: str) -> None:
        self.content = content
        # From each of these offsets on, the content stands unbroken at the matching line and column.
        self._offsets: list[int] = []
        self._positions: list[tuple[int, int]] = []

    @classmethod
    def in_lines(cls, content: str, lines: list[str], first: int) -> "LocatedText":
        """Locate content whose lines are the ends of the source's lines, from `lines[first]` on."""
        located, offset = cls(content), 0
        for line, piece in enumerate(content.split("\n"), first):
            words = piece.strip()
            indent = piece.find(words)
            column = lines[line].rfind(words) if line < len(lines) else 0
            located._add_position(offset, line, max(column - indent, 0))
            # The parser widens a tab into spaces, and then the words need a position of their own.
            if column < indent:
                located._add_position(offset + indent, line, max(column, 0))
            offset += len(piece) + 1
        return located

    @classmethod
    def in_cell(cls, content: str, row: str, line: int, column: int) -> "LocatedText":
        """Locate a table cell that starts at or after `column`. The parser has dropped the `\\` of each `\\|`."""
        located, offset = cls(content), 0
        for index, piece in enumerate(content.split("|")):
            piece = f"|{piece}" if index else piece
            column = max(row.find(piece, column), column)
            located._add_position(offset, line, column)
            offset += len(piece)
            column += len(piece)
        return located

    def position(self, offset: int) -> tuple[int, int]:
        """Return the source's line and column for an offset in the content."""
        index = bisect_right(self._offsets, offset) - 1
        line, column = self._positions[index]
        return line, column + offset - self._offsets[index]

    def html(self, start: int, end: int, write: Callable[[str, int, int], str] = run) -> str:
        """Return that range of the content as HTML. `write` turns the text of one line into HTML."""
        parts = []
        index = bisect_right(self._offsets, start)
        while start < end:
            stop = min(self._offsets[index], end) if index < len(self._offsets) else end
            text = self.content[start:stop]
            parts.append(write(text.removesuffix("\n"), *self.position(start)))
            if text.endswith("\n"):
                parts.append("\n")
            start, index = stop, index + 1
        return "".join(parts)

    def stand_in(self, text: str, start: int, end: int) -> str:
        """Return HTML that shows `text` in place of that range of the content."""
        return stand_in(text, *self.position(start), end - start)

    def as_source_text(self, start: int, end: int) -> str:
        """Return that range of the content, styled as source that a renderer would usually hide."""
        return f'<span class="source-text">{self.html(start, end)}</span>'

    def _add_position(self, offset: int, line: int, column: int) -> None:
        self._offsets.append(offset)
        self._positions.append((line, column))
