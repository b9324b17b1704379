"""Plants false claims in a plan, by renaming paths and symbols that exist to names that do not.

What exists is found by plain searches of the plan's source and the repository. Fenced code claims nothing, so a name
must stand outside it. A name is renamed wherever it stands, as an author who had it wrong would write it.
"""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

from contrib.references.history import git

PER_PLAN = 5
_ENDINGS = ("Store", "Util", "Core", "Base", "Impl")
_BEGINNINGS = ("Harbor", "Lantern", "Meadow", "Quartz", "Saddle", "Timber", "Velvet", "Walnut")
_ADDRESS = re.compile(r"https?://\S+")
_WORD = re.compile(r"(?<![\w/.*}>$~\\-])[\w.@/-]*\w(?![\w/*{<-])", re.ASCII)
_FENCE = re.compile(r"\s*(`{3,}|~{3,})([^`]*)$")
_SYMBOL = re.compile(r"`(?:[^`\s]+::|\w+\.)?([A-Za-z_]\w{3,})(?:\([^`]*\))?`", re.ASCII)
_DEFINITION = (
    r"\b(?:def|class|function|func(?: \([^)]*\))?|fn|fun|const|type|interface|struct|enum|trait) +{0}\b|^{0} *="
)


@dataclass(frozen=True)
class Claim:
    kind: str
    # The name of a file without its folder, or a symbol.
    name: str
    false_name: str
    line: int


def true_claims(text: str, root: Path) -> tuple[list[Claim], list[Claim]]:
    """Return the files that the plan names, and the symbols on a line with the file that defines them."""
    by_ending = defaultdict(list)
    for file in git(root, "ls-files", "-z").split("\0")[:-1]:
        names = file.split("/")
        for start in range(len(names)):
            by_ending["/".join(names[start:])].append(file)
    paths: dict[str, Claim] = {}
    symbols: dict[str, Claim] = {}
    for number, line in _prose_lines(text):
        for word in _WORD.findall(_ADDRESS.sub("", line)):
            files = by_ending.get(word.removeprefix("./"), [])
            name = word.rpartition("/")[2]
            stem, _, suffix = name.partition(".")
            if not (files and stem and suffix):
                continue
            kind = "path" if "/" in word else "bare name"
            false_name = f"{_lengthened(stem)}.{suffix}"
            is_better = name not in paths or (kind == "path" and paths[name].kind != "path")
            if is_better and false_name not in by_ending:
                paths[name] = Claim(kind, name, false_name, number)
            if len(files) == 1 and not name.endswith(".md") and (root / files[0]).is_file():
                code = (root / files[0]).read_text(errors="replace")
                for symbol in _SYMBOL.findall(line):
                    is_defined = re.search(_DEFINITION.format(symbol), code, re.MULTILINE)
                    if is_defined and symbol != name.rpartition(".")[2] and _lengthened(symbol) not in code:
                        symbols.setdefault(symbol, Claim("symbol", symbol, _lengthened(symbol), number))
    return list(paths.values()), list(symbols.values())


def plant(text: str, claims: list[Claim], seed: str) -> tuple[str, list[Claim]]:
    """Return the plan with a few of the claims made false, and which those are."""
    chosen = random.Random(seed).sample(claims, min(PER_PLAN, len(claims)))
    for claim in chosen:
        # A symbol is often named like its file, and the file must stay true.
        after = r"(?![\w/-]|\.(?:[jt]sx?|py|go|rs|java|kt|cs|dart|swift|vue|php|rb|test)\b)"
        pattern = (
            rf"(?<![\w/-]){claim.name}{after}" if claim.kind == "symbol" else rf"(?<![\w.-]){re.escape(claim.name)}\b"
        )
        text = re.sub(pattern, claim.false_name, text, flags=re.ASCII)
    return text, [claim for claim in chosen if claim.false_name in text]


def invented(claims: list[Claim]) -> list[Claim]:
    """Return the claims with false names that are nothing like the true ones, as when an author makes one up."""
    names = [first + second for second in _ENDINGS for first in _BEGINNINGS]
    renamed = []
    for claim, name in zip(claims, cycle(names)):
        stem, dot, suffix = claim.name.partition(".")
        in_style = re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower() if stem.islower() else name
        renamed.append(replace(claim, false_name=in_style + dot + suffix))
    return renamed


def _prose_lines(text: str) -> list[tuple[int, str]]:
    lines, opening = [], ""
    for number, line in enumerate(text.split("\n"), 1):
        fence = _FENCE.match(line)
        if not opening and fence:
            opening = fence[1]
        elif not opening:
            lines.append((number, line))
        elif fence and fence[1].startswith(opening) and not fence[2].strip():
            opening = ""
    return lines


def _lengthened(name: str) -> str:
    """Add a word to the name, in the name's own style."""
    ending = _ENDINGS[len(name) % len(_ENDINGS)]
    if name.isupper():
        return f"{name}_{ending.upper()}"
    if name.islower():
        return name + ("-" if "-" in name else "_") + ending.lower()
    return name + ending
