"""Reads from a repository's history where its plans were written, and which commits carried each one out."""

import re
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath

# Where the planning tools keep their plans. An archive holds moved copies, so no pattern reaches into one.
_PLAN = re.compile(
    r"""(docs/(superpowers/)?plans|\.claude/(PRPs/)?plans|\.cursor/plans|\.agents?/plans)/(?!README)[^/]+(?<!design)\.md
    | (openspec/changes|specs|\.kiro/specs)/[^/]+/tasks\.md
    | \.planning/phases/[^/]+/[\d.]+-\d+-PLAN\.md
    | (.*/)?implementation_plan[^/]*\.md""",
    re.VERBOSE,
)
_GSD_NUMBER = re.compile(r"([\d.]+-\d+)-PLAN\.md$")
_COMMON_WORDS = {
    "plan",
    "plans",
    "feat",
    "with",
    "from",
    "implementation",
    "tasks",
    "docs",
    "phase",
    "update",
    "refactor",
}
MOST_COMMITS = 30
MOST_SECONDS = 3 * 24 * 3600


@dataclass
class Commit:
    id: str
    parents: list[str]
    time: int
    subject: str
    # Each changed path with git's letter for the change. A merge has none.
    changes: dict[str, str] = field(default_factory=dict)

    @property
    def plans(self) -> list[str]:
        """The plans that the commit adds. Antigravity reuses one file, so a change to that is a new plan too."""
        return [
            path
            for path, change in self.changes.items()
            if _PLAN.fullmatch(path) and (change == "A" or (change == "M" and path.endswith("implementation_plan.md")))
        ]

    @property
    def changes_code(self) -> bool:
        return any(
            not path.endswith(".md") and not path.startswith((".planning/", "openspec/")) for path in self.changes
        )


def git(folder: Path, *words: str) -> str:
    return subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True).stdout.decode(errors="replace")


def clone_of(clones: Path, repository: str) -> Path:
    return clones.resolve() / repository.replace("/", "+") / "repo"


@cache
def commits_of(clone: Path, tip: str) -> dict[str, Commit]:
    """Return the history of `tip` by id, parents first."""
    options = ("--reverse", "--topo-order", "--no-renames", "--name-status", "-z", "--format=%x01%H%n%P%n%at%n%s")
    commits = {}
    for entry in git(clone, "log", *options, tip, "--").split("\x01")[1:]:
        head, *fields = entry.split("\0")
        name, parents, time, subject = head.split("\n", 3)
        changes = {path: change.strip() for change, path in zip(fields[::2], fields[1::2], strict=False)}
        commits[name] = Commit(name, parents.split(), int(time), subject, changes)
    return commits


def work_of(commits: dict[str, Commit], written: Commit, path: str, text: str) -> list[Commit]:
    """Return the commits that carried the plan out, or none if the history does not show that any did.

    Of the plan, only its name and title are read, so the files that it lists cannot sway the choice.
    """
    later = _descendants(commits, written)
    number = _GSD_NUMBER.search(path)
    if number:
        # GSD puts the plan's number into the subject of each of its commits.
        work = [each for each in later if f"({number[1]})" in each.subject and _is_soon(each, written)]
        return work if any(each.changes_code for each in work) else []
    if len(written.plans) > 1:
        return []
    work = [written]
    for commit in later:
        if commit.plans or len(work) == MOST_COMMITS or not _is_soon(commit, written):
            break
        work.append(commit)
    title = re.search(r"^# (.*)", text, re.MULTILINE)
    name = PurePosixPath(path).parent.name if path.endswith("/tasks.md") else PurePosixPath(path).stem
    topic = _words(f"{name} {title[1] if title else ''}")
    is_shown = any(
        each.changes_code and (path in each.changes or len(topic & _words(each.subject)) >= 2) for each in work
    )
    return work if is_shown else []


def _descendants(commits: dict[str, Commit], first: Commit) -> list[Commit]:
    reached = {first.id: first}
    for commit in commits.values():
        if any(parent in reached for parent in commit.parents):
            reached[commit.id] = commit
    return [commit for commit in reached.values() if commit is not first and commit.changes]


def _is_soon(commit: Commit, written: Commit) -> bool:
    return commit.time - written.time <= MOST_SECONDS


def _words(text: str) -> set[str]:
    """Return the longer English words, and each pair of Chinese characters."""
    return {*re.findall(r"[a-z]{4,}", text.lower()), *re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)} - _COMMON_WORDS


def check_out(clone: Path, written: Commit, path: str, root: Path) -> None:
    """Make `root` the repository as the plan's author saw it, unless an earlier run did.

    That is the parent of the plan's commit, with the Markdown files that the commit adds in the plan's top folder.
    """
    done = root / ".git" / "checked-out"
    if done.exists():
        return
    root.mkdir(parents=True, exist_ok=True)
    git(root, "init", "--quiet", "--template=")
    objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (root / ".git/objects/info/alternates").write_text(objects)
    git(root, "update-ref", "--no-deref", "HEAD", written.parents[0])
    git(root, "read-tree", "HEAD")
    # A clone may lack its largest files, which is no reason to stop.
    subprocess.run(["git", "checkout-index", "--all", "--force", "-u"], cwd=root, capture_output=True)
    top = path.split("/")[0] + "/"
    for added, change in written.changes.items():
        if added == path or (change == "A" and added.startswith(top) and added.endswith(".md")):
            (root / added).parent.mkdir(parents=True, exist_ok=True)
            (root / added).write_text(git(clone, "show", f"{written.id}:{added}"))
    done.touch()
