"""Prints a set of plans for `contrib.evaluate_references`, drawn by a rule that never reads what plancanvas says.

A plan is eligible if it has 1 to 100 KB, and its commit adds at most five plans to a repository of 20 to 3,000 files.
One that comes with a ticked task and no code is left out, since its work is probably in the repository already.
"""

import argparse
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from contrib.references.history import clone_of, commits_of, git


def eligible_plans(clone: Path, tip: str) -> Iterator[tuple[str, str]]:
    """Yield each plan's commit and path, in the order of their hash."""
    commits = commits_of(clone, tip)
    plans = [(each, path) for each in commits.values() if each.parents and len(each.plans) <= 5 for path in each.plans]
    for commit, path in sorted(plans, key=lambda plan: hashlib.sha256(f"{plan[0].id} {plan[1]}".encode()).digest()):
        text = git(clone, "show", f"{commit.id}:{path}")
        is_done = re.search(r"^\s*[-*] \[[xX]\]", text, re.MULTILINE) and not commit.changes_code
        files = git(clone, "ls-tree", "-r", commit.parents[0]).count("\n")
        if not is_done and 1000 <= len(text.encode()) <= 100_000 and 20 <= files <= 3000:
            yield commit.id, path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="has a clone of each repository at OWNER+NAME/repo")
    parser.add_argument("repositories", nargs="+", metavar="OWNER/NAME")
    parser.add_argument("--each", type=int, default=5, help="the most plans from one repository")
    given = parser.parse_args()
    print("repository\ttip\tcommit\tpath")
    for repository in given.repositories:
        clone = clone_of(given.clones, repository)
        tip = git(clone, "rev-parse", "HEAD").strip()
        for _, (commit, path) in zip(range(given.each), eligible_plans(clone, tip), strict=False):
            print(repository, tip[:12], commit[:12], path, sep="\t")


if __name__ == "__main__":
    main()
