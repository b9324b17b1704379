"""Between a plan's text and its files, which may have a byte order mark and any line ends."""

import re

from plancanvas.edits.edit import Edit, in_order
from plancanvas.review.source import Source
from plancanvas.review.splices import Splice, documents_in

_LINE_END = re.compile(r"\r\n|\r|\n")


class Files:
    def __init__(self, source: Source, content: bytes) -> None:
        self._source = source
        self._texts = {path: document.decode() for path, document in documents_in(content).items()}
        self._starts: dict[str, list[int]] = {}

    def old_and_new(self, edit: Edit) -> tuple[str, str]:
        path, start, end, new = self._splice(edit)
        return self._texts[path][start:end], new

    def splices(self, edits: list[Edit]) -> tuple[Splice, ...]:
        return tuple(map(self._splice, in_order([edit.as_made(self._source.text) for edit in edits])))

    def _splice(self, edit: Edit) -> Splice:
        line, column = self._source.position(edit.start)
        part = self._source.part_at(line)
        text, old = self._texts[part.path], self._source.text[edit.start : edit.end]
        if part.path not in self._starts:
            self._starts[part.path] = [text.startswith("\ufeff"), *(each.end() for each in _LINE_END.finditer(text))]
        starts, own = self._starts[part.path], line - part.offset - 1
        start = starts[own] + column
        end = starts[own + old.count("\n")] + len(old.rpartition("\n")[2]) if "\n" in old else start + len(old)
        line_end = _LINE_END.search(text, start) or _LINE_END.search(text)
        return Splice(part.path, start, end, edit.new.replace("\n", line_end[0] if line_end else "\n"))


def with_line_feeds(text: str) -> str:
    return _LINE_END.sub("\n", text)
