"""A review follows its plan to a new path, and nothing else inherits it."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support import until
from tests.support.agent import result_of
from tests.support.folders import PICTURE, comment_in, git, open_folder
from tests.support.pushes import inbox, page
from tests.support.reviewer import APPROVE, chat, comment

PLAN = "# Queue the invoices\n\nFirst step.\n\nSecond step.\n\nThird step.\n\n- [ ] Ship it\n"


def renamed(old, new):
    new.parent.mkdir(parents=True, exist_ok=True)
    return old.rename(new)


def copied(old, new):
    new.parent.mkdir(parents=True, exist_ok=True)
    (shutil.copytree if old.is_dir() else shutil.copyfile)(old, new)
    return new


def checked_out(old, new):
    """As git and a move to another disk do it."""
    copied(old, new)
    shutil.rmtree(old) if old.is_dir() else old.unlink()
    return new


def key_of(agent, plan):
    return agent.run("open", plan, "--no-open")["key"]


@pytest.mark.parametrize("is_running", [True, False], ids=["running", "stopped"])
@pytest.mark.parametrize("move", [renamed, checked_out])
@pytest.mark.parametrize("asked", ["old", "new"])
@pytest.mark.parametrize("kind", ["file", "folder"])
def test_threads_queue_and_approval_follow(agent, kind, asked, move, is_running):
    old, person = agent.open(PLAN, name="plans/queue.md") if kind == "file" else open_folder(agent, {"tasks.md": PLAN})
    person.send(comment("Why?", 3), APPROVE, revision=1)
    if not is_running:
        agent.kill_daemon()
    (old if kind == "file" else old / "tasks.md").write_text(PLAN.replace("[ ]", "[x]"))
    new = move(old, agent.folder / "completed" / f"2026-{old.name}")
    path = old if asked == "old" else new
    checked = agent.run("check", path)
    assert (checked["status"], checked["file"]) == ("approved", str(new))
    result = agent.run("await", path)
    said, verdict = result["items"]
    assert (said["anchor"]["file"], verdict["verdict"]) == (str(new if kind == "file" else new / "tasks.md"), "approve")
    assert result.get("movedTo") == (str(new) if asked == "old" else None)
    assert f"end {new}`" in result["next_step"]
    assert page(person)["state"]["state"]["file"] == str(new)
    assert (key_of(agent, new), len(agent.run("status")["sessions"])) == (person.key, 1)


def test_a_parked_await_and_the_old_url_go_on_working_through_two_moves(agent):
    plan, person = agent.open(PLAN)
    waiting = agent.listen(plan)
    last = renamed(renamed(plan, agent.folder / "a/queue.md"), agent.folder / "b/queue.md")
    person.send(APPROVE, revision=1)
    assert (result_of(waiting)["approval"], agent.run("end", plan)["status"]) == ("approved", "ended")
    last.write_text("# Another\n")
    until(lambda: page(person)["plan"]["revision"] == 2)


def test_it_follows_when_the_whole_project_is_renamed(agent, tmp_path):
    git(agent.write("", "shop/x").parent, "init")
    folder, person = open_folder(agent, name="shop/specs/export")
    person.send(comment_in("design.md", "Why?", 5), APPROVE, revision=1)
    agent.kill_daemon()
    new = renamed(agent.folder / "shop", tmp_path / "store") / "specs/export"
    assert agent.run("check", new / "tasks.md")["status"] == "approved"
    assert agent.items(new)[0]["anchor"]["file"] == str(new / "design.md")
    assert agent.run("history", folder)["file"] == str(new)


@pytest.mark.parametrize("move", [renamed, checked_out])
def test_one_that_was_edited_and_then_filed_away_brings_its_threads_but_is_not_approved(agent, move):
    plan, person = agent.open(PLAN)
    person.send(comment("Why?", 3), APPROVE, revision=1)
    agent.kill_daemon()
    plan.write_text(f"{PLAN}\nDone on Friday.\n")
    new = move(plan, agent.folder / "completed/plan.md")
    assert agent.run("check", new, exits=1)["status"] == "changed"
    assert len(agent.run("threads", new)["threads"]) == 1


def test_the_inbox_follows_by_itself_and_pictures_that_were_left_behind_stay_covered(agent):
    git(agent.folder, "init")
    agent.write(PICTURE, "docs/flow.svg")
    plan, person = agent.open(f"{PLAN}\n![](/docs/flow.svg) ![](docs/flow.svg)\n")
    person.send(APPROVE, revision=1)
    agent.kill_daemon()
    new = renamed(plan, agent.folder / "completed/plan.md")
    assert agent.run("check", new)["status"] == "approved"
    agent.open(name="other.md")
    assert {entry["file"]: entry["approval"] for entry in inbox(agent)}[str(new)] == "approved"
    agent.write("<svg/>", "docs/flow.svg")
    assert agent.run("check", new, exits=1)["changedAssets"] == ["/docs/flow.svg", "docs/flow.svg"]


def test_a_branch_without_the_plan_does_not_hand_its_review_to_another_worktree(agent):
    git(agent.folder, "init")
    git(agent.folder, "commit", "--allow-empty", "-m", "Start")
    plan, person = agent.open(PLAN)
    person.send(APPROVE, revision=1)
    for words in (["add", "."], ["commit", "-m", "Plan"], ["worktree", "add", ".trees/other"], ["checkout", "HEAD~"]):
        git(agent.folder, *words)
    assert agent.run("history", plan)["file"] == str(plan)
    git(agent.folder, "checkout", "main")
    assert agent.run("check", plan)["status"] == "approved"


def another_plan_with_its_name(old, new):
    old.unlink()
    new.parent.mkdir()
    new.write_text("# Queue the invoices\n\nAll of it anew.\n")


def another_plan_from_its_template(old, new):
    checked_out(old, new).write_text(PLAN.replace("invoices", "refunds"))


def two_copies(old, new):
    copied(old, new.with_name("twin.md"))
    checked_out(old, new)


def a_copy_beside_the_moved_one(old, new):
    copied(old, new)
    renamed(old, new.with_name("moved.md"))


@pytest.mark.parametrize(
    "arrange",
    [copied, another_plan_with_its_name, another_plan_from_its_template, two_copies, a_copy_beside_the_moved_one],
)
def test_a_copy_and_a_doubtful_case_start_fresh(agent, arrange):
    plan, person = agent.open(PLAN)
    person.send(chat("Mine"), APPROVE, revision=1)
    arrange(plan, new := agent.folder / "completed/plan.md")
    assert agent.run("check", new, exits=1)["status"] == "unapproved"
    assert key_of(agent, new) != person.key
    assert agent.run("history", new)["items"] == []


def test_a_copy_in_another_project_or_from_before_the_approval_inherits_nothing(agent, tmp_path):
    plan, person = agent.open(PLAN)
    elsewhere, early = copied(plan, tmp_path / "other/plan.md"), copied(plan, agent.folder / "early.md")
    person.send(APPROVE, revision=1)
    agent.kill_daemon()
    plan.unlink()
    with closing(sqlite3.connect(agent.state_dir / "reviews.db", isolation_level=None)) as database:
        database.execute("UPDATE messages SET at = '2999-01-01T00:00:00Z'")
    assert [agent.run("check", each, exits=1)["status"] for each in (elsewhere, early)] == ["unapproved"] * 2


def test_of_two_deleted_plans_with_one_text_neither_is_taken_for_a_third(agent):
    first, _ = agent.open(PLAN, name="a.md")
    second, _ = agent.open(PLAN, name="b.md")
    third = checked_out(first, agent.folder / "c.md")
    second.unlink()
    key_of(agent, third)
    assert len(agent.run("status")["sessions"]) == 3


@pytest.mark.parametrize(
    "name", ["plan.md.bak", "plan.md~", "plan.bak.md", "plan-v1.md", "old/plan.md", "plan_备份.md"]
)
def test_a_backup_made_by_renaming_is_no_move(agent, name):
    plan, person = agent.open(PLAN)
    renamed(plan, agent.folder / name)
    assert agent.run("await", plan)["status"] == "missing"
    plan.write_text("# Quite another text\n")
    assert key_of(agent, plan) == person.key


def test_a_backup_under_any_name_is_known_once_the_next_draft_stands_at_the_old_path(agent):
    plan, person = agent.open(PLAN)
    backup = renamed(plan, agent.folder / "monday.md")
    assert agent.run("history", plan)["file"] == str(backup)
    plan.write_text(PLAN.replace("First", "New"))
    until(lambda: page(person)["state"]["state"]["file"] == str(plan))
    assert (key_of(agent, plan), key_of(agent, backup) == person.key) == (person.key, False)


def test_the_next_plan_at_the_old_path_has_a_review_of_its_own(agent):
    plan, person = agent.open(PLAN)
    person.send(APPROVE, revision=1)
    filed = renamed(plan, agent.folder / "completed/queue.md")
    assert agent.run("history", plan)["file"] == str(filed)
    _, another = agent.open("# Drop the old table\n\nAt once.\n")
    assert (another.key == person.key, agent.run("check", filed)["status"]) == (False, "approved")


@pytest.mark.parametrize("command", [["open"], ["refs"], ["audit", "--base", "HEAD"]], ids=lambda words: words[0])
def test_commands_that_read_the_plan_themselves_follow_it_too(agent, command):
    git(agent.folder, "init")
    git(agent.folder, "commit", "--allow-empty", "-m", "Start")
    plan, _ = agent.open("# Plan\n\nCreate `src/new.py`.\n")
    moved = plan.rename(plan.with_name("done.md"))
    assert agent.run(*command, plan) == agent.run(*command, moved)
