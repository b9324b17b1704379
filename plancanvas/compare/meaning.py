"""Decides what counts as a change, both for the marks on the page and for the state of a comment.

Two segments mean the same if they have the same shape and the same tokens. The shape says what kind of block a segment
is, and which blocks contain it. The tokens are the words that the page shows, with the formatting, addresses and cell
edges between them. List numbers and ticks do not count. Neither does the amount of white space (within Chinese or
Japanese, whether there is any), except where the page keeps it, as in code.
"""

import re
from html import unescape
from typing import NamedTuple

from plancanvas.compare.segments import Segment, Segmented
from plancanvas.compare.words import WORD
from plancanvas.render.elements import OWN_LINE
from plancanvas.render.html_units import OWN_TAG
from plancanvas.render.text import UNSPACED, WRAP_BREAK
from plancanvas.review.source import Source, Span

CELL = "|"
SPACE = " "

# This cuts the renderer's HTML into runs of text with a source position, starts of code lines, other tags, and loose
# text that has no position.
PIECE = re.compile(
    r'<span data-p="(?P<line>\d+):(?P<column>\d+)"(?: data-w="(?P<width>\d+)")?(?: data-m="(?P<means>[^"]*)")?'
    r'(?: class="[^"]*")?>(?P<run>(?:[^<]++|<span class="invisible">[^<]*</span>|<math.*?</math>)*+)</span>'
    r'|<span class="line" data-l="(?P<code_line>\d+)-\d+">'
    r"|<(?P<closing>/?)(?P<tag>[^\s>]+)(?P<attributes>[^>]*)>"
    r"|(?P<loose>[^<]+)",
    re.S,
)
_PROSE_TOKEN = re.compile(rf"{WORD.pattern}|[ \t\n]+|.")
_CODE_TOKEN = re.compile(rf"{WORD.pattern}|[ \t]+|.", re.S)
_POSITIONS = re.compile(r'(<\w+) data-[lp]="[^"]*"(?: data-c="[^"]*")?')
_FOR_THE_PAGE = re.compile(r' (?:data-[lc]|tabindex|alt)="[^"]*"| open(?:="")?')
_ADDRESS = re.compile(r' (?:href|src)="([^"]*)"')
_TAG = re.compile(r"<[^>]*>")
_SPELLINGS = {"strong": "**", "em": "*", "s": "~~", "code": "`", "br": "\\"}
_ALIGNMENTS = {' align="left"': ":-", ' align="center"': ":-:", ' align="right"': "-:"}
_BREAKING = OWN_LINE | {"br", "td", "th", "thead", "tbody", "tfoot", "option"}


class Token(NamedTuple):
    """A word, space, sign or piece of markup, at `start:end` of the source. Markup lies somewhere in that range."""

    meaning: str
    shown: str
    start: int
    end: int
    is_markup: bool = False

    @property
    def identity(self) -> str:
        """The value to compare. A `*` that makes a word italic differs from a `*` that is printed."""
        return "\0" + self.meaning if self.is_markup else self.meaning


def same_meaning(old: Source, before: Segment, new: Source, after: Segment) -> bool:
    if before.unit is after.unit:
        return True
    if before.unit.shape != after.unit.shape:
        return False
    if _POSITIONS.sub(r"\1", before.unit.html) == _POSITIONS.sub(r"\1", after.unit.html):
        return True
    return meanings(tokens_of(old, before)) == meanings(tokens_of(new, after))


def ranges_mean_the_same(old: Segmented, then: Span, new: Segmented, now: Span) -> bool:
    """Return whether the range `then` of the old revision means the same as the range `now` of the new one."""
    if _as_written(old, then) == _as_written(new, now):
        return True
    before, after = _Excerpt.of(old, then), _Excerpt.of(new, now)
    if not before.meanings and not after.meanings:
        return old.quote(then).split() == new.quote(now).split()
    # A few words are still the same words when the paragraph around them becomes an item.
    return before.meanings == after.meanings and (not before.is_whole or before.shapes == after.shapes)


def _as_written(source: Segmented, span: Span) -> tuple[object, ...]:
    """Return the range's text and its position in each unit. Comparing these is far quicker than reading tokens."""
    start, end = source.trimmed(*source.offsets(span))
    segments = (source.segments[index] for index in source.reaching_into(start, end))
    return source.text[start:end], *((each.unit, start - source.extent(each)[0]) for each in segments)


def meanings(tokens: list[Token]) -> list[str]:
    return [token.identity for token in tokens]


def tokens_of(source: Source, segment: Segment) -> list[Token]:
    return _Tokenizer(source, segment).read()


class _Excerpt(NamedTuple):
    """The tokens and shapes of a range. `is_whole` says that the range covers each of its segments completely."""

    meanings: list[str]
    shapes: list[str]
    is_whole: bool

    @classmethod
    def of(cls, source: Segmented, span: Span) -> "_Excerpt":
        start, end = source.trimmed(*source.offsets(span))
        line_start = source.line_starts[source.position(start)[0] - 1]
        if not source.text[line_start:start].strip():
            start = line_start
        found: list[str] = []
        shapes, is_whole = [], True
        for index in source.reaching_into(start, end):
            segment = source.segments[index]
            if segment.kind == "syntax":
                continue
            low, high = source.trimmed(*source.extent(segment))
            covers_all = start <= low and high <= end
            is_whole &= covers_all
            shapes.append(segment.unit.shape)
            for token in tokens_of(source, segment):
                if covers_all or (start <= token.start and token.end <= end):
                    found.append(token.identity)
                elif token.start < end and start < token.end:
                    part = source.text[max(start, token.start) : min(end, token.end)].strip()
                    found.append(token.identity if token.is_markup else part)
        return cls([meaning for meaning in found if meaning], shapes, is_whole)


