"""Random histories of real git commands, in which the work's files are known by construction.

`python -m tests.support.histories FIRST LAST` runs those seeds, and counts the right, wrong and withheld answers.
"""

import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from plancanvas.checks.work import earlier_text, find_work
from plancanvas.checks.working_tree import start_in
from plancanvas.errors import Failure

# The work, the others and what preceded the approval each edit their own lines of this file, far apart.
SHARED = "shared.txt"
SHARED_LINES = {"work": 2, "before": 15, "theirs": 28}
# The work edits this file only after telling git not to look at it.
FLAGGED = "flagged.txt"


class ConflictError(Exception):
    """A step has stopped at a conflict, which ends the history."""


class History:
    """A server, the user's clone in which a plan is approved, and another clone from which others push."""

    def __init__(self, folder, seed):
        self.chance, self.folder, self.count, self.steps = random.Random(seed), Path(folder).resolve(), 0, []
        self.main, self.other = self.folder / "main", self.folder / "other"
        self.place, self.branch, self.expected, self.is_pushed = self.main, "main", {}, False
        # In a script everything happens in one second. In life, time passes between commands.
        self.clock, self.pace = 2_000_000_000, self.chance.choice([0, 0, 1, 60])
        self.others_name = self.chance.choice(["user", "colleague"])
        self.last_upstream = ""
        self.git(self.folder, "init", "--bare", "server")
        self.git(self.folder, "clone", "server", "other")
        self.old_files = [f"old{number}.txt" for number in range(6)]
        for name in self.old_files:
            (self.other / name).write_text(f"{name}\n")
        (self.other / SHARED).write_text("".join(f"line {number}\n" for number in range(30)))
        (self.other / FLAGGED).write_text("flagged\n")
        self.commit(self.other)
        self.git(self.other, "push", "origin", "main")
        self.git(self.folder, "clone", "server", "main")

    def git(self, folder, *words, name=None):
        name = name or (self.others_name if folder == self.other else "user")
        self.clock += self.chance.choice([0, self.pace])
        self.steps.append(f"{folder.name}: {' '.join(map(str, words))}")
        settings = [f"user.name={name}", f"user.email={name}@example.com", "init.defaultBranch=main", "gc.auto=0"]
        options = [word for setting in (*settings, "maintenance.auto=false") for word in ("-c", setting)]
        env = os.environ | dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{self.clock} +0000")
        done = subprocess.run(["git", *options, *words], cwd=folder, env=env, capture_output=True, text=True)
        if "CONFLICT" in done.stdout:
            raise ConflictError
        assert done.returncode == 0, (done.stdout, done.stderr, self.steps)
        return done.stdout

    def commit(self, folder, *words, name=None):
        self.count += 1
        self.git(folder, "add", "--all")
        self.git(folder, "commit", "--allow-empty", "-m", f"Step {self.count}", *words, name=name)

    def edit(self, folder, who):
        """Add a file or edit the shared one, and return its name."""
        self.count += 1
        if self.chance.random() < 0.6:
            (folder / f"{who}{self.count}.txt").write_text(f"{who} {self.count}\n")
            return f"{who}{self.count}.txt"
        lines = (folder / SHARED).read_text().splitlines(keepends=True)
        lines[SHARED_LINES[who]] = f"{who} {self.count}\n"
        (folder / SHARED).write_text("".join(lines))
        return SHARED

    def approve(self):
        if self.chance.random() < 0.3:
            self.upstream()
            self.git(self.main, self.chance.choice(["fetch", "pull"]))
        if self.chance.random() < 0.3:
            self.branch = "work"
            self.git(self.main, "checkout", "-b", "work")
        if self.chance.random() < 0.4:
            self.edit(self.main, "before")
            self.commit(self.main)
        is_dirty = self.chance.random() < 0.25
        if is_dirty:
            self.edit(self.main, "before")
        self.start = start_in(str(self.main))._replace(at=self.clock)
        self.steps.append("approved")
        way = self.chance.choice(["here", "branch", "worktree"]) if self.branch == "main" else "here"
        if way == "worktree" and not is_dirty:
            self.place, self.branch = self.folder / "linked", "work"
            self.git(self.main, "worktree", "add", "-b", "work", self.place)
        elif way != "here":
            self.branch = "work"
            self.git(self.main, "checkout", "-b", "work")

    def work(self):
        if self.old_files and self.chance.random() < 0.25:
            name = self.old_files.pop()
            (self.place / name).unlink()
            self.expected[name] = "deleted"
        else:
            name = self.edit(self.place, "work")
            self.expected[name] = "modified" if name == SHARED else "added"

    def work_and_commit(self):
        self.work()
        self.commit(self.place)

    def amend(self):
        # A later rebase would drop an amended merge, and the work in it.
        is_merge = self.git(self.place, "log", "-1", "--format=%P").count(" ")
        if not is_merge and not self.git(self.place, "branch", "--all", "--contains", "HEAD").strip().count("\n"):
            self.work()
            self.commit(self.place, "--amend")

    def upstream(self):
        self.git(self.other, "pull", "--rebase", "origin", "main")
        for _ in range(self.chance.choice([1, 1, 2])):
            self.edit(self.other, "theirs")
            self.commit(self.other)
        self.git(self.other, "push", "origin", "main")
        self.last_upstream = self.git(self.other, "rev-parse", "HEAD")

    def settle(self):
        if self.git(self.place, "status", "--porcelain"):
            self.commit(self.place)

    def pull(self):
        self.upstream()
        self.settle()
        self.git(self.place, "pull", self.chance.choice(["--rebase", "--no-rebase"]), "--no-edit", "origin", "main")

    def take_local_trunk(self):
        """Someone commits to main in the main worktree, and the work takes that in."""
        if self.place != self.main:
            self.settle()
            self.count += 1
            (self.main / f"local{self.count}.txt").write_text(f"{self.count}\n")
            self.commit(self.main, name="colleague")
            self.git(self.place, "merge", "--no-edit", "main")

    def push(self):
        self.settle()
        if self.branch == "main":
            self.git(self.place, "pull", "--no-rebase", "--no-edit", "origin", "main")
        self.git(self.place, "push", "--force", "origin", self.branch)

    def merge_and_discard(self):
        """Merge someone's new file, and throw it away in the merge itself."""
        self.settle()
        self.git(self.place, "pull", "--no-rebase", "--no-edit", "origin", "main")
        self.git(self.other, "pull", "--rebase", "origin", "main")
        (self.other / "discarded.txt").write_text("discarded\n")
        self.commit(self.other)
        self.git(self.other, "push", "origin", "main")
        self.git(self.place, "pull", "--no-rebase", "--no-ff", "--no-edit", "--strategy=ours", "origin", "main")
        self.expected["discarded.txt"] = "deleted"

    def commit_on_trunk(self):
        """Commit on main by mistake, in the work's own worktree, and take that into the branch."""
        if self.place == self.main and self.branch != "main":
            self.settle()
            self.git(self.main, "checkout", "main")
            self.count += 1
            (self.main / f"work{self.count}.txt").write_text(f"work {self.count}\n")
            self.expected[f"work{self.count}.txt"] = "added"
            self.commit(self.main)
            self.git(self.main, "checkout", self.branch)
            self.git(self.main, *self.chance.choice([["rebase"], ["merge", "--no-edit"]]), "main")

    def edit_flagged(self):
        self.git(self.place, "update-index", self.chance.choice(["--assume-unchanged", "--skip-worktree"]), FLAGGED)
        (self.place / FLAGGED).write_text("work\n")
        self.expected[FLAGGED] = "modified"

    def commit_and_undo_on_disk(self):
        (self.place / "undone.txt").write_text("undone\n")
        self.commit(self.place)
        (self.place / "undone.txt").unlink()
        self.expected["undone.txt"] = "added"

    def pull_after_force_push(self):
        """Someone takes back the newest commit of the server's main, if that is their own, and the work follows."""
        self.git(self.other, "pull", "--rebase", "origin", "main")
        if self.git(self.other, "rev-parse", "HEAD") == self.last_upstream and self.place == self.main:
            self.settle()
            self.git(self.other, "reset", "--hard", "HEAD~")
            self.edit(self.other, "theirs")
            self.commit(self.other)
            self.git(self.other, "push", "--force", "origin", "main")
            self.git(self.place, "pull", "--rebase", "origin", "main")

    def finish(self):
        """Bring the work's branch to main in one of the usual ways, and perhaps clear up after it."""
        if self.branch == "main" or not self.expected:
            return
        self.settle()
        way = self.chance.choice(["merge", "no-ff", "squash", "server squash", "server merge"])
        if self.place == self.main:
            self.git(self.main, "checkout", "main")
        if way.startswith("server"):
            self.git(self.main, "push", "--force", "origin", "work")
            self.upstream()
            self.git(self.other, "fetch")
            self.git(
                self.other,
                "merge",
                "--squash" if "squash" in way else "--no-commit",
                "--no-ff" if "merge" in way else "--ff",
                "origin/work",
            )
            self.commit(self.other, "--author=user <user@example.com>", name="server")
            self.git(self.other, "push", "origin", "main")
            self.git(self.main, "fetch")
            self.git(self.main, "reset", "--hard", "origin/main")
        elif way == "squash":
            self.git(self.main, "merge", "--squash", "work")
            self.commit(self.main)
        else:
            self.git(self.main, "merge", "--no-edit", "--ff" if way == "merge" else "--no-ff", "work")
        if self.chance.random() < 0.5:
            if self.place != self.main:
                self.git(self.main, "worktree", "remove", self.place)
            self.git(self.main, "branch", "-D", "work")
        self.place, self.branch = self.main, "main"

    def wander(self):
        """Take random steps, and yield after each."""
        self.approve()
        steps = [self.work, self.work_and_commit, self.work_and_commit, self.amend, self.pull, self.pull, self.push]
        steps += [self.take_local_trunk, self.commit_on_trunk, self.finish, self.finish]
        # A later step could undo one of these or trip over it, so they come last.
        endings = [self.merge_and_discard, self.edit_flagged, self.commit_and_undo_on_disk, self.pull_after_force_push]
        for step in [*self.chance.choices(steps, k=self.chance.randint(2, 6)), self.chance.choice(endings)]:
            try:
                step()
            except ConflictError:
                return
            yield

    def verdict(self):
        """Return "right", "cannot-tell", or what is wrong with the list or with the shared file's earlier text."""
        try:
            work = find_work(str(self.place), self.start, approved_in=str(self.main))
        except Failure as failure:
            return failure.code
        found = {touch.path: touch.change for touch in work.touches}
        if found != self.expected:
            return f"wrong list: {found}, not {self.expected}"
        if SHARED in found:
            lines = (self.place / SHARED).read_text().splitlines()
            lines[SHARED_LINES["work"]] = f"line {SHARED_LINES['work']}"
            if earlier_text(work, SHARED).splitlines() != lines:
                return f"wrong text: {earlier_text(work, SHARED)!r}"
        return "right"


if __name__ == "__main__":
    tally = Counter()
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        with tempfile.TemporaryDirectory() as scratch:
            history = History(scratch, seed)
            for _ in history.wander():
                verdict = history.verdict()
                tally[verdict.partition(":")[0]] += 1
                if verdict != "right":
                    print(seed, verdict)
                if verdict.startswith("wrong"):
                    print("  " + "\n  ".join(history.steps))
                    break
    print(dict(tally))
