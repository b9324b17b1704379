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
_NAMES_WITHOUT_ENDING = {"Makefile", "Dockerfile", "Gemfile", "Justfile", "Procfile", "Rakefile", "Jenkinsfile"}

_LINES = r"(?::L?|#L)(?P<first>\d{1,7})(?:\s?[-–~]\s?L?(?P<last>\d{1,7})|:\d+)?(?:,\s?\d+(?:-\d+)?)*"
_SYMBOL = r"(?:::|[#:])(?P<symbol>[A-Za-z_][\w.:]*)(?:\(.*\))?"
_WRITTEN = re.compile(rf"(?P<path>.*?(?:\.\w+|file))(?:{_LINES}|{_SYMBOL}|#[\w-]*)")
_DRIVE = re.compile(r"/?[A-Za-z]:(?=/)")
# A path with one of these is a glob, an abridgement, an address or a piece of code, unless the repository holds it.
_NOT_A_PATH = re.compile(r"""[*?<>{}|=:;,"'`#]|^[$~%]|//|(?<!\[)\.\.\.|…|\s[\s/-]|/\s|\w\(""")
# A part of a name that is only known once the file is made, such as a migration's date.
PLACEHOLDER = re.compile(
    r"<[\w -]+>|\{[\w-]+\}|\[(?i:timestamp|date)\]"
    r"|(?<![A-Za-z])(?:x{2,}|X{2,}|N{2,}|YYYY(?:[_-]?(?:MM|DD|HH|SS|mm|ss))*|TIMESTAMP)(?![A-Za-z])"
)
_FILE_NAME = re.compile(r".*[\w\])]\.[A-Za-z]\w{0,11}|\.[a-z][\w.-]+|[A-Z]\w*file|LICENSE|CODEOWNERS")
_CALL = re.compile(r"(?:await |new )?(?P<name>[A-Za-z_$][\w$]*(?:(?:\.|::|->|#)[A-Za-z_$][\w$]*)*)(?P<call>\(.*\))?;?")
_RANGE = r"(\d{1,7})(?:\s?[-–~到至]\s?L?(\d{1,7}))?"
_LINES_AFTER = re.compile(rf"[\s,(]*(?:at |around |~)?(?:lines? ~?|L){_RANGE}\b")
_LINES_AFTER_IN_CHINESE = re.compile(rf"[\s(（]*[的中]?第 ?{_RANGE} ?行")
_LINES_BEFORE = re.compile(rf"\b[Ll]ines? ~?{_RANGE} (?:of|in) $")
# A word is wider than a path, so that a glob, a placeholder or an address is taken whole, and then rejected. Since
# Chinese prose has no spaces, other letters than ASCII count only after a slash, and up to a slash or an ending.
WORD = re.compile(
    r"(?:(?<=[/\\])[\w-]++(?=[/\\]|\.[a-z])|\([\w.-]+\)(?=[/\\])|[A-Za-z0-9_./@+~$%*?=&#:<>{}\[\]\\–-])+(?:\(\))?"
)


class WrittenPath(NamedTuple):
    path: str
    lines: tuple[int, int] | None = None
    symbol: str = ""

    @property
    def has_known_ending(self) -> bool:
        name = self.path.rpartition("/")[2]
        stem, _, ending = name.rpartition(".")
        return (bool(stem) and ending in KNOWN_ENDINGS) or name in _NAMES_WITHOUT_ENDING


def read_path(written: str) -> WrittenPath:
    """Split words such as `src/a.py:12-30` or `a.py::total` into a path and what follows it."""
    if written.startswith("file:"):
        written = "/" + unquote(written.removeprefix("file:")).removeprefix("//localhost").lstrip("/")
    written = written.replace("\\", "/")
    if _DRIVE.match(written):
        written = "/" + written.lstrip("/")
    found = _WRITTEN.fullmatch(written)
    if found is None:
        return WrittenPath(written)
    lines = _line_range(found["first"], found["last"]) if found["first"] else None
    return WrittenPath(found["path"], lines, found["symbol"] or "")


def looks_like_path(path: str) -> bool:
    """Guess from the spelling alone, for a path that the repository does not hold."""
    path = PLACEHOLDER.sub("0", path)
    if _NOT_A_PATH.search(_DRIVE.sub("", path, count=1)) or not path.strip("./"):
        return False
    has_folder = "/" in path.strip("./") or path.endswith("/")
    return has_folder or _FILE_NAME.fullmatch(path.rpartition("/")[2]) is not None


def is_on_a_drive(path: str) -> bool:
    return _DRIVE.match(path) is not None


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
