"""`open` with no path, and the folders of plans that a harness shares among all projects."""

import json
import os
import re
from pathlib import Path

import pytest

from plancanvas.commands.finding import newest_plan
from plancanvas.errors import Failure


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "my_shop.v2"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


def save(path, text="# Plan\n", minute=1):
    path = Path.home() / path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    os.utime(path, (minute * 60, minute * 60))
    return str(path)


def claude_plan(project, session, minute):
    line = json.dumps({"cwd": str(project), "slug": f"{session}-otter"}, separators=(",", ":"))
    save(f".claude/projects/{re.sub('[^A-Za-z0-9]', '-', str(project))}/{session}.jsonl", line)
    return save(f".claude/plans/{session}-otter.md", minute=minute)


def gemini_plan(project, session, minute):
    save(f".gemini/tmp/{project.name}/.project_root", str(project))
    return save(f".gemini/tmp/{project.name}/{session}/plans/a.md", minute=minute)


def copilot_plan(project, session, minute):
    save(f".copilot/session-state/{session}/workspace.yaml", f"id: {session}\ncwd: {project}\nbranch: main\n")
    return save(f".copilot/session-state/{session}/plan.md", minute=minute)


@pytest.mark.parametrize("plan_of", [claude_plan, gemini_plan, copilot_plan])
def test_a_newer_plan_of_another_project_is_never_taken(project, plan_of):
    plan_of(project.with_name(f"{project.name}-admin"), "theirs", minute=9)
    with pytest.raises(Failure):
        newest_plan()
    ours = plan_of(project, "ours", minute=1)
    assert newest_plan()[0] == ours


@pytest.mark.parametrize(
    ("plan_of", "variable"), [(claude_plan, "CLAUDE_CODE_SESSION_ID"), (copilot_plan, "COPILOT_AGENT_SESSION_ID")]
)
def test_this_sessions_plan_beats_another_sessions_and_an_older_one_in_the_project(
    project, plan_of, variable, monkeypatch
):
    mine = plan_of(project, "mine", minute=2)
    plan_of(project, "other", minute=3)
    in_project = save(project / "docs/plans/old.md", minute=1)
    assert newest_plan()[0] == in_project
    monkeypatch.setenv(variable, "mine")
    assert newest_plan()[0] == mine


@pytest.mark.parametrize("works_in_home", [False, True])
def test_plans_without_evidence_are_named_and_none_is_opened(agent, works_in_home):
    folders = [".claude/plans", ".cursor/plans", ".local/share/opencode/plans"]
    plans = [save(f"{folder}/a.plan.md", minute=9 - age) for age, folder in enumerate(folders)]
    failure = agent.refused("open", cwd=Path.home() if works_in_home else agent.folder)
    assert failure["code"] == "no-plan"
    assert ", ".join(plans) in failure["error"]
