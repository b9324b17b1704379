"""Judges what a plan names against its repository. Where it is unsure, it says nothing: false alarms would be fatal."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from plancanvas.checks import symbols
from plancanvas.checks.files import MAX_CANDIDATES, RepositoryFiles, ignored_among
from plancanvas.checks.mentions import Mention
from plancanvas.checks.paths import is_partial, is_same_file, meanings_of
from plancanvas.checks.reading import text_of
from plancanvas.checks.spelling import WrittenPath, names_in
from plancanvas.errors import Failure, Json
from plancanvas.plan.assets import Surroundings
from plancanvas.review.source import Source

Status = Literal["found", "new", "missing"]

# In a larger repository, a symbol is looked for only in the files that the plan names.
MAX_SEARCHED_FILES = 20_000
# A name that so many files define tells nothing.
MAX_DEFINERS = 5
# Words, an import's alias, a package, a placeholder, or a user's own settings.
_NO_FILE = re.compile(
    r" |^@|^(?:[A-Z]\w*|node|next|nuxt|vue|three|chart|d3)\.js$|^[\w.-]+\.(?:com|org|io|dev|net|in)/"
    r"|\[|\bpath/to/|\b(?:foo|bar|xxx|NNN|YYYY)\b|\.local\."
)


@dataclass(frozen=True)
class Reference:
    mention: Mention
    status: Status
    # From the repository's top. Of a missing symbol or line, the file that lacks it.
    path: str = ""
    lines: tuple[int, int] | None = None
    # Where several fit, all of them with their line, or 0.
    candidates: tuple[tuple[str, int], ...] = ()
    lacks: Literal["file", "lines", "symbol", ""] = ""
    nearest: str = ""

    def to_json(self, plan: str, source: Source) -> Json:
        part = source.part_at(self.mention.span.start_line)
        first, last = part.own_lines(self.mention.span)
        place = {"file": part.file_in(plan), "lines": {"start": first, "end": last}}
        optional = {
            "path": self.path,
            "range": self.lines and {"start": self.lines[0], "end": self.lines[1]},
            "symbol": self.mention.symbol,
            "candidates": [path for path, _ in self.candidates],
            "lacks": self.lacks,
            "nearest": self.nearest,
        }
        return {"text": self.mention.text, **place, "status": self.status} | {
            name: value for name, value in optional.items() if value
        }


def references_of(
    mentions: list[Mention], around: Surroundings, files: RepositoryFiles | None = None
) -> list[Reference]:
    """In reading order."""
    return _Judge(mentions, around, files or RepositoryFiles(around.root)).references() if mentions else []


class _Judge:
    def __init__(self, mentions: list[Mention], around: Surroundings, files: RepositoryFiles) -> None:
        self._mentions = mentions
        self._around = around
        self._files = files
        self._lines_of = cache(self._read_lines)
        self._ending_in = cache(self._files.ending_in)
        self._has = cache(self._files.has)
        paths = [mention for mention in mentions if not mention.is_symbol]
        self._named_in_full = {path for each in paths for path in meanings_of(each, around) if self._has(path)}
        self._created = {each.path.removeprefix("./") for each in paths if each.intent == "create"}
        self._written = {each.path.removeprefix("./") for each in paths if each.intent == "write"}
        self._introduced = {
            names_in(each.symbol)[-1] for each in mentions if each.is_symbol and each.intent == "create"
        }

    def references(self) -> list[Reference]:
        judged = [self._judged(mention) for mention in self._mentions]
        named = {each.path for each in judged if each and each.status == "found"}
        unplaced = {
            index: mention
            for index, (mention, each) in enumerate(zip(self._mentions, judged, strict=True))
            if mention.is_call and (each is None or each.lacks == "symbol")
        }
        definers = self._definers({names_in(mention.symbol)[-1] for mention in unplaced.values()}, named)
        for index, mention in unplaced.items():
            judged[index] = self._call(mention, judged[index], definers, named)
        absent = {each.path for each in judged if each and each.lacks == "file"}
        # What a build or a run makes is not there yet, and no fault of the plan's.
        ignored = ignored_among(self._around.root, absent)
        return _apart(each for each in judged if each and not (each.lacks == "file" and each.path in ignored))

    def _judged(self, mention: Mention) -> Reference | None:
        if not mention.path:
            return None
        fitting = self._fitting(mention)
        if not fitting:
            return None if mention.is_symbol else self._absent(mention)
        if mention.symbol:
            return self._symbol_in(mention, fitting)
        long_enough = [path for path in fitting if self._reaches(path, mention.lines)]
        if not long_enough:
            status: Status = "found" if mention.is_hedged or mention.form == "listing" else "missing"
            return Reference(mention, status, fitting[0], mention.lines, lacks="lines" if status == "missing" else "")
        candidates = tuple((path, 0) for path in long_enough[:MAX_CANDIDATES]) if len(long_enough) > 1 else ()
        return Reference(mention, "found", long_enough[0], mention.lines, candidates)

    def _fitting(self, mention: Mention) -> list[str]:
        meanings = meanings_of(mention, self._around)
        # "and/or" and "tests/" may happen to be folders.
        is_word = mention.form == "prose" and not mention.path.endswith("/") and "." not in mention.path
        exact = [path for path in meanings if self._has(path) and not (is_word and path.count("/") < 2 and "/" in path)]
        if exact or not is_partial(mention) or is_word or any(map(self._files.is_on_disk, meanings)):
            return exact[:1]
        is_bare_folder = mention.path.count("/") == 1 and mention.path.endswith("/")
        others = self._ending_in(mention.path)
        meant = [path for path in others if path in self._named_in_full]
        if not meant and self._is_created(mention.path):
            return []
        return meant or ([] if is_bare_folder and len(others) > 1 else others)

    def _reaches(self, path: str, lines: tuple[int, int] | None) -> bool:
        known = self._lines_of(path) if lines else None
        return lines is None or known is None or lines[1] <= len(known)

    def _is_created(self, path: str) -> bool:
        return any(is_same_file(path, each) or (each.endswith("/") and path.startswith(each)) for each in self._created)

    def _absent(self, mention: Mention) -> Reference | None:
        meanings = meanings_of(mention, self._around)
        is_file = WrittenPath(mention.path).has_known_ending
        if not meanings or any(map(self._files.is_on_disk, meanings)) or _NO_FILE.search(mention.path):
            return None
        path, is_bare = meanings[0], "/" not in mention.path
        is_in_known_folder = "/" in path and self._files.is_folder(path.partition("/")[0])
        if self._is_created(mention.path.removeprefix("./")):
            is_path = is_in_known_folder or (is_file and not (is_bare and mention.form == "prose"))
            fuller = [each for each in self._created if each.endswith(f"/{path}") and not each.startswith("/")]
            return Reference(mention, "new", fuller[0] if len(fuller) == 1 else path) if is_path else None
        is_relied_on = mention.intent in ("change", "delete") or mention.lines or mention.is_said_to_exist
        is_claim = (
            mention.form == "link" or (is_relied_on and mention.form == "code") or (is_in_known_folder and not is_bare)
        )
        may_be_new = not mention.lines and any(is_same_file(mention.path, each) for each in self._written)
        if not is_file or not is_claim or may_be_new or mention.is_hedged or mention.form == "listing":
            return None
        return Reference(mention, "missing", path, mention.lines, lacks="file", nearest=self._files.nearest(path))

    def _symbol_in(self, mention: Mention, fitting: list[str]) -> Reference | None:
        name = names_in(mention.symbol)[-1]
        texts = {path: lines for path in fitting[:MAX_CANDIDATES] if (lines := self._lines_of(path))}
        for find in (symbols.defining_line, symbols.using_line):
            if places := [(path, line) for path, lines in texts.items() if (line := find(lines, name))]:
                return _found_at(mention, places)
        if name in self._introduced:
            return Reference(mention, "new", fitting[0])
        is_claim = mention.is_call or mention.is_said_to_exist or (not mention.is_symbol and "::" in mention.text)
        if not texts or not is_claim or mention.is_hedged or mention.form == "listing":
            return None if mention.is_symbol else Reference(mention, "found", fitting[0])
        nearest = symbols.nearest_name(texts[next(iter(texts))], name)
        return Reference(mention, "missing", next(iter(texts)), lacks="symbol", nearest=nearest)

    def _definers(self, names: set[str], named: set[str]) -> dict[str, dict[str, int]]:
        """As `symbols.search` gives them. Where not all was searched, each name counts as used."""
        if not names:
            return {}
        if self._files.count <= MAX_SEARCHED_FILES:
            with suppress(Failure):
                if (found := symbols.search(self._around.root, names)) is not None:
                    return found
        texts = {path: lines for path in sorted(named) if (lines := self._lines_of(path))}
        places = {name: {path: symbols.defining_line(text, name) for path, text in texts.items()} for name in names}
        return {name: {path: line for path, line in found.items() if line} for name, found in places.items()}

    def _call(
        self, mention: Mention, in_file: Reference | None, definers: dict[str, dict[str, int]], named: set[str]
    ) -> Reference | None:
        """One that is not in a file named beside it. "Call `f()` in a.py" does not say that a.py has it."""
        *owners, name = names_in(mention.symbol)
        places = [
            (path, line)
            for path, line in definers.get(name, {}).items()
            if not owners or owners[-1] in ("self", "this") or self._belongs_to(path, owners[-1])
        ]
        places = [place for place in places if place[0] in named] or places
        if in_file and mention.is_said_to_exist:
            return replace(in_file, nearest=places[0][0]) if places else in_file
        if places:
            return _found_at(mention, places) if len(places) <= MAX_DEFINERS else None
        if name in self._introduced:
            return Reference(mention, "new") if name not in definers else None
        is_unknown = name not in definers and not owners and not mention.is_hedged
        if not is_unknown:
            return None
        return in_file or (Reference(mention, "missing", lacks="symbol") if mention.is_said_to_exist else None)

    def _belongs_to(self, path: str, owner: str) -> bool:
        """`json.loads` is not this repository's `loads`."""
        return owner.lower() in path.lower() or symbols.defining_line(self._lines_of(path) or [], owner) is not None

    def _read_lines(self, path: str) -> list[str] | None:
        try:
            return text_of(self._around.root, path).removesuffix("\n").split("\n")
        except Failure:
            return None


def _found_at(mention: Mention, places: list[tuple[str, int]]) -> Reference:
    path, line = places[0]
    return Reference(mention, "found", path, (line, line), tuple(places) if len(places) > 1 else ())


def _apart(references: Iterable[Reference]) -> list[Reference]:
    """Some words are tried in two ways. The first that held counts."""
    kept: list[Reference] = []
    for each in references:
        if not kept or each.mention.span[:2] >= kept[-1].mention.span[2:]:
            kept.append(each)
    return kept
