"""The check that looks up each path, line range and symbol of a plan in its repository.

A name is called missing only where the plan clearly relies on it. In doubt there is no finding, because a few false
alarms would teach the person to ignore the true ones.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache

from plancanvas.checks import symbols
from plancanvas.checks.files import MAX_CANDIDATES, RepositoryFiles, ignored_among
from plancanvas.checks.finding import Finding, Status
from plancanvas.checks.mentions import Mention
from plancanvas.checks.paths import is_partial, is_same_file, possible_paths
from plancanvas.checks.reading import text_of
from plancanvas.checks.spelling import WrittenPath, names_in
from plancanvas.errors import Failure
from plancanvas.plan.assets import Surroundings

# In a larger repository, a symbol is looked for only in the files that the plan names.
MAX_SEARCHED_FILES = 20_000
# A name that more files define is too common to link.
MAX_DEFINING_FILES = 5
# These only look like files of the repository: words, an import's alias, a package, a placeholder, local settings.
_NOT_A_FILE = re.compile(
    r" |^@|^(?:[A-Z]\w*|node|next|nuxt|vue|three|chart|d3)\.js$|^[\w.-]+\.(?:com|org|io|dev|net|in)/"
    r"|\[|\bpath/to/|\b(?:foo|bar|xxx|NNN|YYYY)\b|\.local\."
)


def check_references(mentions: list[Mention], around: Surroundings, files: RepositoryFiles) -> list[Finding]:
    """Return a finding for each mention that is found, new or missing, in reading order."""
    return _Resolver(mentions, around, files).findings()


class _Resolver:
    """Resolves all mentions together, since one may create a file, or give in full a path that another shortens."""

    def __init__(self, mentions: list[Mention], around: Surroundings, files: RepositoryFiles) -> None:
        self._mentions = mentions
        self._around = around
        self._files = files
        self._lines_of = cache(self._read_lines)
        self._ending_in = cache(self._files.ending_in)
        self._has = cache(self._files.has)
        paths = [mention for mention in mentions if not mention.is_symbol]
        self._named_in_full = {path for each in paths for path in possible_paths(each, around) if self._has(path)}
        self._created_paths = {each.path.removeprefix("./") for each in paths if each.intent == "create"}
        self._written_paths = {each.path.removeprefix("./") for each in paths if each.intent == "write"}
        self._created_symbols = {
            names_in(each.symbol)[-1] for each in mentions if each.is_symbol and each.intent == "create"
        }

    def findings(self) -> list[Finding]:
        findings = [self._resolve_path(mention) for mention in self._mentions]

        # The calls that no file beside them explains are looked for in one search of the repository.
        named_files = {each.path for each in findings if each and each.status == "found"}
        unresolved_calls = {
            index: mention
            for index, (mention, finding) in enumerate(zip(self._mentions, findings, strict=True))
            if mention.is_call and (finding is None or finding.lacks == "symbol")
        }
        names = {names_in(mention.symbol)[-1] for mention in unresolved_calls.values()}
        definitions = self._find_definitions(names, named_files)
        for index, mention in unresolved_calls.items():
            findings[index] = self._resolve_call(mention, findings[index], definitions, named_files)

        # A file that git ignores is made by a build or a run, so its absence is no fault of the plan's.
        absent = {each.path for each in findings if each and each.lacks == "file"}
        ignored = ignored_among(self._around.root, absent)
        kept = (each for each in findings if each and not (each.lacks == "file" and each.path in ignored))
        return _without_overlaps(kept)

    def _resolve_path(self, mention: Mention) -> Finding | None:
        if not mention.path:
            return None
        matches = self._matching_paths(mention)
        if not matches:
            return None if mention.is_symbol else self._resolve_absent_file(mention)
        if mention.symbol:
            return self._resolve_symbol(mention, matches)
        long_enough = [path for path in matches if self._has_lines(path, mention.lines)]
        if not long_enough:
            if mention.is_hedged or mention.form == "listing":
                return _finding(mention, "found", matches[0], mention.lines)
            return replace(_finding(mention, "missing", matches[0], mention.lines), lacks="lines")
        candidates = tuple((path, 0) for path in long_enough[:MAX_CANDIDATES]) if len(long_enough) > 1 else ()
        return replace(_finding(mention, "found", long_enough[0], mention.lines), candidates=candidates)

    def _matching_paths(self, mention: Mention) -> list[str]:
        """Return the one existing path that the mention names in full, or else those that end in it."""
        possible = possible_paths(mention, self._around)
        # Plain words such as "and/or" may happen to be folders.
        is_word = mention.form == "prose" and not mention.path.endswith("/") and "." not in mention.path
        exact = [path for path in possible if self._has(path) and not (is_word and path.count("/") == 1)]
        if exact or not is_partial(mention) or is_word or any(map(self._files.is_on_disk, possible)):
            return exact[:1]
        by_ending = self._ending_in(mention.path)
        named_elsewhere = [path for path in by_ending if path in self._named_in_full]
        if named_elsewhere:
            return named_elsewhere
        is_bare_folder = mention.path.count("/") == 1 and mention.path.endswith("/")
        if self._is_created(mention.path) or (is_bare_folder and len(by_ending) > 1):
            return []
        return by_ending

    def _has_lines(self, path: str, lines: tuple[int, int] | None) -> bool:
        """Return whether the file is long enough for the range. A file that cannot be read counts as long enough."""
        if lines is None:
            return True
        file_lines = self._lines_of(path)
        return file_lines is None or lines[1] <= len(file_lines)

    def _is_created(self, path: str) -> bool:
        """Return whether the plan says that it creates this path, or a folder above it."""
        return any(
            is_same_file(path, created) or (created.endswith("/") and path.startswith(created))
            for created in self._created_paths
        )

    def _resolve_absent_file(self, mention: Mention) -> Finding | None:
        """Call the file new if the plan creates it, and missing if the plan relies on it."""
        possible = possible_paths(mention, self._around)
        is_file = WrittenPath(mention.path).has_known_ending
        if not possible or any(map(self._files.is_on_disk, possible)) or _NOT_A_FILE.search(mention.path):
            return None
        path, is_bare = possible[0], "/" not in mention.path
        is_in_known_folder = "/" in path and self._files.is_folder(path.partition("/")[0])
        if self._is_created(mention.path.removeprefix("./")):
            is_path = is_in_known_folder or (is_file and not (is_bare and mention.form == "prose"))
            fuller = [each for each in self._created_paths if each.endswith(f"/{path}") and not each.startswith("/")]
            return _finding(mention, "new", fuller[0] if len(fuller) == 1 else path) if is_path else None
        is_relied_on = mention.intent in ("change", "delete") or mention.lines or mention.is_said_to_exist
        is_claim = (
            mention.form == "link" or (is_relied_on and mention.form == "code") or (is_in_known_folder and not is_bare)
        )
        may_be_new = not mention.lines and any(is_same_file(mention.path, each) for each in self._written_paths)
        if not is_file or not is_claim or may_be_new or mention.is_hedged or mention.form == "listing":
            return None
        missing = _finding(mention, "missing", path, mention.lines)
        return replace(missing, lacks="file", nearest=self._files.nearest(path))

    def _resolve_symbol(self, mention: Mention, paths: list[str]) -> Finding | None:
        """Look for the symbol in the files that are named with it: first for a definition, then for any use."""
        name = names_in(mention.symbol)[-1]
        texts = self._texts_of(paths[:MAX_CANDIDATES])
        for find in (symbols.defining_line, symbols.using_line):
            line_by_path = {path: find(lines, name) for path, lines in texts.items()}
            places = [(path, line) for path, line in line_by_path.items() if line]
            if places:
                return _found_at(mention, places)
        if name in self._created_symbols:
            return _finding(mention, "new", paths[0])
        is_claim = mention.is_call or mention.is_said_to_exist or (not mention.is_symbol and "::" in mention.text)
        if not texts or not is_claim or mention.is_hedged or mention.form == "listing":
            return None if mention.is_symbol else _finding(mention, "found", paths[0])
        path, lines = next(iter(texts.items()))
        return replace(_finding(mention, "missing", path), lacks="symbol", nearest=symbols.nearest_name(lines, name))

    def _find_definitions(self, names: set[str], named_files: set[str]) -> symbols.Definitions:
        """Search the repository, or failing that the named files. In that case every name counts as used."""
        if not names:
            return {}
        if self._files.count <= MAX_SEARCHED_FILES:
            with suppress(Failure):
                definitions = symbols.search(self._around.root, names)
                if definitions is not None:
                    return definitions
        texts = self._texts_of(sorted(named_files))
        places = {name: {path: symbols.defining_line(text, name) for path, text in texts.items()} for name in names}
        return {name: {path: line for path, line in found.items() if line} for name, found in places.items()}

    def _resolve_call(
        self, mention: Mention, missing_in_file: Finding | None, definitions: symbols.Definitions, named_files: set[str]
    ) -> Finding | None:
        """Resolve a call that no file beside it has. "Call `f()` in a.py" does not say that a.py defines `f`."""
        *owners, name = names_in(mention.symbol)
        places = [
            (path, line)
            for path, line in definitions.get(name, {}).items()
            if not owners or owners[-1] in ("self", "this") or self._belongs_to(path, owners[-1])
        ]
        places = [(path, line) for path, line in places if path in named_files] or places
        if missing_in_file and mention.is_said_to_exist:
            return replace(missing_in_file, nearest=places[0][0]) if places else missing_in_file
        if places:
            return _found_at(mention, places) if len(places) <= MAX_DEFINING_FILES else None
        is_used = name in definitions
        if name in self._created_symbols:
            return None if is_used else _finding(mention, "new")
        if is_used or owners or mention.is_hedged:
            return None
        if missing_in_file:
            return missing_in_file
        return replace(_finding(mention, "missing"), lacks="symbol") if mention.is_said_to_exist else None

    def _belongs_to(self, path: str, owner: str) -> bool:
        """Return whether the file is or defines `owner`, so that `json.loads` is not linked to another `loads`."""
        return owner.lower() in path.lower() or symbols.defining_line(self._lines_of(path) or [], owner) is not None

    def _texts_of(self, paths: list[str]) -> dict[str, list[str]]:
        """Return the lines of each of these files that can be read."""
        texts = {path: self._lines_of(path) for path in paths}
        return {path: lines for path, lines in texts.items() if lines}

    def _read_lines(self, path: str) -> list[str] | None:
        try:
            return text_of(self._around.root, path).removesuffix("\n").split("\n")
        except Failure:
            return None


def _finding(mention: Mention, status: Status, path: str = "", lines: tuple[int, int] | None = None) -> Finding:
    return Finding(mention.span, mention.text, status, path, lines, mention.symbol)


def _found_at(mention: Mention, places: list[tuple[str, int]]) -> Finding:
    path, line = places[0]
    candidates = tuple(places) if len(places) > 1 else ()
    return replace(_finding(mention, "found", path, (line, line)), candidates=candidates)


def _without_overlaps(findings: Iterable[Finding]) -> list[Finding]:
    """Keep the first of two findings on the same words. A name such as `a.b` is tried as a symbol and as a path."""
    kept: list[Finding] = []
    previous_end = (0, 0)
    for finding in findings:
        if (finding.span.start_line, finding.span.start_column) >= previous_end:
            kept.append(finding)
            previous_end = (finding.span.end_line, finding.span.end_column)
    return kept
