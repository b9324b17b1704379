"""Parses the ways in which plans write paths, line ranges and symbols."""

import re
from typing import NamedTuple
from urllib.parse import unquote

# A name with another ending is linked where it exists, and never said to be missing.
_ENDINGS = """astro bash bat c cc cfg cjs clj cmake conf cpp cs css csv cts dart erb ex exs gradle go graphql h hh hpp
hs html inc ini ipynb java jl js json jsonc jsonl jsx kt kts less lock lua m md mdc mdx mjs mk mlir mm mod mts nix php
plist prisma proto ps1 py pyi r rb rs rst sass scala scss sh sql svelte svg swift td tf toml ts tsx txt vue xml yaml yml
zig zsh"""
KNOWN_ENDINGS = frozenset(_ENDINGS.split())

_LINES = r"(?::L?|#L)(?P<first>\d{1,7})(?:\s?[-–~]\s?L?(?P<last>\d{1,7})|:\d+)?(?:,\s?\d+(?:-\d+)?)*"
_SYMBOL = r"(?:::|[#:])(?P<symbol>[A-Za-z_][\w.:]*)(?:\(.*\))?"
_WRITTEN = re.compile(rf"(?P<path>[^:#]+?)(?:{_LINES}|{_SYMBOL}|#[\w-]*)?")
_PATH = re.compile(r"(?:[\w.@+-]|[(\[][\w.\[\]-]+[)\]]|/|(?<=\w) (?=\w))+")
_FILE_NAME = re.compile(r"[\w.@+\[\]-]*[\w\]]\.[A-Za-z]\w{0,11}|\.[a-z][\w.-]+|[A-Z]\w*file|LICENSE|CODEOWNERS")
_CALL = re.compile(r"(?:await |new )?(?P<name>[A-Za-z_$][\w$]*(?:(?:\.|::|->|#)[A-Za-z_$][\w$]*)*)(?P<call>\(.*\))?;?")
_RANGE = r"(\d{1,7})(?:\s?[-–~到至]\s?L?(\d{1,7}))?"
_LINES_AFTER = re.compile(rf"[\s,(]*(?:at |around |~)?(?:lines? ~?|L){_RANGE}\b")
_LINES_AFTER_IN_CHINESE = re.compile(rf"[\s(（]*[的中]?第 ?{_RANGE} ?行")
_LINES_BEFORE = re.compile(rf"\b[Ll]ines? ~?{_RANGE} (?:of|in) $")
# A word is wider than a path, so that a glob, a placeholder or an address is taken whole, and then rejected.
# Non-ASCII letters count only as a whole file name, since Chinese prose has no spaces.
WORD = re.compile(r"(?:[A-Za-z0-9_./@+~$%*?=&#:<>{}\[\]\\–-]|(?<=/)[^\W\0-\x7f]++(?=\.[a-z]))+(?:\(\))?")


class WrittenPath(NamedTuple):
    path: str
    lines: tuple[int, int] | None = None
    symbol: str = ""

    @property
    def has_known_ending(self) -> bool:
        stem, _, ending = self.path.rpartition("/")[2].rpartition(".")
        return bool(stem) and ending in KNOWN_ENDINGS


def read_path(written: str) -> WrittenPath | None:
    """Parse words such as `src/a.py:12-30` or `a.py::total`. Return None if they do not look like a path."""
    if written.startswith("file:"):
        written = "/" + unquote(written.removeprefix("file:")).removeprefix("//localhost").lstrip("/")
    found = _WRITTEN.fullmatch(written) if len(written) < 300 else None
    if found is None:
        return None
    path = found["path"]
    # Three dots leave something out, except in a route such as `[...slug]`.
    is_abridged = "..." in path.replace("[...", "")
    if not _PATH.fullmatch(path) or is_abridged or "//" in path or not path.strip("./"):
        return None
    has_folder = "/" in path.strip("./") or path.endswith("/")
    if not has_folder and not _FILE_NAME.fullmatch(path.lstrip("/").removeprefix("./").replace("../", "")):
        return None
    lines = _line_range(found["first"], found["last"]) if found["first"] else None
    return WrittenPath(path, lines, found["symbol"] or "")


def lines_beside(text: str, start: int, end: int) -> tuple[int, int] | None:
    """Return the range that stands beside the path at `start:end`, as in "a.py (lines 12-30)" or "line 12 of a.py"."""
    found = (
        _LINES_AFTER.match(text, end)
        or _LINES_AFTER_IN_CHINESE.match(text, end)
        or _LINES_BEFORE.search(text, max(start - 30, 0), start)
    )
    return _line_range(found[1], found[2]) if found else None


def read_symbol(written: str) -> tuple[str, bool] | None:
    """Return the symbol's name and whether it is written as a call, or None if the words are no symbol."""
    found = _CALL.fullmatch(written) if len(written) < 300 else None
    return (found["name"], bool(found["call"])) if found else None


def names_in(symbol: str) -> list[str]:
    """Split a symbol such as `Order.total` into the names of its owners and, last, its own name."""
    return re.split(r"\.|::?|->|#", symbol)


def _line_range(first: str, last: str | None) -> tuple[int, int]:
    return int(first), max(int(first), int(last or 0))
