"""Finds the words of a plan that may name code. Only the text is read here; the checks ask the repository."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal
from urllib.parse import unquote

from plancanvas.checks.intent import Intent, intent_at, suggests_removal
from plancanvas.checks.passages import Passage, passages_of
from plancanvas.checks.spelling import WORD, WrittenPath, lines_beside, read_path, read_symbol
from plancanvas.review.source import Span

# The daemon imports this module for its types, and must not load the renderer.
if TYPE_CHECKING:
    from plancanvas.compare.segments import Segmented

Form = Literal["link", "code", "prose", "listing"]

MAX_MENTIONS = 5_000
_BRANCH = re.compile(r"^[\s│|]*(?:[├└][─-]+|[|`+]--+)\s*")
# The words that join a symbol to its file, as in "`f()` in a.py" and "a.py's `f()`".
_SYMBOL_THEN_FILE = re.compile(
    r"(?: (?:function|method|class|helper|type))?,? (?:\(|(?:\(?defined )?(?:in|from|of|at) )"
)
_FILE_THEN_SYMBOL = re.compile(r"['’]s | ?(?:中的|里的|的|の) ?| ?(?:→|->|›) ?")
_HEDGE = re.compile(
    r"\be\.g\b|\bfor (?:example|instance)\b|\bsuch as\b|\blike\b|\bexamples?\b|\bwould\b|\bcould\b|\bmight\b|\bif\b"
    r"|\bno longer\b|\bformer|\bpreviously\b|\binstead of\b|\brather than\b|\bno\b|\bnot\b|\bnever\b|\bor\b|例|不存在",
    re.I,
)
# In "Wrap it in `f()`", the function is mostly a library's, which the repository need not use yet.
_WRAPPER = re.compile(r"\bwrap.* (?:in|with) (?:an? )?$", re.I)
_EXISTING = re.compile(r"\b(?:existing|already|reuses?|current(?:ly)?)\b|现有|已有|既存", re.I)
# Code with a space in it is a command, unless it starts like the path `docs/release notes.md`.
_COMMAND = re.compile(r"(?:[^/ ]*|\S*\.\S*) |\S* .*/")
_NEARBY_CHARS = 80


@dataclass(frozen=True)
class Mention:
    text: str
    span: Span
    # The path of the document that has the mention, relative to the plan's folder.
    document: str
    form: Form
    # The path as it is written. A symbol that is named without a file has ''.
    path: str
    lines: tuple[int, int] | None = None
    symbol: str = ""
    # True if `text` is the symbol, and `path` was only named beside it.
    is_symbol: bool = False
    is_call: bool = False
    intent: Intent = ""
    # True in an example, a condition or a denial, where a name claims nothing.
    is_hedged: bool = False
    is_said_to_exist: bool = False
    # True if the words around it allow that the file is deleted or renamed.
    may_be_removed: bool = False


@dataclass(frozen=True)
class _Name:
    """A path or a symbol at `start:end` of a passage's text."""

    start: int
    end: int
    form: Form
    written: WrittenPath | None
    # The symbol's name, and whether it is written as a call.
    symbol: tuple[str, bool] | None = None


# A cache from a passage's identity to its first line and its mentions.
MentionCache = dict[Hashable, tuple[int, list[Mention]]]


def mentions_in(source: Segmented, cache: MentionCache | None = None) -> list[Mention]:
    """Return the plan's mentions in reading order.

    Passages that are in `cache` from an earlier revision are not read again. Afterwards it holds this revision's.
    """
    cache = {} if cache is None else cache
    earlier = cache.copy()
    cache.clear()
    found: list[Mention] = []
    for passage in passages_of(source):
        if len(found) >= MAX_MENTIONS:
            break
        identity, first = passage.identity(source), passage.segment.first
        earlier_first, mentions = earlier.get(identity) or (first, list(_mentions(source, passage.read(source))))
        if earlier_first != first:
            mentions = [replace(each, span=each.span.shifted(first - earlier_first)) for each in mentions]
        cache[identity] = first, mentions
        found += mentions
    return found[:MAX_MENTIONS]


