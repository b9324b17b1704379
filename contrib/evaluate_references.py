"""Measures `refs` on real plans, each in its repository as that stood when the plan was written.

The figures are printed. `--details` also writes each case behind them, to be read or labelled.
"""

import argparse
import csv
import os
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from contrib.references.history import Commit, check_out, clone_of, commits_of, git, work_of
from contrib.references.planting import invented, plant, true_claims
from plancanvas.commands.invocation import Invocation
from plancanvas.commands.repository import refs
from plancanvas.errors import Json


@dataclass
class Plan:
    file: Path
    root: Path
    text: str
    work: list[Commit]

    @property
    def changed(self) -> set[str]:
        return {path for commit in self.work for path in commit.changes}


@dataclass
class Results:
    # For each figure, how many cases went each way.
    counts: Counter[tuple[str, bool]] = field(default_factory=Counter)
    details: list[str] = field(default_factory=list)

    def count(self, figure: str, holds: bool) -> None:
        self.counts[figure, holds] += 1

    def note(self, kind: str, what: str, plan: Plan, line: int) -> None:
        context = plan.text.split("\n")[line - 1].strip()[:300] if line else ""
        self.details.append("\t".join((kind, what, f"{plan.file}:{line}", context)))

    def figures(self) -> list[str]:
        lines = []
        for figure in sorted({figure for figure, _ in self.counts}):
            good = self.counts[figure, True]
            total = good + self.counts[figure, False]
            lines.append(f"{figure}: {good} of {total} ({good / total:.1%})")
        return lines


def refs_of(file: Path) -> Json:
    call = Invocation("plancanvas")
    call.use_file(str(file))
    result = refs(call)
    if "Nothing was looked up" in result.get("note", ""):
        raise SystemExit(f"{file}: {result['note']}")
    return result


def judge_missing(plan: Plan, references: list[Json], results: Results) -> None:
    """List each missing name once. Whether a reader agrees takes a reader, but the plan's commits give a hint."""
    added = [path for commit in plan.work for path, change in commit.changes.items() if change == "A"]
    seen = set()
    for each in references:
        name = (each.get("path"), each.get("symbol"), each.get("lacks"))
        if each["status"] != "missing" or name in seen:
            continue
        seen.add(name)
        is_added = each["lacks"] == "file" and any(f"/{path}".endswith(f"/{each.get('path')}") for path in added)
        results.count("not found, and not added by the plan's commits", not is_added)
        kind = "no file, added later" if is_added else f"no {each['lacks']}"
        results.note(kind, each["text"], plan, each["lines"]["start"])


def judge_planted(plan: Plan, seed: str, invents: bool, results: Results) -> None:
    # Paths and symbols are planted apart, since a symbol cannot be looked for in a file that is missing.
    for claims in true_claims(plan.text, plan.root):
        text, planted = plant(plan.text, invented(claims) if invents else claims, seed)
        if not planted:
            continue
        with tempfile.NamedTemporaryFile("w", dir=plan.file.parent, suffix=f"-{plan.file.name}") as copy:
            copy.write(text)
            copy.flush()
            references = refs_of(Path(copy.name))["references"]
        for claim in planted:
            statuses = {each["status"] for each in references if claim.false_name in each["text"]}
            is_marked = "missing" in statuses
            results.count(f"planted and marked, {claim.kind}s", is_marked)
            if claim.kind != "symbol":
                results.count("planted and marked, paths and bare names", is_marked)
            if not is_marked:
                what = f"{claim.name} as {claim.false_name} ({', '.join(sorted(statuses)) or 'no mark'})"
                results.note(f"unmarked {claim.kind}", what, plan, claim.line)


def judge_footprint(plan: Plan, footprint: list[Json], results: Results) -> None:
    results.count("plans with a footprint", bool(footprint))
    results.count("plans whose commits are known", bool(plan.work))
    if not footprint:
        results.note("no footprint", "", plan, 0)
    if not plan.work:
        return
    changed = plan.changed
    for entry in footprint:
        is_changed = any(_covers(entry["path"], path) for path in changed)
        results.count("footprint files that the commits changed", is_changed)
        if not is_changed:
            results.note("unchanged", f"{entry['path']} ({entry['intent']})", plan, entry["lines"][0]["start"])
    for path in sorted(changed - {str(plan.file.relative_to(plan.root))}):
        is_listed = any(_covers(entry["path"], path) for entry in footprint)
        results.count("changed files that are in the footprint", is_listed)
        if path in plan.text:
            results.count("changed files that are in the footprint, of those whose path the plan has", is_listed)
            if not is_listed:
                results.note("unlisted", path, plan, plan.text[: plan.text.index(path)].count("\n") + 1)


def _covers(listed: str, path: str) -> bool:
    return path == listed or path.startswith(listed.rstrip("/") + "/")


def prepare(row: dict[str, str], clones: Path, checkouts: Path) -> Plan:
    clone, path = clone_of(clones, row["repository"]), row["path"]
    commits = commits_of(clone, row["tip"])
    written = next(commit for commit in commits.values() if commit.id.startswith(row["commit"]))
    root = checkouts.resolve() / f"{row['repository'].split('/')[1]}-{row['commit'][:7]}"
    check_out(clone, written, path, root)
    text = git(clone, "show", f"{written.id}:{path}")
    return Plan(root / path, root, text, work_of(commits, written, path, text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="a table of plans from contrib.references.pick")
    parser.add_argument("clones", type=Path, help="has a clone of each repository at OWNER+NAME/repo")
    parser.add_argument("--checkouts", type=Path, help="keep the checkouts here, for the next run")
    parser.add_argument("--details", type=Path, help="write the cases here: kind, name, place and the plan's line")
    parser.add_argument("--only", default="", help="take the plans whose row has this text")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--invent", action="store_true", help="plant unrelated names, and not ones with a word added")
    given, results = parser.parse_args(), Results()
    with given.set.open() as table, tempfile.TemporaryDirectory() as scratch:
        os.environ["PLANCANVAS_STATE_DIR"] = f"{scratch}/state"
        for row in csv.DictReader(table, delimiter="\t"):
            if given.only not in "\t".join(row.values()):
                continue
            plan = prepare(row, given.clones, given.checkouts or Path(scratch))
            result = refs_of(plan.file)
            judge_missing(plan, result["references"], results)
            judge_planted(plan, f"{given.seed} {row['commit']} {row['path']}", given.invent, results)
            judge_footprint(plan, result.get("footprint", []), results)
    if given.details:
        given.details.write_text("".join(f"{line}\n" for line in sorted(results.details)))
    print(*results.figures(), sep="\n")


if __name__ == "__main__":
    main()
