"""Judges real plans against their own repositories, as those stood just before that text was committed.

CORPUS has `SOURCES.tsv`, and CLONES a clone of each repository at `OWNER+NAME/repo`. What should be linked is found
without our parser: by looking for each of the repository's paths in the plan's source.
"""

import argparse
import csv
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from plancanvas.checks.all_checks import run_checks
from plancanvas.checks.finding import Finding
from plancanvas.checks.mentions import Mention, mentions_in
from plancanvas.compare.segments import Segmented
from plancanvas.plan.assets import Surroundings
from plancanvas.plan.file import plan_text
from plancanvas.review.formats import format_of

_ADDRESS = re.compile(r"https?://\S+")
_WORD = re.compile(r"(?<![\w/.*}>$~\\-])[A-Za-z0-9_.@/-]*[A-Za-z0-9_](?![\w/*{<-])", re.ASCII)


def git(folder: Path, *words: str) -> str:
    return subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True, text=True).stdout


def check_out_before(clone: Path, commit: str, path: str, into: Path) -> bool:
    """Where the clone lacks the commit, the plan's last change in it stands in."""
    has_it = not subprocess.run(["git", "cat-file", "-e", commit], cwd=clone, capture_output=True).returncode
    written = git(
        clone,
        "log",
        "-1",
        "--diff-filter=AM",
        "--no-renames",
        "--format=%H %P",
        commit if has_it else "--all",
        "--",
        path,
    )
    if not written:
        return False
    git(into, "clone", "--quiet", "--shared", "--no-checkout", str(clone), ".")
    first, *parents = written.split()
    # A clone may lack its largest files.
    git(into, "read-tree", next(iter(parents), first))
    subprocess.run(["git", "checkout-index", "--all"], cwd=into, capture_output=True)
    return True


def existing_paths(source: Segmented, root: Path) -> list[tuple[int, str]]:
    """Each line and word that is a file's path, or how one ends."""
    files = git(root, "ls-files", "-z").split("\0")[:-1]
    endings = {"/".join(names[start:]) for names in (file.split("/") for file in files) for start in range(len(names))}
    return [
        (number, word)
        for number, line in enumerate(source.lines, 1)
        for word in _WORD.findall(_ADDRESS.sub("", line))
        if word.removeprefix("./") in endings and ("." in word or "/" in word)
    ]


def is_linked(line: int, word: str, references: list[Finding], mentions: list[Mention]) -> bool:
    spans = {mention.span for mention in mentions if word in mention.text or word in mention.path}
    return any(
        each.span.start_line <= line <= each.span.end_line
        and (each.status == "found" or each.lacks in ("lines", "symbol"))
        and each.span in spans
        for each in references
    )


def judge(plan: Path, path: str, root: Path, totals: Counter[str]) -> None:
    source = Segmented(plan_text(plan.read_bytes()), format_of(path))
    mentions = mentions_in(source)
    references = run_checks(mentions, Surroundings.of(str(root / path), str(root), ""))
    totals.update(each.status for each in references)
    for line, word in existing_paths(source, root):
        totals["existing"] += 1
        totals["linked"] += (linked := is_linked(line, word, references, mentions))
        if not linked:
            print(f"unlinked\t{plan}:{line}\t{word}\t{source.lines[line - 1].strip()[:160]}")
    for each in references:
        if each.status == "missing":
            line = each.span.start_line
            print(f"no {each.lacks}\t{plan}:{line}\t{each.text}\t{source.lines[line - 1].strip()[:200]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--set", default="plans/", help="how the plans' paths in the corpus start")
    parser.add_argument("--checkouts", type=Path, help="keep the checkouts here, for the next run")
    given, totals = parser.parse_args(), Counter[str]()
    with (given.corpus / "SOURCES.tsv").open() as table, tempfile.TemporaryDirectory() as scratch:
        for row in csv.DictReader(table, delimiter="\t"):
            clone, path = given.clones / row["repository"].replace("/", "+") / "repo", row["path in repository"]
            if not row["path"].startswith(given.set) or row["path"].endswith("before.md"):
                continue
            root = ((given.checkouts or Path(scratch)) / row["path"].replace("/", "+")).resolve()
            root.mkdir(parents=True, exist_ok=True)
            if (root / ".git").exists() or (clone.exists() and check_out_before(clone, row["commit"], path, root)):
                totals["plans"] += 1
                judge(given.corpus / row["path"], path, root, totals)
    print(dict(totals))


if __name__ == "__main__":
    main()
