"""Converts edits of a plan's text into splices of its files, which may have a byte order mark and any line ends."""

import os
import re

from plancanvas.edits.edit import Edit, in_order
from plancanvas.review.folder_text import split_documents
from plancanvas.review.source import Source
from plancanvas.review.splices import Splice, documents_in

_LINE_END = re.compile(r"\r\n|\r|\n")


class PlanFiles:
    """The files of a plan as they are on disk. `aliases` is the result of `aliases_in`."""

    def __init__(self, source: Source, content: bytes, aliases: dict[str, str] | None = None) -> None:
        self._source = source
        self._aliases = aliases or {}
        self._texts = {path: document.decode() for path, document in documents_in(content).items()}
        self._line_starts: dict[str, list[int]] = {}

    def old_and_new(self, edit: Edit) -> tuple[str, str]:
        """Return the edit's old and new text, with the file's own line ends."""
        path, start, end, new = self._splice(edit)
        return self._texts[path][start:end], new

    def in_original(self, edit: Edit) -> Edit:
        """Move an edit of an alias to the original document, so that it can be combined with the edits made there."""
        source = self._source
        part = source.part_at(source.position(edit.start)[0])
        original = source.part_named(self._aliases.get(part.path, part.path))
        assert original
        return edit.shifted(source.line_starts[original.offset] - source.line_starts[part.offset])

    def splices(self, edits: list[Edit]) -> tuple[Splice, ...]:
        """Return the splices that make the edits, each edit once. An alias changes with its original, as on disk."""
        distinct = dict.fromkeys(edit.as_made(self._source.text) for edit in edits)
        splices = [self._splice(edit) for edit in in_order(list(distinct))]
        for alias, original in self._aliases.items():
            splices += [splice._replace(path=alias) for splice in splices if splice.path == original]
        return tuple(splices)

    def _splice(self, edit: Edit) -> Splice:
        line, column = self._source.position(edit.start)
        part = self._source.part_at(line)
        text, old = self._texts[part.path], self._source.text[edit.start : edit.end]
        if part.path not in self._line_starts:
            first_start = 1 if text.startswith("\ufeff") else 0
            self._line_starts[part.path] = [first_start, *(each.end() for each in _LINE_END.finditer(text))]
        starts, own = self._line_starts[part.path], line - part.offset - 1
        start = starts[own] + column
        end = starts[own + old.count("\n")] + len(old.rpartition("\n")[2]) if "\n" in old else start + len(old)
        line_end = _LINE_END.search(text, start) or _LINE_END.search(text)
        return Splice(part.path, start, end, edit.new.replace("\n", line_end[0] if line_end else "\n"))


def aliases_in(plan: str, content: bytes) -> dict[str, str]:
    """Map each document of a folder that is the same file as an earlier one, through a link, to that original."""
    originals: dict[tuple[int, int, bytes], str] = {}
    aliases = {}
    for path, document in split_documents(content).items():
        try:
            info = os.stat(os.path.join(plan, path))
        except OSError:
            continue
        original = originals.setdefault((info.st_dev, info.st_ino, document), path)
        if original != path:
            aliases[path] = original
    return aliases


def with_line_feeds(text: str) -> str:
    return _LINE_END.sub("\n", text)
