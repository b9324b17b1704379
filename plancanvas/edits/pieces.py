"""Splits rendered blocks into pieces, each with the text that it shows and the source that spells it.

`rewording.py` changes the pieces, and spells them as Markdown again.
"""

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
    """One block element, with its first and last line. Both are 0 if the element has no lines of its own."""

    tag: str
    first: int
    last: int


class Piece(NamedTuple):
    """A small part of the page. `shown` is its text there, and `spelled` is its source, from `start` up to `end`.

    A `letter` is one character, or one escape or entity, that is printed from the source. `glue` is what lies between
    two letters of one container, such as a line break or a picture. An `edge` lies between the texts of two containers.
    A `typed` piece is a character that the person has typed.
    """

    kind: Literal["letter", "glue", "edge", "typed"]
    shown: str
    spelled: str
    start: int
    end: int
    styles: tuple[Style, ...] = ()
    containers: tuple[Container, ...] = ()

    @property
    def is_space(self) -> bool:
        if self.shown.strip():
            return False
        if self.kind == "glue":
            return bool(self.shown) and not self.spelled.strip(" \t\n>\\")
        return True

    @property
    def is_in_code_block(self) -> bool:
        return any(container.tag == "pre" for container in self.containers)


def common_styles(first: tuple[Style, ...], second: tuple[Style, ...]) -> tuple[Style, ...]:
    return tuple(style for style in first if style in second)


class PieceSequence:
    """The pieces of some blocks. `container_paths` has the path to each container, even one that holds no text."""

    def __init__(self, source: Source, blocks: list[Block]) -> None:
        self.pieces: list[Piece] = []
        self.container_paths: list[tuple[Container, ...]] = []
        self._source = source
        self._styles: list[Style] = []
        self._containers: list[Container] = []
        self._last_letter: Piece | None = None
        self._unplaced_text = ""
        self._has_crossed_edge = True
        for block in blocks:
            for found in PIECE.finditer(block.content.html):
                if found["line"]:
                    self._add_run(found, block.first)
                elif found["tag"]:
                    self._add_tag(found, block.first)
                else:
                    self._unplaced_text += unescape(found["loose"] or "")
        self._has_crossed_edge = True
        self._add_gap_before(Piece("edge", "", "", len(source.text), len(source.text)))

    def _add_run(self, found: re.Match[str], origin: int) -> None:
        start = self._source.line_starts[origin + int(found["line"]) - 1] + int(found["column"])
        shown = unescape(_TAG.sub("", found["run"]))
        # A run that has a width, such as an entity, is one letter. In other runs, each character is a letter.
        letters = [(shown, int(found["width"]))] if found["width"] else [(char, 1) for char in shown]
        for text, width in letters:
            spelled = self._source.text[start : start + width]
            letter = Piece("letter", text, spelled, start, start + width, tuple(self._styles), tuple(self._containers))
            self._add_gap_before(letter)
            self.pieces.append(letter)
            self._last_letter, self._unplaced_text, self._has_crossed_edge = letter, "", False
            start += width

    def _add_tag(self, found: re.Match[str], origin: int) -> None:
        tag, attributes = found["tag"], found["attributes"]
        address = "".join(_ADDRESS.findall(attributes))
        if tag in ("span", "input") or found[0] == WRAP_BREAK:
            return
        if tag in ("br", "img"):
            self._unplaced_text += HARD_BREAK if tag == "br" else _PICTURE + address
        elif tag in _INLINE and not any(container.tag == "pre" for container in self._containers):
            self._styles = self._styles[:-1] if found["closing"] else [*self._styles, Style(tag, address)]
        elif found["closing"]:
            self._has_crossed_edge, self._containers = True, self._containers[:-1]
        else:
            lines = _LINES.search(attributes)
            first, last = (origin + int(lines[1]), origin + int(lines[2])) if lines else (0, 0)
            container = Container("task" if 'class="task' in attributes else tag, first, last)
            self.container_paths.append((*self._containers, container))
            self._has_crossed_edge = True
            if tag != "hr":
                self._containers.append(container)

    def _add_gap_before(self, following: Piece) -> None:
        """Read the source between the last letter and the next. Markers go to their styles; the rest is glue or an
        edge.
        """
        text, last = self._source.text, self._last_letter
        start, end = last.end if last else 0, following.start
        kept = common_styles(last.styles, following.styles) if last else ()
        for style in reversed(last.styles[len(kept) :] if last else ()):
            closer = re.compile(_markers_of(style)[1]).match(text, start, max(start, end))
            style.closer = closer[0] if closer else ""
            start += len(style.closer)
        for style in reversed(following.styles[len(kept) :]):
            opener = re.search(rf"(?:{_markers_of(style)[0]})\Z", text[max(start, end - _LONGEST_OPENER) : end])
            style.opener = opener[0] if opener else ""
            end -= len(style.opener)
        if self._has_crossed_edge:
            self.pieces.append(Piece("edge", self._unplaced_text, text[start:end], start, end))
        elif start < end or self._unplaced_text:
            self.pieces.append(
                Piece("glue", self._unplaced_text, text[start:end], start, end, kept, following.containers)
            )


def _markers_of(style: Style) -> tuple[str, str]:
    """Return the patterns for the style's opening and closing marker, in Markdown or as HTML tags."""
    opener, closer = _MARKERS.get(style.tag, ("(?!)", "(?!)"))
    return rf"{opener}|<{style.tag}\b[^<>]*>", rf"{closer}|</{style.tag}>"
