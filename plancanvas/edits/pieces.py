"""Rendered blocks as a row of pieces, each with what it shows and how the source spells it."""

import re
from dataclasses import dataclass
from html import unescape
from typing import Literal, NamedTuple

from plancanvas.compare.meaning import PIECE
from plancanvas.render.document import Block
from plancanvas.render.text import WRAP_BREAK
from plancanvas.review.source import Source

HARD_BREAK = "\u2028"
_PICTURE = "\ufffc"
_MARKERS = {
    "strong": (r"\*\*|__", r"\*\*|__"),
    "em": ("[*_]", "[*_]"),
    "s": ("~~?", "~~?"),
    "code": ("`+ ?", " ?`+"),
    "a": (r"[\[<]", r">|\](?:\((?:[^()]|\([^)]*\))*\)|\[[^\]]*\])?"),
}
_INLINE = {*_MARKERS, "b", "i", "u", "kbd", "sub", "sup", "del", "ins", "mark"}
_LONGEST_OPENER = 200
_LINES = re.compile(r' data-l="(\d+)-(\d+)"')
_ADDRESS = re.compile(r' (?:href|src)="([^"]*)"')
_TAG = re.compile(r"<[^>]*>")


@dataclass(eq=False)
class Style:
    """One inline element, and the markers that the source has around it."""

    tag: str
    address: str
    opener: str = ""
    closer: str = ""


@dataclass(eq=False)
class Container:
    """One block element, on those lines. They are 0 where it has none of its own."""

    tag: str
    first: int
    last: int


class Piece(NamedTuple):
    """A `letter` is printed from the source. `glue` lies between two, and an `edge` between two parts' text."""

    kind: Literal["letter", "glue", "edge", "typed"]
    shown: str
    spelled: str
    start: int
    end: int
    styles: tuple[Style, ...] = ()
    parts: tuple[Container, ...] = ()

    @property
    def is_space(self) -> bool:
        is_wordless = self.kind != "glue" or (self.shown and not self.spelled.strip(" \t\n>\\"))
        return bool(is_wordless) and not self.shown.strip()

    @property
    def is_in_listing(self) -> bool:
        return any(part.tag == "pre" for part in self.parts)


def shared(first: tuple[Style, ...], second: tuple[Style, ...]) -> tuple[Style, ...]:
    return tuple(style for style in first if style in second)


class Row:
    """With `outline`, which also has the parts that hold no text."""

    def __init__(self, source: Source, blocks: list[Block]) -> None:
        self.pieces: list[Piece] = []
        self.outline: list[tuple[Container, ...]] = []
        self._source = source
        self._styles: list[Style] = []
        self._parts: list[Container] = []
        self._last: Piece | None = None
        self._loose = ""
        self._has_crossed = True
        for block in blocks:
            for found in PIECE.finditer(block.content.html):
                if found["line"]:
                    self._run(found, block.first)
                elif found["tag"]:
                    self._tag(found, block.first)
                else:
                    self._loose += unescape(found["loose"] or "")
        self._has_crossed = True
        self._join(Piece("edge", "", "", len(source.text), len(source.text)))

    def _run(self, found: re.Match[str], origin: int) -> None:
        start = self._source.line_starts[origin + int(found["line"]) - 1] + int(found["column"])
        shown = unescape(_TAG.sub("", found["run"]))
        for text, width in [(shown, int(found["width"]))] if found["width"] else [(char, 1) for char in shown]:
            spelled = self._source.text[start : start + width]
            letter = Piece("letter", text, spelled, start, start + width, tuple(self._styles), tuple(self._parts))
            self._join(letter)
            self.pieces.append(letter)
            self._last, self._loose, self._has_crossed = letter, "", False
            start += width

    def _tag(self, found: re.Match[str], origin: int) -> None:
        tag, attributes = found["tag"], found["attributes"]
        address = "".join(_ADDRESS.findall(attributes))
        if tag in ("span", "input") or found[0] == WRAP_BREAK:
            return
        if tag in ("br", "img"):
            self._loose += HARD_BREAK if tag == "br" else _PICTURE + address
        elif tag in _INLINE and not any(part.tag == "pre" for part in self._parts):
            self._styles = self._styles[:-1] if found["closing"] else [*self._styles, Style(tag, address)]
        elif found["closing"]:
            self._has_crossed, self._parts = True, self._parts[:-1]
        else:
            lines = _LINES.search(attributes)
            first, last = (origin + int(lines[1]), origin + int(lines[2])) if lines else (0, 0)
            part = Container("task" if 'class="task' in attributes else tag, first, last)
            self.outline.append((*self._parts, part))
            self._has_crossed, self._parts = True, self._parts + [part] * (tag != "hr")

    def _join(self, following: Piece) -> None:
        """Takes the markers out of what the source has between two letters. The rest is glue, or an edge."""
        text, last = self._source.text, self._last
        start, end = last.end if last else 0, following.start
        kept = shared(last.styles, following.styles) if last else ()
        for style in reversed(last.styles[len(kept) :] if last else ()):
            closer = re.compile(_markers_of(style)[1]).match(text, start, max(start, end))
            style.closer = closer[0] if closer else ""
            start += len(style.closer)
        for style in reversed(following.styles[len(kept) :]):
            opener = re.search(rf"(?:{_markers_of(style)[0]})\Z", text[max(start, end - _LONGEST_OPENER) : end])
            style.opener = opener[0] if opener else ""
            end -= len(style.opener)
        if self._has_crossed:
            self.pieces.append(Piece("edge", self._loose, text[start:end], start, end))
        elif start < end or self._loose:
            self.pieces.append(Piece("glue", self._loose, text[start:end], start, end, kept, following.parts))


def _markers_of(style: Style) -> tuple[str, str]:
    opener, closer = _MARKERS.get(style.tag, ("(?!)", "(?!)"))
    return rf"{opener}|<{style.tag}\b[^<>]*>", rf"{closer}|</{style.tag}>"
