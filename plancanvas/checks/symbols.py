"""Finds where a name is defined, by how definitions look in the common languages. No code is parsed."""

import os
import re
from collections import defaultdict
from collections.abc import Collection

from plancanvas.checks.files import MIN_NAME_SIMILARITY, RepositoryFiles
from plancanvas.host.git import ask_git

_KEYWORDS = "def|function|fn|func|fun|class|struct|enum|interface|trait|type|module|sub|macro_rules!|const|let|var|val"
# These files are not searched, since prose and data may name what no code has.
_NOT_CODE = [f":(exclude)*.{ending}" for ending in ("md", "mdx", "mdc", "txt", "rst", "html", "json", "lock")]
_MAX_LINE_CHARS = 400

# For each name that the code uses at all, the files that define it, each with the line.
Definitions = dict[str, dict[str, int]]


def defining_line(lines: list[str], name: str) -> int | None:
    """Return the number of the first line that defines the name."""
    pattern = _definition_pattern(name)
    return next((number for number, line in enumerate(lines, 1) if name in line and _defines(pattern, line)), None)


def using_line(lines: list[str], name: str) -> int | None:
    """Return the number of the first line that has the name as a whole word."""
    pattern = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
    return next((number for number, line in enumerate(lines, 1) if name in line and pattern.search(line)), None)


def search(files: RepositoryFiles, names: Collection[str]) -> Definitions | None:
    """Search the whole repository for the names. Return None if git cannot do so."""
    patterns = {name: _definition_pattern(name) for name in names}
    words = ["grep", "--no-color", "--no-column", "--no-textconv", "-Iznw", "-F", "-f", "-"]
    given = "".join(f"{name}\n" for name in names).encode()
    listing = b""
    # git cannot search untracked files and submodules in one call.
    for scope in (["--no-recurse-submodules", "--untracked"], ["--recurse-submodules"])[: 1 + files.has_submodules]:
        hits = ask_git(files.root, *words, *scope, "--", ".", *_NOT_CODE, given=given, passing=(0, 1))
        if hits is None:
            return None
        listing += hits
    found: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for path, number, line in re.findall(r"([^\0]+)\0(\d+)\0(.*)\n", os.fsdecode(listing)):
        for name in patterns.keys() & re.findall(r"[\w$]+", line):
            definers = found[name]
            if path not in definers and _defines(patterns[name], line):
                definers[path] = int(number)
    return found


def _defines(pattern: re.Pattern[str], line: str) -> bool:
    return len(line) <= _MAX_LINE_CHARS and pattern.search(line) is not None


def _definition_pattern(name: str) -> re.Pattern[str]:
    name = re.escape(name)
    modifiers = r"(?:(?!return\b|await\b|new\b|else\b|if\b|throw\b|case\b)[\w:<>,*&\[\]]++[ *&]++)*"
    return re.compile(
        rf"^[^#/'\"]*?\b(?:{_KEYWORDS})[\s*]+(?:\([^)]*\) |self\.)?{name}(?![\w$])"
        # This matches a method, or a function of the C family.
        rf"|^\s*{modifiers}(?:\w+::)*{name}\s*\([^;()]*\)[^;(){{=]*\{{\s*$"
        rf"|^{name}\s*(?::[^=]+)?=(?!=)"
    )


def defined_names(lines: list[str]) -> list[str]:
    """Return the names that the lines define with a keyword, or at the start of a line."""
    pattern = rf"(?:\b(?:{_KEYWORDS}) +(?:\([^)\n]*\) )?|^(?=\w+ *[:=]))([A-Za-z_$][\w$]*)"
    return list(dict.fromkeys(re.findall(pattern, "\n".join(lines), re.M)))


def nearest_name(lines: list[str], name: str) -> str:
    """Return the name most like `name` among those that the lines define, or ''."""
    # Imported here to keep the library out of the daemon until a symbol is missing.
    from rapidfuzz import fuzz, process

    best = process.extractOne(name, defined_names(lines), scorer=fuzz.ratio, score_cutoff=MIN_NAME_SIMILARITY)
    return best[0] if best else ""
