"""Finds the Markdown markers that are plainly part of a path, glob, range, identifier or pattern, and so are text.

The agent reads the source. If such a character vanished from the page, the person would approve something else.
The comment above a pattern gives examples of what it matches.
"""

import re

_MARKERS = "*_~\\"
_WORD = re.compile(r"[!-_a-~]{2,300}")
_DUNDER_NAMES = {name.strip("_") for kind in (type, int, dict, Exception) for name in dir(kind) if name[:2] == "__"}
_DUNDER_NAMES -= {"and", "or", "new", "add", "bool", "context", "cause"}
_DUNDER_NAMES |= {"all", "main", "file", "version", "slots", "enter", "exit", "future", "tests", "mocks", "pycache"}
_DUNDER_NAMES |= {"tablename", "dirname", "proto", "snapshots", "generated", "fixtures"}
_DUNDER_NAMES |= {"DEV", "FILE", "LINE", "VERSION"}

# The markers inside the group that a pattern captures are text.
_SHAPES = [
    # 3~5, HEAD~1, ~40 ms, ~/bin, ~> 1.2, 3~~5
    r"(?<!~)((?<=\w)~(?=\w)|~(?=[\d/$>=]))(?!~)",
    r"(?<=\d)(~~|\*\*?)(?=\d)",
    # x**2, 2**n
    r"(?<![\w*])[A-Za-z](\*\*)(?=\d)",
    r"(?<![\w*])\d{1,20}(\*\*)(?=[a-z]\b)",
    # *.py, also just inside bold
    r"(?:(?<!\*)|(?<=(?<!\S)\*\*))(\*\.\*(?!\*)|\*(?=\.[A-Za-z0-9{\[]))",
    # a/*/b, a/**/b, **/*, */*, **/build/**
    r"(?<=/)(\*\*?|_)(?=/)",
    r"(?<![\w*])(\*\*?/\*|\*\*/[\w.-]+/\*\*)(?![\w*])",
    # a/*, *_test.go, AWS_*, *tmp*.log, COUNT(*), "*"
    r"(?<=[\w.]/)(\*)(?![\w*])",
    r"(?<![\w*])(\*[_-])[\w-]*[A-Za-z0-9](?:\.[a-z]|(?=[,;)]|$| (?![^*]{0,1000}_\*)))",
    r"(?<![\w*])[A-Za-z0-9][\w.-]{0,80}([_-]\*)(?!\*)",
    r"(?<!\*)(\*)[\w-]+\*\.[a-z]",
    r"""(?<=\()(\*)(?=\))|(?<=\[)(\*)(?=\])|(?<=")(\*)(?=")|(?<=')(\*)(?=')""",
    # -name "*test*", user:*:cache
    r"""(?<!\S)--?[A-Za-z][\w-]{0,20}[ =]["'](\*[\w.-]{1,80}\*)["']""",
    r"(?<=\w:)(\*)(?=:)",
    # api\.example\.com, s/\./_/
    r"(?<=[A-Za-z/])(\\)\.(?=[A-Za-z/])",
    # (a|b)*c
    r"\|\w{1,40}\)(\*)(?=[\w(])",
    # __init__.py, __tests__/, a.__b__, _app.tsx, a/_b/
    r"(?<![\w])(__[a-z]\w{0,80}?__)(?=\.[a-z]|[/(])",
    r"(?<=\w[/.])(__[a-z]\w{0,80}?__)",
    rf"(?<!\w)(__(?:{'|'.join(sorted(_DUNDER_NAMES))})__)(?!\w)",
    r"(?<!\w)(__[a-z]+(?:_[a-z]+)+__)(?!\w)",
    r"(?<=[A-Za-z0-9]/)(_[A-Za-z0-9-]+_?)(?=[./]\w)",
]
_COMPILED_SHAPES = [re.compile(shape) for shape in _SHAPES]
# \\nas, \\10.0.0.1, \\?\, \\.\
_NETWORK_ROOT = r"(?<![\w\\:])\\\\(?:[A-Za-z0-9][\w.$-]{1,80}|[\w?.](?=\\))"
_DRIVE = r"(?:(?<![A-Za-z])[A-Za-z]:|%\w{1,40}%)"
# The folders of such a path may have spaces in their names.
_WINDOWS_PATH = re.compile(rf"(?:{_DRIVE}|{_NETWORK_ROOT})\\(?!\\)(?:[\w .()-]{{0,40}}[\w)]\\)*")
# A word that matches one of these patterns is a path or a regular expression, so nothing in it is an escape.
_UNESCAPED_SIGNS = [
    # \d, \Users
    r"(?<!\\)\\[A-Za-z]",
    # ^a$, ^a*, \.a$, [a-z]*, .*a.*
    r"^[\W_]*\^.+\$|^[(\"']*\^.*[\\*]|\\\..*\$|\[\^?\w-\w[^\]]*\][*+]|\.\*.*\.\*",
    # ..\_old, ~\.ssh, build\.cache, src\*.cs
    r"(?:(?<!\.)\.\.?|(?<![\\~])~)\\[._]|\w\\\.[A-Za-z]|\w\\\*(?:\.\w|\*\\)",
    _NETWORK_ROOT,
]
_UNESCAPED_WORD = re.compile("|".join(_UNESCAPED_SIGNS))
_WRAPPED = re.compile(r"[(\[\"']*(\*{1,3}|_{1,2}|~~)?")
_PRODUCT = re.compile(r"(?<=[A-Za-z0-9)\]])\*(?=[A-Za-z0-9(])")
# git:*, user.*, (a|b)*. Such a star could also end emphasis, so it is text only before any emphasis has begun.
_WILDCARD = re.compile(r"(?<=[A-Za-z0-9][:.)\]])\*(?![\w*])")
_EMPHASIS_START = re.compile(r"(?<![A-Za-z0-9*:.)\]/])(?:\*\*)?\*(?![\s*])")
# handlers[name](request)
_INDEXED_CALL = re.compile(r"(?<=[A-Za-z0-9_])\[(?=\w{1,40}\]\([\w, ]{0,80}\))")


