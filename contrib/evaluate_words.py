"""Counts the words that Show words strikes, and those that `git diff --word-diff --patience` strikes.

    python -m contrib.evaluate_words FOLDER [--reverse]

FOLDER holds one folder per pair, with before.md and after.md. On both sides a word is a run of letters and digits,
or one Chinese or Japanese character, so Markdown's punctuation counts for neither.
"""

import argparse
import subprocess
from pathlib import Path

from plancanvas.compare.carry import Comparison
from plancanvas.compare.changes import list_changes
from plancanvas.compare.meaning import tokens_of
from plancanvas.compare.segments import Segmented
from plancanvas.compare.words import WORD
from plancanvas.plan.file import plan_text


def struck_by_page(before: Path, after: Path) -> int:
    old, new = (Segmented(plan_text(path.read_bytes())) for path in (before, after))
    struck = []
    for change in list_changes(Comparison(old, new)):
        for edit in change.get("shown", []):
            struck += [edit["deleted"], edit.get("markup", ("", ""))[0]]
        if change["kind"] == "removed":
            for index in old.reaching_into(*old.offsets(change["wasSpan"])):
                struck.append("".join(token.shown for token in tokens_of(old, old.segments[index])))
    return len(WORD.findall(" ".join(struck)))


def struck_by_git(before: Path, after: Path) -> int:
    command = ["git", "diff", "--no-index", "--no-color", "--word-diff=porcelain", "--patience", before, after]
    diff = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if diff.returncode > 1:
        raise RuntimeError(diff.stderr)
    hunks = diff.stdout.partition("\n@@")[2]
    return sum(len(WORD.findall(line)) for line in hunks.split("\n") if line.startswith("-"))


def evaluate(folder: Path, reverse: bool = False) -> dict[str, tuple[int, int]]:
    """Return, by the name of each pair, how many words the page strikes and how many git does."""
    names = ("after.md", "before.md") if reverse else ("before.md", "after.md")
    counts = {}
    for pair in sorted(path.parent for path in folder.glob("*/before.md")):
        before, after = (pair / name for name in names)
        counts[pair.name] = struck_by_page(before, after), struck_by_git(before, after)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--reverse", action="store_true")
    arguments = parser.parse_args()
    counts = evaluate(arguments.folder, arguments.reverse)
    counts["all"] = sum(page for page, _ in counts.values()), sum(git for _, git in counts.values())
    print("  page    git")
    for name, (page, git) in counts.items():
        print(f"{page:6} {git:6}  {name}")


if __name__ == "__main__":
    main()
