"""Finds the words of a passage that may be the name of a file or a symbol."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import unquote

from plancanvas.checks.passages import Passage
from plancanvas.checks.spelling import WORD, WrittenPath, looks_like_path, read_path, read_symbol

# `listing` is a block of code, or a command in a code span.
Form = Literal["link", "code", "prose", "listing"]

MAX_NAME_CHARS = 300
_BRANCH = re.compile(r"^[\s│|]*(?:[├└][─-]+|[|`+]--+)\s*")
_ON_THE_WEB = re.compile(r"(?!file:)[A-Za-z][\w+.-]+:(?!\d)|//|#")
# Code with a space in it is a command, unless it starts like the path `docs/release notes.md`.
_COMMAND = re.compile(r"(?:[^/ ]*|\S*\.\S*) |\S* .*\s")
# The form that docs/repository.md gives for listing a file. Its code span is a path, however it is spelled.
_EXACT_ENTRY = re.compile(r"(?:Create|Modify|Delete): ")
_GLOB = re.compile(r"\*|\{[^{}]*,[^{}]*\}|(?:^|/)(?:\.\.\.|…)(?:/|$)")


@dataclass(frozen=True)
class Name:
    """A path, a symbol or both at `start:end` of a passage's text."""

    start: int
    end: int
    form: Form
    written: WrittenPath | None
    # The symbol's name, and whether it is written as a call.
    symbol: tuple[str, bool] | None = None
    # False if the words are a path only if the repository holds it.
    is_spelled_as_path: bool = True
    # True if the author has listed the path in the exact form, in which it counts from the root.
    is_exact: bool = False


def names_in_passage(passage: Passage) -> list[Name]:
    names = _names_in_listing(passage) if passage.is_listing else _names_in_text(passage)
    return sorted(names, key=lambda name: name.start)


def _names_in_text(passage: Passage) -> Iterator[Name]:
    """Yield the names in a passage's links, then in its code spans, and then in the prose between them."""
    text, done = passage.text, list[tuple[int, int]]()
    for start, end, address in passage.links:
        done.append((start, end))
        if start < end and 0 < len(address) < 3 * MAX_NAME_CHARS and not _ON_THE_WEB.match(address):
            written = read_path(_as_path(address))._replace(symbol="")
            yield Name(start, end, "link", written, is_spelled_as_path=looks_like_path(written.path))
    for start, end in passage.code:
        if not any(low <= start < high for low, high, _ in passage.links):
            done.append((start, end))
            if 0 < end - start < MAX_NAME_CHARS:
                yield from _names_in_code(passage, start, end)
    edges = [0, *(edge for extent in sorted(done) for edge in extent), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        yield from _names_in_words(text, start, end, "prose")


def _names_in_code(passage: Passage, start: int, end: int) -> Iterator[Name]:
    words = passage.text[start:end]
    written, symbol = read_path(words), read_symbol(words)
    is_path = looks_like_path(written.path) and not _COMMAND.match(written.path)
    is_entry = _EXACT_ENTRY.fullmatch(passage.text, 0, start) and not _GLOB.search(words)
    is_under_files = any(label.rstrip(":") == "Files" for label in passage.labels)
    if is_entry and (is_under_files or (is_path and not symbol)):
        yield Name(start, end, "code", written, is_exact=True)
    elif is_path and (written.has_known_ending or not symbol):
        yield Name(start, end, "code", written)
    else:
        if symbol:
            yield Name(start, end, "code", None, symbol)
        yield Name(start, end, "code", written, is_spelled_as_path=False)
        if not symbol:
            yield from _names_in_words(passage.text, start, end, "listing")


def _as_path(address: str) -> str:
    """Return a link's address as a path. A bare word gets a `/`, since in a link it needs no ending to be a path."""
    path = address if address.startswith("file:") else unquote(re.sub(r"\?[^#]*|#(?!L\d).*", "", address))
    return path if "/" in path or "." in path else f"{path}/"


def _names_in_words(text: str, start: int, end: int, form: Form) -> Iterator[Name]:
    """Yield the names among the words of `text[start:end]`, without the punctuation and unpaired brackets around."""
    for found in WORD.finditer(text, start, end):
        trimmed = found[0].rstrip(".:?–-")
        if "[" not in found[0][1:]:
            trimmed = trimmed.removesuffix("]")
        word = trimmed.lstrip(":–" if "]" in trimmed else "[:–")
        if len(word) >= MAX_NAME_CHARS or word.isalnum():
            continue
        word_end = found.start() + len(trimmed)
        symbol = read_symbol(word) if word.endswith("()") and form == "prose" else None
        written = read_path(word)
        if symbol or looks_like_path(written.path):
            yield Name(word_end - len(word), word_end, form, None if symbol else written, symbol)


def _names_in_listing(passage: Passage) -> Iterator[Name]:
    """Yield the names in a block of code. In a drawn tree, each name is given the folders that it stands under."""
    folders: list[tuple[int, str]] = []
    start = 0
    for line in passage.text.split("\n"):
        branch = _BRANCH.match(line)
        column = branch.end() if branch else len(line) - len(line.lstrip())
        folders = [(indent, folder) for indent, folder in folders if indent < column or not line.strip(" │|")]
        for name in _names_in_words(passage.text, start, start + len(line), "listing"):
            if name.written and name.start == start + column:
                whole = (folders[-1][1] if folders else "") + name.written.path
                if whole.endswith("/"):
                    folders.append((column, whole))
                yield replace(name, written=name.written._replace(path=whole))
            else:
                yield name
        start += len(line) + 1
