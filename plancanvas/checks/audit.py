"""Sets the files that were touched against those that the plan names. It knows nothing of what is in them."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from plancanvas.checks.audit_groups import group_files
from plancanvas.checks.files import RepositoryFiles, ignored_among
from plancanvas.checks.intent import Intent
from plancanvas.checks.line_of_work import other_worktrees, require_own_work
from plancanvas.checks.mentions import Mention
from plancanvas.checks.paths import is_partial, possible_paths
from plancanvas.checks.spelling import WrittenPath
from plancanvas.checks.touched import Touch, start_at, touched_since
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
    mentions: list[Mention], around: Surroundings, tree: WorkingTree, since: Start | str, own: tuple[str, ...]
) -> Json:
    """`since` is an approval's start, or a ref. `own` are the paths that are the plan's or ours, and so no work."""
    if isinstance(since, str):
        start = start_at(around.root, since)
    else:
        require_own_work(around.root, start := since, tree.head)

    def is_own(path: str) -> bool:
        return f"{around.root}/{path}/".startswith(tuple(f"{each}/" for each in own)) or path.startswith(".plancanvas/")

    others = other_worktrees(around.root)
    own = (*own, *(other for other in others if other.startswith(f"{around.root}/")))
    touches = [touch for touch in touched_since(tree, start) if not is_own(touch.path)]
    paths = [mention for mention in mentions if mention.path and not mention.is_symbol]
    matcher = _Matcher(paths, around, touches)
    named: defaultdict[str, set[Intent]] = defaultdict(set)
    may_go: set[str] = set()
    for mention in paths:
        for path in matcher.touched_by(mention):
            may_go.update([path] if mention.may_go else [])
            named[path].add("" if mention.is_hedged and mention.intent != "keep" else mention.intent)

    def intents_on(touch: Touch) -> set[Intent]:
        return named.get(touch.path, set()) | named.get(touch.former_path, set())

    stems = {_stem(path) for path in named}
    planned = [_entry(each) | _despite(each, said, may_go) for each in touches if (said := intents_on(each))]
    unplanned = [_entry(each) | _kind(each, stems) for each in touches if not intents_on(each)]
    untouched = {path: {"path": path, "intent": intent} for path, intent in matcher.untouched() if not is_own(path)}
    differs = untouched or group_files(planned, unplanned).surprises
    result = {
        "status": "differs" if differs else "as-planned",
        "base": start.commit or None,
        "planned": planned,
        "unplanned": unplanned,
        "untouched": [untouched[path] for path in sorted(untouched)],
    }
    if not touches and others:
        result["note"] = f"Nothing has changed here. It cannot tell whether the work was done in {', '.join(others)}."
    return result


class _Matcher:
    def __init__(self, mentions: list[Mention], around: Surroundings, touches: list[Touch]) -> None:
        self._mentions = mentions
        self._around = around
        self._touched = {path for touch in touches for path in (touch.path, touch.former_path) if path}
        self._written = {mention.path for mention in mentions}
        self._files = cache(lambda: RepositoryFiles(around.root))

    def touched_by(self, mention: Mention) -> list[str]:
        meanings = possible_paths(mention, self._around)
        if exact := [path for path in meanings if path in self._touched]:
            return exact[:1]
        if mention.intent in _CHANGING and (mention.intent == "create" or "/" in mention.path.strip("/")):
            folders = tuple(f"{path}/" for path in meanings)
            if inside := [path for path in self._touched if path.startswith(folders)]:
                return inside
        if not is_partial(mention) or self._existing(meanings) or self._is_written_in_full(mention):
            return []
        # `index.ts` does not stand for every one.
        fitting = [path for path in self._touched if path.endswith(f"/{mention.path}")]
        return fitting if len(fitting) == 1 else []

    def untouched(self) -> Iterator[tuple[str, str]]:
        due = [each for each in self._mentions if each.intent in _CHANGING and not each.is_hedged]
        found = [(self._file_meant(each), each.intent) for each in due if not self.touched_by(each)]
        found = [(path, intent) for path, intent in found if path and path not in self._touched]
        ignored = ignored_among(self._around.root, (path for path, _ in found))
        return ((path, self._due(path, intent)) for path, intent in reversed(found) if path not in ignored)

    def _due(self, path: str, intent: Intent) -> str:
        return intent if intent in ("delete", "change") else "change" if self._existing([path]) else "create"

    def _file_meant(self, mention: Mention) -> str:
        meanings = possible_paths(mention, self._around)
        if existing := self._existing(meanings):
            return existing if os.path.isfile(f"{self._around.root}/{existing}") else ""
        is_file = WrittenPath(mention.path).has_known_ending and (mention.form != "prose" or "/" in mention.path)
        if not meanings or not is_file or self._is_written_in_full(mention):
            return ""
        others = self._files().ending_in(mention.path) if is_partial(mention) and mention.intent != "create" else []
        return meanings[0] if not others else others[0] if len(others) == 1 else ""

    def _existing(self, meanings: list[str]) -> str:
        return next((path for path in meanings if os.path.lexists(f"{self._around.root}/{path}")), "")

    def _is_written_in_full(self, mention: Mention) -> bool:
        return any(other.endswith(f"/{mention.path}") for other in self._written)


def _entry(touch: Touch) -> Json:
    entry: Json = {"path": touch.path, "change": touch.change} | (
        {"from": touch.former_path} if touch.former_path else {}
    )
    return entry | ({"added": touch.lines[0], "removed": touch.lines[1]} if touch.lines else {})


def _despite(touch: Touch, intents: set[Intent], may_go: set[str]) -> Json:
    """What the plan says of a file, where the opposite has happened to it."""
    changing = intents.intersection(_CHANGING)
    if "keep" in intents and not changing:
        return {"despite": "keep"}
    if touch.change in ("deleted", "renamed") and may_go.isdisjoint((touch.path, touch.former_path)):
        return {} if intents & {"delete", "create"} else {"despite": "remain"}
    return {"despite": "delete"} if changing == {"delete"} and touch.change == "modified" else {}


def _kind(touch: Touch, planned_stems: set[str]) -> Json:
    """Of a file that goes with planned work, though no plan names it. Deleting one is never routine."""
    path = touch.path
    if touch.change == "deleted":
        return {}
    if _LOCK_FILE.fullmatch(posixpath.basename(path)):
        return {"kind": "lock"}
    subject = _TEST_NAME.sub("", _stem(path))
    is_test = subject != _stem(path) or not _TEST_FOLDERS.isdisjoint(path.split("/")[:-1])
    return {"kind": "test"} if is_test and subject in planned_stems else {}


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