def _mentions(source: Segmented, passage: Passage) -> Iterator[Mention]:
    names = sorted(
        _names_in_listing(passage) if passage.is_listing else _names_in_text(passage), key=lambda name: name.start
    )
    letters = list(passage.text)
    code_spans = [] if passage.is_listing else passage.code
    for start, end in [*code_spans, *((name.start, name.end) for name in names)]:
        letters[start:end] = "\0" * (end - start)
    masked = "".join(letters)
    may_be_removed = bool(names) and suggests_removal(passage, masked)
    for index, name in enumerate(names[:MAX_MENTIONS]):
        file = name.written or _file_beside(passage.text, names, index)
        symbol, is_call = name.symbol or (file.symbol if file else "", False)
        if not (file or is_call):
            continue
        sentence = re.split(r"[.;。；]\s(?<!e\.g\. )", masked[max(name.start - _NEARBY_CHARS, 0) : name.start])[-1]
        following = re.split(r"[.;。；]", masked[name.end : name.end + _NEARBY_CHARS])[0]
        yield Mention(
            text=passage.text[name.start : name.end],
            span=passage.span(source, name.start, name.end),
            document=passage.document,
            form=name.form,
            path=file.path if file else "",
            lines=name.written and (name.written.lines or lines_beside(passage.text, name.start, name.end)),
            symbol=symbol,
            is_symbol=name.written is None,
            is_call=is_call,
            intent=intent_at(passage, masked, name.start, name.end),
            is_hedged=bool(
                _HEDGE.search(sentence)
                or (is_call and _WRAPPER.search(sentence))
                or re.match(r"\W*(?:or|if|absent|missing|does ?n[o']t|is not)\b", following)
            ),
            is_said_to_exist=bool(
                _EXISTING.search(sentence[-20:]) or re.match(r"[\s\0]*(?:in[\s\0]+)?already", following)
            ),
            may_be_removed=may_be_removed,
        )


def _names_in_text(passage: Passage) -> Iterator[_Name]:
    """Yield the names in a passage's links, then in its code spans, and then in the prose between them."""
    text, done = passage.text, list[tuple[int, int]]()
    for start, end, address in passage.links:
        done.append((start, end))
        is_on_the_web = re.match(r"(?!file:)[A-Za-z][\w+.-]+:(?!\d)|//|#", address)
        written = read_path(_as_path(address)) if start < end and not is_on_the_web else None
        if written:
            yield _Name(start, end, "link", written._replace(symbol=""))
    for start, end in passage.code:
        if any(low <= start < high for low, high in done):
            continue
        done.append((start, end))
        words = text[start:end]
        written, symbol = read_path(words), read_symbol(words)
        if written and not _COMMAND.match(written.path) and (written.has_known_ending or "/" in words or not symbol):
            yield _Name(start, end, "code", written)
        elif symbol:
            yield _Name(start, end, "code", None, symbol)
            if written:
                yield _Name(start, end, "prose", written)
        else:
            # The code is a command, or a path with a space.
            if written:
                yield _Name(start, end, "listing", written)
            yield from _names_in_words(text, start, end, "listing")
    edges = [0, *(edge for extent in sorted(done) for edge in extent), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        yield from _names_in_words(text, start, end, "prose")


def _as_path(address: str) -> str:
    """Return a link's address as a path. A bare word gets a `/`, since in a link it needs no ending to be a path."""
    path = address if address.startswith("file:") else unquote(re.sub(r"\?[^#]*", "", address))
    return path if "/" in path or "." in path else f"{path}/"


def _names_in_words(text: str, start: int, end: int, form: Form) -> Iterator[_Name]:
    """Yield the names among the words of `text[start:end]`, without the punctuation and unpaired brackets around."""
    for found in WORD.finditer(text, start, end):
        trimmed = found[0].rstrip(".:?–-")
        if "[" not in found[0][1:]:
            trimmed = trimmed.removesuffix("]")
        word = trimmed.lstrip(":–" if "]" in trimmed else "[:–")
        word_end = found.start() + len(trimmed)
        symbol = read_symbol(word) if word.endswith("()") and form == "prose" else None
        written = None if symbol else read_path(word)
        if symbol or written:
            yield _Name(word_end - len(word), word_end, form, written, symbol)


def _names_in_listing(passage: Passage) -> Iterator[_Name]:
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


def _file_beside(text: str, names: list[_Name], index: int) -> WrittenPath | None:
    """Return the file that the words around the symbol `names[index]` say that it is in."""
    symbol = names[index]
    for other in names[max(index - 2, 0) : index + 3]:
        is_file = other.written and other.written.has_known_ending
        leads_to_it = _SYMBOL_THEN_FILE.fullmatch(text, symbol.end, other.start) and other.start > symbol.end
        comes_from_it = _FILE_THEN_SYMBOL.fullmatch(text, other.end, symbol.start) and symbol.start > other.end
        if is_file and (leads_to_it or comes_from_it):
            return other.written
    return None
