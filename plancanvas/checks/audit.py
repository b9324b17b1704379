"""Compares the files that have changed with the files that the plan names. Their content is not examined."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from plancanvas.checks.audit_groups import group_files
from plancanvas.checks.files import RepositoryFiles, ignored_among, stem_of
from plancanvas.checks.intent import Intent
from plancanvas.checks.mentions import Mention
from plancanvas.checks.paths import is_partial, possible_paths
from plancanvas.checks.spelling import WrittenPath
from plancanvas.checks.touched import Touch
from plancanvas.checks.work import Work, work_since
from plancanvas.checks.working_tree import WorkingTree
from plancanvas.errors import Json
from plancanvas.plan.assets import Surroundings
from plancanvas.review.start import Start

_CHANGING = ("create", "change", "write", "delete")
_LOCK_FILE = re.compile(
    r".*[.-]lock(?:\.(?:json|yaml|hcl))?|bun\.lockb|go\.sum|npm-shrinkwrap\.json|.*\.resolved|.*lockfile"
)
_TEST_NAME = re.compile(r"^tests?_|[._-](?:tests?|spec)$|(?<=[a-z])Tests?$")
_TEST_FOLDERS = {"test", "tests", "__tests__", "spec"}


def audit(
    mentions: list[Mention], around: Surroundings, tree: WorkingTree, since: Start | str, excluded: tuple[str, ...]
) -> Json:
    return audit_work(mentions, around, work_since(tree, since, excluded))


def audit_work(mentions: list[Mention], around: Surroundings, work: Work) -> Json:
    """Return the planned, unplanned and untouched files, as the `audit` command prints them."""
    touches = work.touches
    path_mentions = [mention for mention in mentions if mention.path and not mention.is_symbol]
    matcher = _Matcher(path_mentions, around, touches)
    intents_by_path: defaultdict[str, set[Intent]] = defaultdict(set)
    removable: set[str] = set()
    for mention in path_mentions:
        for path in matcher.touched_by(mention):
            intents_by_path[path].add("" if mention.is_hedged and mention.intent != "keep" else mention.intent)
            if mention.may_be_removed:
                removable.add(path)

    planned_stems = {stem_of(path) for path in intents_by_path}
    planned, unplanned = [], []
    for touch in touches:
        intents = intents_by_path.get(touch.path, set()) | intents_by_path.get(touch.former_path, set())
        if intents:
            planned.append(_entry(touch) | _despite(touch, intents, removable))
        else:
            unplanned.append(_entry(touch) | _routine_kind(touch, planned_stems))
    untouched = {path: intent for path, intent in matcher.untouched() if not work.excludes(path)}
    differs = untouched or group_files(planned, unplanned).surprises
    result = {
        "status": "differs" if differs else "as-planned",
        "base": work.base or None,
        "planned": planned,
        "unplanned": unplanned,
        "untouched": [{"path": path, "intent": untouched[path]} for path in sorted(untouched)],
    }
    if work.note:
        result["note"] = work.note
    return result


class _Matcher:
    """Matches the paths as the plan writes them with the paths that git reports."""

    def __init__(self, mentions: list[Mention], around: Surroundings, touches: list[Touch]) -> None:
        self._mentions = mentions
        self._around = around
        self._touched = {path for touch in touches for path in (touch.path, touch.former_path) if path}
        self._written = {mention.path for mention in mentions}
        self._files = cache(lambda: RepositoryFiles(around.root))

    def touched_by(self, mention: Mention) -> list[str]:
        """Return the touched paths that the mention names: one file, or those in a folder that is to change."""
        possible = possible_paths(mention, self._around)
        exact = [path for path in possible if path in self._touched]
        if exact:
            return exact[:1]
        if mention.intent in _CHANGING and (mention.intent == "create" or "/" in mention.path.strip("/")):
            folders = tuple(f"{path}/" for path in possible)
            inside = [path for path in self._touched if path.startswith(folders)]
            if inside:
                return inside
        if not is_partial(mention) or self._first_existing(possible) or self._is_written_in_full(mention):
            return []
        # A short name such as `index.ts` counts only if a single touched file has it.
        by_ending = [path for path in self._touched if path.endswith(f"/{mention.path}")]
        return by_ending if len(by_ending) == 1 else []

    def untouched(self) -> Iterator[tuple[str, str]]:
        """Yield each file that the plan says will change but has not, with its intent. The first mention comes last."""
        due = [each for each in self._mentions if each.intent in _CHANGING and not each.is_hedged]
        found = [(self._file_meant(each), each.intent) for each in due if not self.touched_by(each)]
        found = [(path, intent) for path, intent in found if path and path not in self._touched]
        ignored = ignored_among(self._around.root, (path for path, _ in found))
        return ((path, self._reported_intent(path, intent)) for path, intent in reversed(found) if path not in ignored)

    def _reported_intent(self, path: str, intent: Intent) -> str:
        if intent in ("delete", "change"):
            return intent
        return "change" if self._first_existing([path]) else "create"

    def _file_meant(self, mention: Mention) -> str:
        """Return the one file that the mention names, whether it exists or not, or '' if that is unclear."""
        possible = possible_paths(mention, self._around)
        existing = self._first_existing(possible)
        if existing:
            return existing if os.path.isfile(f"{self._around.root}/{existing}") else ""
        is_file = WrittenPath(mention.path).has_known_ending and (mention.form != "prose" or "/" in mention.path)
        if not possible or not is_file or self._is_written_in_full(mention):
            return ""
        by_ending = self._files().ending_in(mention.path) if is_partial(mention) and mention.intent != "create" else []
        if not by_ending:
            return possible[0]
        return by_ending[0] if len(by_ending) == 1 else ""

    def _first_existing(self, possible: list[str]) -> str:
        return next((path for path in possible if os.path.lexists(f"{self._around.root}/{path}")), "")

    def _is_written_in_full(self, mention: Mention) -> bool:
        """Return whether the plan also has a longer path that ends in this one."""
        return any(other.endswith(f"/{mention.path}") for other in self._written)


def _entry(touch: Touch) -> Json:
    entry: Json = {"path": touch.path, "change": touch.change}
    if touch.former_path:
        entry["from"] = touch.former_path
    if touch.lines:
        entry["added"], entry["removed"] = touch.lines
    return entry


def _despite(touch: Touch, intents: set[Intent], removable: set[str]) -> Json:
    """Return the `despite` field of a file to which the opposite of what the plan says has happened."""
    changing = intents.intersection(_CHANGING)
    if "keep" in intents and not changing:
        return {"despite": "keep"}
    if touch.change in ("deleted", "renamed") and removable.isdisjoint((touch.path, touch.former_path)):
        return {} if intents & {"delete", "create"} else {"despite": "remain"}
    return {"despite": "delete"} if changing == {"delete"} and touch.change == "modified" else {}


def _routine_kind(touch: Touch, planned_stems: set[str]) -> Json:
    """Return the `kind` field of an unplanned file that routinely goes with planned work. A deletion never does."""
    path = touch.path
    if touch.change == "deleted":
        return {}
    if _LOCK_FILE.fullmatch(posixpath.basename(path)):
        return {"kind": "lock"}
    subject = _TEST_NAME.sub("", stem_of(path))
    is_test = subject != stem_of(path) or not _TEST_FOLDERS.isdisjoint(path.split("/")[:-1])
    return {"kind": "test"} if is_test and subject in planned_stems else {}
