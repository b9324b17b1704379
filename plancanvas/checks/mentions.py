"""What a plan names that may be code. It follows from the text alone; `references.py` asks the repository."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import unquote

from plancanvas.checks.intent import Intent, intent_at, may_go
from plancanvas.checks.passages import Passage, passages_of
from plancanvas.checks.spelling import WORD, WrittenPath, lines_beside, read_path, read_symbol
from plancanvas.compare.segments import Segmented
from plancanvas.review.source import Span

Form = Literal["link", "code", "prose", "listing"]

MAX_MENTIONS = 5_000
_BRANCH = re.compile(r"^[\s│|]*(?:[├└][─-]+|[|`+]--+)\s*")
# Between a symbol and its file, and between a file and its symbol.
_SYMBOL_THEN_FILE = re.compile(
    r"(?: (?:function|method|class|helper|type))?,? (?:\(|(?:\(?defined )?(?:in|from|of|at) )"
)
_FILE_THEN_SYMBOL = re.compile(r"['’]s | ?(?:中的|里的|的|の) ?| ?(?:→|->|›) ?")
_EXAMPLE = re.compile(
    r"\be\.g\b|\bfor (?:example|instance)\b|\bsuch as\b|\blike\b|\bexamples?\b|\bwould\b|\bcould\b|\bmight\b|\bif\b"
    r"|\bno longer\b|\bformer|\bpreviously\b|\binstead of\b|\brather than\b|\bno\b|\bnot\b|\bnever\b|\bor\b|例|不存在",
    re.I,
)
# What code is wrapped in is mostly a library's, which the repository need not use yet.
_WRAPPER = re.compile(r"\bwrap.* (?:in|with) (?:an? )?$", re.I)
_EXISTING = re.compile(r"\b(?:existing|already|reuses?|current(?:ly)?)\b|现有|已有|既存", re.I)
# Words with a space, unless they start as `docs/release notes.md` does.
_COMMAND = re.compile(r"(?:[^/ ]*|\S*\.\S*) |\S* .*/")
_NEARBY_CHARS = 80


@dataclass(frozen=True)
class Mention:
    text: str
    span: Span
    # From the plan's folder.
    document: str
    form: Form
    # Empty for a symbol that is named without a file.
    path: str
    lines: tuple[int, int] | None = None
    symbol: str = ""
    # The symbol is what is written here, and `path` was named beside it.
    is_symbol: bool = False
    is_call: bool = False
    intent: Intent = ""
    # It stands in an example, a condition or a denial, which claims nothing.
    is_hedged: bool = False
    is_said_to_exist: bool = False
    may_go: bool = False


@dataclass(frozen=True)
class _Name:
    start: int
    end: int
    form: Form
    written: WrittenPath | None
    symbol: tuple[str, bool] | None = None


# By a passage's identity: its first line, and its mentions.
Read = dict[Hashable, tuple[int, list[Mention]]]


def mentions_in(source: Segmented, read: Read | None = None) -> list[Mention]:
    """`read` spares the passages of the text before, and is left with this one's."""
    read = {} if read is None else read
    earlier, found = read.copy(), list[Mention]()
    read.clear()
    for passage in passages_of(source):
        if len(found) >= MAX_MENTIONS:
            break
        identity, first = passage.identity(source), passage.segment.first
        was_at, own = earlier.get(identity) or (first, list(_mentions(source, passage.read(source))))
        if was_at != first:
            own = [replace(each, span=each.span.shifted(first - was_at)) for each in own]
        read[identity] = first, own
        found += own
    return found[:MAX_MENTIONS]


def _mentions(source: Segmented, passage: Passage) -> Iterator[Mention]:
    names = sorted(_in_listing(passage) if passage.is_listing else _in_text(passage), key=lambda name: name.start)
    letters = list(passage.text)
    code_spans = [] if passage.is_listing else passage.code
    for start, end in [*code_spans, *((name.start, name.end) for name in names)]:
        letters[start:end] = "\0" * (end - start)
    masked = "".join(letters)
    is_going = bool(names) and may_go(passage, masked)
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
                _EXAMPLE.search(sentence)
                or (is_call and _WRAPPER.search(sentence))
                or re.match(r"\W*(?:or|if|absent|missing|does ?n[o']t|is not)\b", following)
            ),
            is_said_to_exist=bool(
                _EXISTING.search(sentence[-20:]) or re.match(r"[\s\0]*(?:in[\s\0]+)?already", following)
            ),
            may_go=is_going,
        )


def _in_text(passage: Passage) -> Iterator[_Name]:
    text, done = passage.text, list[tuple[int, int]]()
    for start, end, address in passage.links:
        done.append((start, end))
        is_on_the_web = re.match(r"(?!file:)[A-Za-z][\w+.-]+:(?!\d)|//|#", address)
        if start < end and not is_on_the_web and (written := read_path(_as_path(address))):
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
            yield from [_Name(start, end, "prose", written)] if written else []
        else:
            # A command, or a path with a space.
            yield from [_Name(start, end, "listing", written)] if written else []
            yield from _words(text, start, end, "listing")
    edges = [0, *(edge for extent in sorted(done) for edge in extent), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        yield from _words(text, start, end, "prose")


def _as_path(address: str) -> str:
    """A link's last name needs no ending to be a path."""
    path = address if address.startswith("file:") else unquote(re.sub(r"\?[^#]*", "", address))
    return path if "/" in path or "." in path else f"{path}/"


def _words(text: str, start: int, end: int, form: Form) -> Iterator[_Name]:
    for found in WORD.finditer(text, start, end):
        word = found[0].rstrip(".:?–-").removesuffix("]" * ("[" not in found[0][1:]))
        skipped = len(word) - len(word := word.lstrip("[" * ("]" not in word) + ":–"))
        at = found.start() + skipped
        if word.endswith("()") and form == "prose" and (symbol := read_symbol(word)):
            yield _Name(at, at + len(word), form, None, symbol)
        elif written := read_path(word):
            yield _Name(at, at + len(word), form, written)


def _in_listing(passage: Passage) -> Iterator[_Name]:
    """A tree gives each name the folders that it stands under."""
    folders: list[tuple[int, str]] = []
    start = 0
    for line in passage.text.split("\n"):
        branch = _BRANCH.match(line)
        column = branch.end() if branch else len(line) - len(line.lstrip())
        folders = [(indent, folder) for indent, folder in folders if indent < column or not line.strip(" │|")]
        for name in _words(passage.text, start, start + len(line), "listing"):
            if name.written and name.start == start + column:
                whole = (folders[-1][1] if folders else "") + name.written.path
                folders += [(column, whole)] if whole.endswith("/") else []
                yield replace(name, written=name.written._replace(path=whole))
            else:
                yield name
        start += len(line) + 1


def _file_beside(text: str, names: list[_Name], index: int) -> WrittenPath | None:
    symbol = names[index]
    for other in names[max(index - 2, 0) : index + 3]:
        is_file = other.written and other.written.has_known_ending
        leads_to_it = _SYMBOL_THEN_FILE.fullmatch(text, symbol.end, other.start) and other.start > symbol.end
        comes_from_it = _FILE_THEN_SYMBOL.fullmatch(text, other.end, symbol.start) and symbol.start > other.end
        if is_file and (leads_to_it or comes_from_it):
            return other.written
    return None
