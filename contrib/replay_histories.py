"""Replays the histories of real plans under an approval, through the installed commands and HTTP.

    python -m contrib.replay_histories CLONE... [--plans N] [--versions N] [--sections N]

A plan's first version is approved, with a comment and a condition. Each later version is then committed in a scratch
repository, beside a file that no plan lists. Every other plan is approved whole, and each second amendment of it is
accepted. The rest are approved in part, and their amendments add up.

cmark-gfm judges whether a section still is the approved one. The figures are printed, after a line for each fault.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from itertools import pairwise, permutations
from pathlib import Path

import cmarkgfm
from cmarkgfm.cmark import Options

from contrib.references.history import commits_of, git
from plancanvas.review.similarity import is_different_plan
from tests.support.agent import Agent
from tests.support.reviewer import APPROVE, comment

CONDITION = "Add no dependency."
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_HEADING = re.compile(r'^<h(\d) data-sourcepos="\d+:1-[^"]*">(.*)</h\d>$', re.MULTILINE)
_BOX = re.compile(r"(?<=<li>)\s*\[[ xX~/-]\]")
_MOST_PLANS_COMPARED = 40


class Figures:
    def __init__(self) -> None:
        self._counts: Counter[tuple[str, bool]] = Counter()

    def count(self, fault: str, has_happened: bool, where: str) -> None:
        self._counts[fault, has_happened] += 1
        if has_happened:
            print(f"{fault}\t{where}", flush=True)

    def lines(self) -> list[str]:
        counts, faults = self._counts, sorted({fault for fault, _ in self._counts})
        return [f"{fault}: {counts[fault, True]} of {counts[fault, True] + counts[fault, False]}" for fault in faults]


def histories(clone: Path) -> dict[str, list[bytes]]:
    """Return the versions of each plan, oldest first. Antigravity writes plan after plan to one path, left out here."""
    commits: defaultdict[str, list[str]] = defaultdict(list)
    for commit in commits_of(clone, "HEAD").values():
        for path, change in commit.changes.items():
            is_plan = path in commits or path in commit.plans
            if is_plan and change != "D" and "implementation_plan" not in path:
                commits[path].append(commit.id)
    versions = {path: dict.fromkeys(_content(clone, name, path) for name in names) for path, names in commits.items()}
    return {path: list(filter(None, texts)) for path, texts in versions.items() if any(texts)}


def _content(clone: Path, commit: str, path: str) -> bytes:
    """Return the file's content, or nothing if the clone lacks it."""
    return subprocess.run(["git", "show", f"{commit}:{path}"], cwd=clone, capture_output=True).stdout


