"""A review follows its own plan and no other, whatever happens on disk. The oracle is which plan a test wrote where."""

import random
import shutil
from contextlib import closing

import pytest

from plancanvas.host.system import folder_identity
from plancanvas.plan.move_search import find_moves
from plancanvas.plan.moves import locate, project_after
from plancanvas.review.events import Located, Moved, Saved
from plancanvas.review.snapshot import Snapshot
from plancanvas.store.database import Database
from plancanvas.store.ledger import Ledger
from tests.support.folders import git

TEMPLATE = "# Implementation plan\n\nstatus: draft\n\n{goal}\n\n" + "".join(f"- [ ] Step {n}\n" for n in range(30))


class Project:
    """A repository of plans from one template, which differ in a single line. Each has a review."""

    def __init__(self, folder, seed=0):
        self.random = random.Random(seed)
        self.top = folder / "shop"
        self.top.mkdir()
        git(self.top, "init")
        git(self.top, "commit", "--allow-empty", "-m", "Start")
        self.database = Database.for_writing(str(folder / "reviews.db"))
        self.database.rows("PRAGMA synchronous=OFF")
        # Each plan's ledger, and its path from the top. A deleted plan keeps its last path.
        self.plans = {}
        self.names = 0

    def close(self):
        self.database.close()

    def new_path(self):
        self.names += 1
        folder = self.random.choice(["docs", "completed", "docs/plans"])
        name = self.random.choice([f"{self.names}/plan.md", f"plan-of-{self.names}.md"])
        (self.top / folder / name).parent.mkdir(parents=True, exist_ok=True)
        return f"{folder}/{name}"

    def write_sibling(self):
        path = self.new_path()
        (self.top / path).write_text(TEMPLATE.format(goal=f"Goal {self.names}."))
        return path

    def open(self, path):
        assert locate(self.database, str(self.top / path)) is None
        ledger = Ledger.start(self.database, str(self.top / path), str(self.top))
        ledger.record(Saved(Snapshot.of((self.top / path).read_bytes())))
        ledger.record(Located(folder_identity(str(self.top)), ""))
        self.plans[ledger] = path
        return ledger

    def commit(self):
        git(self.top, "add", "-A")
        git(self.top, "commit", "--allow-empty", "-m", "Plans")

    def expect_each_review_at_its_plan(self):
        """Ask from the new path and from the old, and then record what the daemon would."""
        for ledger, path in self.plans.items():
            file, key = self.top / path, ledger.review.key
            if not file.exists():
                assert locate(self.database, ledger.review.file) == (key, ledger.review.file)
                continue
            assert locate(self.database, str(file)) == locate(self.database, ledger.review.file) == (key, str(file))
            if ledger.review.file != str(file):
                project = project_after(ledger.review, str(file))
                ledger.record(Moved(str(file), project, folder_identity(project)))
            ledger.record(Saved(Snapshot.of(file.read_bytes())))


def save_as_editors_do(project, ledger):
    file = project.top / project.plans[ledger]
    text = file.read_text().replace("[ ]", "[x]", project.random.randint(1, 30)).replace("draft", "completed")
    text += project.random.choice(["", f"Note {project.random.random()}.\n"])
    aside = file.with_name(file.name + project.random.choice(["~", ".tmp", ".bak.md"]))
    file.rename(aside)
    assert locate(project.database, str(file)) == (ledger.review.key, str(file))
    file.write_text(text, newline=project.random.choice(["\n", "\r\n"]))
    aside.unlink()


def rename(project, ledger):
    new = project.new_path()
    (project.top / project.plans[ledger]).rename(project.top / new)
    project.plans[ledger] = new


def finish_and_file_away(project, ledger):
    save_as_editors_do(project, ledger)
    rename(project, ledger)


def check_out_a_branch_where_it_moved_and_back(project, ledger):
    project.commit()
    before = project.plans[ledger]
    finish_and_file_away(project, ledger)
    project.commit()
    project.expect_each_review_at_its_plan()
    git(project.top, "checkout", "HEAD~")
    project.plans[ledger] = before