class _Tokenizer:
    """Reads the tokens from a unit's HTML, whose runs of text carry their positions in the source."""

    def __init__(self, source: Source, segment: Segment) -> None:
        self._source = source
        self._segment = segment
        self._tokens: list[Token] = []
        self._position, self._end = source.offsets(segment.span)
        # Text is collected here before it is cut into words, since one word can lie in several runs. `_starts` and
        # `_ends` hold each character's range in the source.
        self._text = ""
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._links: list[tuple[str, int]] = []
        self._in_code = False

    def read(self) -> list[Token]:
        for piece in PIECE.finditer(self._segment.unit.html):
            if piece["line"]:
                self._read_run(piece)
            elif piece["code_line"]:
                self._position = self._offset(piece["code_line"])
            elif piece["tag"]:
                self._read_tag(piece)
            else:
                self._read_loose_text(unescape(piece["loose"]))
        self._cut_words()
        return self._with_markup_placed(self._without_meaningless_space())

    def _offset(self, line: str, column: str = "0") -> int:
        return self._source.line_starts[self._segment.origin + int(line) - 1] + int(column)

    def _read_run(self, piece: re.Match[str]) -> None:
        start, shown = self._offset(piece["line"], piece["column"]), unescape(_TAG.sub("", piece["run"]))
        self._position = start + (int(piece["width"]) if piece["width"] else len(shown))
        if not piece["width"]:
            self._add_text(shown, range(start, self._position), range(start + 1, self._position + 1))
        elif len(shown) == 1 and piece["means"] is None and "<" not in piece["run"]:
            self._add_text(shown, [start], [self._position])
        else:
            # This run, such as a formula, does not show its source letter for letter. The page can only mark it whole.
            self._cut_words()
            meaning = " ".join(piece["run"].split()) if piece["means"] is None else piece["means"]
            if meaning:
                self._tokens.append(Token(meaning, shown, start, self._position))

    def _read_loose_text(self, text: str) -> None:
        for char in text:
            start = self._position
            if char == "\n":
                self._position = self._source.line_starts[self._source.position(start)[0]]
            self._add_text(char, [start], [self._position])

    def _add_text(self, text: str, starts: range | list[int], ends: range | list[int]) -> None:
        self._text += text
        self._starts += starts
        self._ends += ends

    def _cut_words(self) -> None:
        keeps_spacing = self._segment.unit.keeps_spacing
        for word in (_CODE_TOKEN if keeps_spacing else _PROSE_TOKEN).finditer(self._text):
            text = word[0]
            is_kept = keeps_spacing or (self._in_code and "\n" not in text)
            if text[0] in " \t\n" and not is_kept:
                sides = self._text[word.start() - 1 : word.start()] + self._text[word.end() : word.end() + 1]
                if len(UNSPACED.findall(sides)) == 2:
                    continue
                text = SPACE
            self._tokens.append(Token(text, text, self._starts[word.start()], self._ends[word.end() - 1]))
        self._text, self._starts, self._ends = "", [], []

    def _read_tag(self, piece: re.Match[str]) -> None:
        tag, is_own = piece["tag"], piece[0].endswith(OWN_TAG)
        if not is_own and (tag in ("span", "input") or piece[0] == WRAP_BREAK):
            return
        self._cut_words()
        spelling = unescape(piece[0].removesuffix(OWN_TAG)) + ">" if is_own else self._spelling(piece)
        if spelling:
            self._tokens.append(
                Token(spelling, SPACE if tag in _BREAKING else "", self._position, self._position, True)
            )

    def _spelling(self, piece: re.Match[str]) -> str:
        """Return the tag as Markdown would spell it, which is how the page shows a change of markup."""
        tag, attributes = piece["tag"], _FOR_THE_PAGE.sub("", piece["attributes"])
        found = _ADDRESS.search(attributes)
        address = unescape(found[1]) if found else ""
        if tag == "code":
            self._in_code = not piece["closing"]
        if tag in ("td", "th") and self._segment.kind == "row":
            # A column's alignment counts once, in its header cell.
            heading = _ALIGNMENTS.get(attributes, "-") if tag == "th" else ""
            return "" if piece["closing"] else CELL + heading
        if tag == "a" and not piece["closing"]:
            self._links.append((address, len(self._tokens) + 1))
            return "["
        if tag == "a" and self._links:
            address, first = self._links.pop()
            text = "".join(token.shown for token in self._tokens[first:])
            is_its_own_text = address in (text, f"mailto:{text}", f"http://{text}", f"#fn-{text}")
            return "]" if is_its_own_text else f"]({address})"
        return _SPELLINGS.get(tag) or unescape(f"<{piece['closing']}{tag}{attributes}>")

    def _without_meaningless_space(self) -> list[Token]:
        tokens = self._tokens
        if self._segment.unit.keeps_spacing:
            last = next((token for token in reversed(tokens) if not token.is_markup), None)
            return [token for token in tokens if token is not last or token.shown != "\n"]
        if self._segment.kind == "tag":
            return [token for token in tokens if token.is_markup]
        kept: list[Token] = []
        for token, following in zip(tokens, [*tokens[1:], None], strict=False):
            is_between_words = kept and following and kept[-1].shown != SPACE and following.shown != SPACE
            if token.meaning != SPACE or is_between_words or (kept and following and following.meaning == SPACE):
                kept.append(token)
        return kept

    def _with_markup_placed(self, tokens: list[Token]) -> list[Token]:
        """Give each markup token the range between the text before it and the text after it."""
        next_start = self._end
        for index in reversed(range(len(tokens))):
            token = tokens[index]
            if token.is_markup:
                tokens[index] = token._replace(end=max(next_start, token.start))
            else:
                next_start = token.start
        return tokens