def literal_markers(text: str) -> frozenset[int]:
    """Return the offsets of the markers in `text` that are not Markdown."""
    ranges = [found.span(found.lastindex or 0) for shape in _COMPILED_SHAPES for found in shape.finditer(text)]
    ranges += [found.span() for found in _WINDOWS_PATH.finditer(text)]
    ranges += [_inside_emphasis(text, word) for word in _WORD.finditer(text) if _UNESCAPED_WORD.search(word[0])]
    # One star inside a word may end emphasis, as in `*API*s`. Two are arithmetic, as in `3*w*h`.
    products = [found.span() for found in _PRODUCT.finditer(text)]
    if len(products) > 1:
        ranges += products
    markers = {at for start, end in ranges for at in range(start, end) if text[at] in _MARKERS}
    emphasis_starts = (found.start() for found in _EMPHASIS_START.finditer(text) if found.end() - 1 not in markers)
    first_emphasis = next(emphasis_starts, len(text))
    markers.update(found.start() for found in _WILDCARD.finditer(text, 0, first_emphasis))
    return frozenset(markers.union(found.start() for found in _INDEXED_CALL.finditer(text)))


def _inside_emphasis(text: str, word: re.Match[str]) -> tuple[int, int]:
    """Return the word's range without the markers around it, which may begin or end real emphasis."""
    opening = _WRAPPED.match(word[0])
    assert opening
    body = word[0].rstrip(".,:;)]\"'")
    closer = next((each for each in (opening[1], "**", "~~") if each and body.endswith(each)), "")
    start = word.start() + opening.end()
    if closer:
        return start, word.start() + len(body) - len(closer)
    # A backslash before a backtick stays an escape.
    if text.startswith("`", word.end()):
        return start, word.end() - 1
    return start, word.end()