def check_out_a_branch_with_a_sibling_instead(project, ledger):
    project.commit()
    (project.top / project.plans[ledger]).unlink()
    sibling = project.write_sibling()
    project.commit()
    git(project.top, "checkout", "HEAD~")
    git(project.top, "checkout", "-")
    project.open(sibling)


def rewrite_in_place_as_a_sibling_elsewhere(project, ledger):
    """This is what a reused inode looks like."""
    new = project.new_path()
    (project.top / project.plans[ledger]).rename(project.top / new).write_text(TEMPLATE.format(goal=new))
    project.open(new)


def copy(project, ledger):
    twin = shutil.copy(project.top / project.plans[ledger], project.top / project.new_path())
    assert locate(project.database, str(twin)) is None
    twin.unlink()


def leave_for_another_repository(project, ledger):
    name = f"other-{project.random.random()}"
    other = project.random.choice([project.top, project.top.parent]) / name
    git(project.top, *project.random.choice([["init"], ["clone", "."], ["worktree", "add", "--detach"]]), str(other))
    file = other / project.plans[ledger]
    file.parent.mkdir(parents=True, exist_ok=True)
    (project.top / project.plans[ledger]).rename(file)
    assert locate(project.database, str(file)) is None
    project.expect_each_review_at_its_plan()
    shutil.rmtree(other)
    project.open(project.write_sibling())


def rename_the_project(project, ledger):
    if folder_identity(str(project.top)):
        project.top = project.top.rename(project.top.with_name(f"shop-{project.random.random()}"))
        rename(project, ledger)


STEPS = [
    save_as_editors_do,
    rename,
    finish_and_file_away,
    check_out_a_branch_where_it_moved_and_back,
    check_out_a_branch_with_a_sibling_instead,
    rewrite_in_place_as_a_sibling_elsewhere,
    copy,
    leave_for_another_repository,
    rename_the_project,
]


@pytest.mark.parametrize("seed", range(6))
def test_each_review_stays_with_its_own_plan(tmp_path, seed):
    with closing(Project(tmp_path, seed)) as project:
        for _ in range(3):
            project.open(project.write_sibling())
        for step in project.random.sample(STEPS * 2, 2 * len(STEPS)):
            present = [ledger for ledger, path in project.plans.items() if (project.top / path).exists()]
            step(project, project.random.choice(present))
            project.expect_each_review_at_its_plan()


@pytest.mark.parametrize("name", ["shop", "other"])
def test_a_new_repository_is_not_taken_for_a_deleted_one(tmp_path, name):
    if not folder_identity(str(tmp_path)):
        pytest.skip("This disk records no birth times")
    with closing(Project(tmp_path)) as project:
        ledger = project.open(project.write_sibling())
        text = (project.top / project.plans[ledger]).read_text()
        shutil.rmtree(project.top)
        git(tmp_path, "init", name)
        (tmp_path / name / "plan.md").write_text(text)
        assert locate(project.database, str(tmp_path / name / "plan.md")) is None
        assert find_moves(project.database, [ledger.review.key]) == {}


def test_a_plan_follows_a_renamed_folder_above_it(tmp_path):
    with closing(Project(tmp_path)) as project:
        (project.top / "active").mkdir()
        (project.top / "active/plan.md").write_text(TEMPLATE)
        ledger = project.open("active/plan.md")
        (project.top / "active").rename(project.top / "done")
        assert find_moves(project.database, [ledger.review.key]) == {
            ledger.review.key: str(project.top / "done/plan.md")
        }


@pytest.mark.parametrize(("committed_in", "follows"), [(2001, False), (2099, True)])
def test_a_branch_takes_the_review_only_if_it_moved_the_plan_since_that_was_seen(
    tmp_path, monkeypatch, committed_in, follows
):
    with closing(Project(tmp_path)) as project:
        ledger = project.open(project.write_sibling())
        project.commit()
        git(project.top, "checkout", "-b", "other")
        rename(project, ledger)
        with monkeypatch.context() as patch:
            patch.setenv("GIT_COMMITTER_DATE", f"{committed_in}-01-01T00:00:00Z")
            project.commit()
        git(project.top, "checkout", "main")
        git(project.top, "checkout", "other")
        assert bool(find_moves(project.database, [ledger.review.key])) == follows