def sections_by_cmark(content: bytes) -> dict[str, str]:
    """Return the HTML, without ticks, of each section whose heading is plain and unique. Subsections are included."""
    text = _FRONT_MATTER.sub("", content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n"))
    options = Options.CMARK_OPT_SOURCEPOS | Options.CMARK_OPT_UNSAFE
    html = cmarkgfm.markdown_to_html_with_extensions(text, options, ["table", "strikethrough"])
    headings = list(_HEADING.finditer(html))
    repeats = Counter(heading[2] for heading in headings)
    sections = {}
    for index, heading in enumerate(headings):
        end = next((later.start() for later in headings[index + 1 :] if later[1] <= heading[1]), len(html))
        if repeats[heading[2]] == 1 and not re.search("[<&]", heading[2]):
            body = re.sub(r' data-sourcepos="[^"]*"', "", html[heading.start() : end])
            # Whether a list has blank lines between its items makes no difference to the work.
            body = _BOX.sub("[ ]", re.sub("</?p>", " ", body))
            sections[heading[2]] = re.sub(r" ?(</?li>) ?", r"\1", " ".join(body.split()))
    return sections


class Replay:
    """One plan's review, in a repository of its own."""

    def __init__(self, agent: Agent, name: str, first: bytes, is_partial: bool, figures: Figures) -> None:
        self._agent, self._name, self._figures = agent, name, figures
        self._strays: set[str] = set()
        git(agent.folder, "init", "--quiet", "--template=")
        git(agent.folder, "config", "user.name", "Replay")
        git(agent.folder, "config", "user.email", "replay@example.com")
        self._plan, self._person = agent.open(first)
        self._commit()
        # What the person has approved, as cmark-gfm reads it.
        self._approved = sections_by_cmark(first)
        chosen = [heading for heading, html in self._approved.items() if not html.startswith("<h1")]
        chosen = chosen[: len(chosen) // 2] if is_partial else []
        self._is_whole = not chosen
        remark, verdict = comment("Keep this thread.", 1), APPROVE | {"text": CONDITION}
        if chosen:
            answer = self._person.post(remark, verdict | {"verdict": "approve-part", "sections": chosen}, revision=1)
            # plancanvas takes a fence within a fence as its author meant it, and so may see fewer headings.
            self._is_whole = answer.status != 200
            figures.count("a partial approval was refused, so the whole plan was approved", self._is_whole, name)
        if self._is_whole:
            self._person.send(remark, verdict, revision=1)
        else:
            covered = "".join(self._approved[heading] for heading in chosen)
            self._approved = {heading: html for heading, html in self._approved.items() if html in covered}
        agent.run("await", self._plan)
        agent.run("end", self._plan)

    def save(self, number: int, content: bytes, most_sections: int) -> bool:
        """Commit the next version and check every promise. Return whether the conversation has gone on."""
        agent, plan, count, where = self._agent, self._plan, self._figures.count, f"{self._name} version {number}"
        plan.write_bytes(content)
        self._strays.add(agent.write("Nobody planned this.\n", f"zz-stray/{number}.txt").name)
        self._commit()
        self._check_sections(sections_by_cmark(content), most_sections, where)

        opened = agent.run("open", plan, "--no-open")
        if opened["approval"] == "changed" and self._is_whole and number % 2 == 0:
            self._person.send(APPROVE | {"keepsScope": True}, revision=opened["revision"])
            agent.run("await", plan)
            self._approved = sections_by_cmark(content)
        has_thread = bool(agent.run("threads", plan)["threads"])
        count("the thread left the conversation", not has_thread, where)
        count("the condition was lost", CONDITION not in opened.get("conditions", ()), where)
        listed = {Path(each["path"]).name for each in agent.run("audit", plan, exits=None).get("unplanned", ())}
        count("a stray file left the audit", not self._strays <= listed, where)
        agent.run("end", plan)
        return has_thread

    def _check_sections(self, sections: dict[str, str], most: int, where: str) -> None:
        """Check up to `most` sections that are as approved, and as many that are not."""
        chance = random.Random(where)
        for is_approved in (True, False):
            headings = [name for name, html in sections.items() if (self._approved.get(name) == html) == is_approved]
            # Edited sections come before those that were never approved, since they are the harder case.
            chance.shuffle(headings)
            for heading in sorted(headings, key=lambda name: name not in self._approved)[:most]:
                answer = self._agent.run("check", self._plan, f"--section={heading}", exits=None)
                fault = "an unchanged section was refused" if is_approved else "unapproved text passed"
                self._figures.count(fault, (answer.get("status") == "approved") != is_approved, f"{where}: {heading}")

    def _commit(self) -> None:
        git(self._agent.folder, "add", "--all")
        git(self._agent.folder, "commit", "--quiet", "--message", "Work")


def compare_plans(name: str, plans: dict[str, list[bytes]], chance: random.Random, figures: Figures) -> None:
    """Count the mistakes of `is_different_plan`: on each plan's versions, and on pairs of one repository's plans."""
    for path, versions in plans.items():
        for number, (old, new) in enumerate(pairwise(versions), 2):
            where = f"{name} {path} version {number}"
            figures.count(
                "a version was taken for another plan than the one before", is_different_plan(old, new), where
            )
            figures.count(
                "a version was taken for another plan than the first", is_different_plan(versions[0], new), where
            )
    for old_path, new_path in permutations(chance.sample(sorted(plans), min(len(plans), _MOST_PLANS_COMPARED)), 2):
        is_same = not is_different_plan(plans[old_path][-1], plans[new_path][0])
        figures.count("two plans were taken for one", is_same, f"{name} {old_path} {new_path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    parser.add_argument("--plans", type=int, default=4, help="how many plans of each clone to replay")
    parser.add_argument("--versions", type=int, default=5, help="how many versions of each plan")
    parser.add_argument("--sections", type=int, default=2, help="how many sections of each kind to check in a version")
    arguments, figures, replayed = parser.parse_args(), Figures(), 0
    for clone in arguments.clones:
        plans, chance = histories(clone), random.Random(1)
        compare_plans(str(clone), plans, chance, figures)
        edited = [path for path in sorted(plans) if len(plans[path]) > 1]
        chance.shuffle(edited)
        # Plans with longer histories come first, since only those have an amendment after an acceptance.
        for path in sorted(edited, key=lambda path: len(plans[path]) < 3)[: arguments.plans]:
            with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as state:
                agent, (first, *later) = Agent(Path(folder).resolve(), state), plans[path][: arguments.versions]
                try:
                    replay = Replay(agent, f"{clone} {path}", first, bool(replayed % 2), figures)
                    for number, content in enumerate(later, 2):
                        if not replay.save(number, content, arguments.sections):
                            break
                finally:
                    agent.close()
            replayed += 1
    print(f"\nplans replayed: {replayed}", *figures.lines(), sep="\n")


if __name__ == "__main__":
    main()
