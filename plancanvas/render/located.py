"""Text that the parser cut out of the source, and the way back to its lines and columns."""

from bisect import bisect_right
from collections.abc import Callable

from plancanvas.render.text import run, stand_in


class LocatedText:
    def __init__(self, content: str) -> None:
        self.content = content
        # From each of these offsets on, the content stands unbroken at the matching line and column.
        self._offsets: list[int] = []
        self._positions: list[tuple[int, int]] = []

    @classmethod
    def in_lines(cls, content: str, lines: list[str], first: int) -> "LocatedText":
        """For content whose every line ends a source line, from `lines[first]` on."""
        located, offset = cls(content), 0
        for line, piece in enumerate(content.split("\n"), first):
            words = piece.strip()
            indent = piece.find(words)
            column = lines[line].rfind(words) if line < len(lines) else 0
            located._note(offset, line, max(column - indent, 0))
            if column < indent:  # a tab that the parser widened
                located._note(offset + indent, line, max(column, 0))
            offset += len(piece) + 1
        return located

    @classmethod
    def in_cell(cls, content: str, row: str, line: int, column: int) -> "LocatedText":
        """For a table cell that starts at or after `column`. The parser has dropped the `\\` of each `\\|`."""
        located, offset = cls(content), 0
        for index, piece in enumerate(content.split("|")):
            piece = f"|{piece}" if index else piece
            column = max(row.find(piece, column), column)
            located._note(offset, line, column)
            offset += len(piece)
            column += len(piece)
        return located

    def position(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._offsets, offset) - 1
        line, column = self._positions[index]
        return line, column + offset - self._offsets[index]

    def html(self, start: int, end: int, write: Callable[[str, int, int], str] = run) -> str:
        """That part of the content, as typed."""
        parts = []
        index = bisect_right(self._offsets, start)
        while start < end:
            stop = min(self._offsets[index], end) if index < len(self._offsets) else end
            text = self.content[start:stop]
            parts.append(write(text.removesuffix("\n"), *self.position(start)) + "\n" * text.endswith("\n"))
            start, index = stop, index + 1
        return "".join(parts)

    def stand_in(self, text: str, start: int, end: int) -> str:
        return stand_in(text, *self.position(start), end - start)

    def marked(self, start: int, end: int) -> str:
        """That part of the content, set apart as source that a renderer would usually hide."""
        return f'<span class="source-text">{self.html(start, end)}</span>'

    def _note(self, offset: int, line: int, column: int) -> None:
        self._offsets.append(offset)
        self._positions.append((line, column))
