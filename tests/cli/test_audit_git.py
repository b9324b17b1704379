"""Which repository and worktree a plan is about, and what the commands say where git refuses it."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT
from tests.support.folders import git
from tests.support.reviewer import APPROVE, Reviewer
from tests.support.shop import commit, make_shop

PLAN = "# Plan\n\n- Modify `src/orders.py`\n"


def planned(audit):
    return audit["status"], [entry["path"] for entry in audit["planned"]]


@pytest.mark.parametrize("dotfiles", [".", ".claude"])
def test_a_plan_among_dotfiles_is_about_the_repository_that_the_agent_works_in(agent, tmp_path, dotfiles):
    make_shop(agent)
    agent.env["HOME"] = str(tmp_path / "person")
    plan = agent.write(PLAN, "../person/.claude/plans/export.md").resolve()
    git(tmp_path / "person" / dotfiles, "init")
    commit(tmp_path / "person" / dotfiles)
    Reviewer(agent.run("open", plan, "--no-open")["url"]).send(APPROVE, revision=1)
    agent.write("changed\n", "src/orders.py")
    assert planned(agent.run("audit", plan)) == ("as-planned", ["src/orders.py"])
    assert planned(agent.run("audit", plan, "--base", "main")) == ("as-planned", ["src/orders.py"])


def test_a_plan_in_the_main_worktree_is_about_the_one_that_opened_it_also_once_it_is_archived(agent, tmp_path):
    make_shop(agent)
    git(agent.folder, "worktree", "add", linked := tmp_path / "linked")
    (linked / "src/only_here.py").write_text("x\n")
    plan = agent.write("# Plan\n\n- Modify `src/only_here.py`\n", "plans/export.md")
    opened = agent.run("open", plan, "--no-open", cwd=linked)
    assert "missing" not in opened
    Reviewer(opened["url"]).send(APPROVE, revision=1)
    (linked / "src/only_here.py").write_text("changed\n")
    assert planned(agent.run("audit", plan, cwd=linked)) == ("as-planned", ["src/only_here.py"])
    (agent.folder / "archive").mkdir()
    plan = plan.rename(agent.folder / "archive/export.md")
    assert planned(agent.run("audit", plan, cwd=linked)) == ("as-planned", ["src/only_here.py"])


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder to another user")
def test_gits_remedy_for_another_users_repository_is_passed_on(agent):
    make_shop(agent)
    plan = agent.write(PLAN)
    os.chown(agent.folder / ".git", 12345, 12345)
    remedy = f"git config --global --add safe.directory {agent.folder}"
    opened = agent.run("open", plan, "--no-open")
    Reviewer(opened["url"]).send(APPROVE, revision=1)
    assert remedy in opened["warning"]
    assert remedy in agent.run("refs", plan)["note"]
    assert remedy in agent.refused("audit", plan)["error"]


def test_the_last_step_of_the_documented_job_fails_on_a_surprise_and_writes_the_summary(agent, tmp_path):
    make_shop(agent)
    git(agent.folder, "checkout", "-b", "work")
    plan = agent.write(PLAN)
    step = re.findall(r"- run: (.*)", (ROOT / "docs/audit.md").read_text())[-1]
    env = {**os.environ, **agent.env} | {
        "PLAN": str(plan),
        "BASE": "main",
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }
    env["PATH"] = os.path.dirname(sys.executable) + os.pathsep + env["PATH"]
    for path, status in (("src/orders.py", 0), ("surprise.py", 1)):
        agent.write("changed\n", path)
        commit(agent.folder)
        assert subprocess.run(step, shell=True, cwd=agent.folder, env=env).returncode == status
    assert "surprise" in (tmp_path / "summary").read_text()
