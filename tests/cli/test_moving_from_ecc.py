import json
from pathlib import Path

import pytest

from tests.support.reviewer import chat


def write_sessions(folder, plan):
    note = {"id": "fb-4", "kind": "annotation", "text": "Here"}
    note["anchor"] = {"selector": "h1", "tag": "h1", "snippet": "Plan"}
    session = {
        "file": str(plan),
        "status": "feedback",
        "chat": [{"role": "agent", "kind": "chat", "text": "Have a look", "at": "2026-01-01T00:00:00Z"}],
        "pendingFeedback": [note, {"id": "fb-5", "kind": "verdict", "verdict": "approve", "text": ""}],
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sessions.json").write_text(json.dumps({"sessions": {"abc": session}, "feedbackCounter": 5}))
    return folder / "sessions.json"


def pending_counts(agent):
    return [(session["file"], session["pending"]) for session in agent.run("pending")["sessions"]]


def test_eccs_reviews_are_imported_once_and_its_file_is_untouched(agent):
    plan = agent.write()
    sessions = write_sessions(agent.state_dir, plan)
    original = sessions.read_text()
    annotation, approval = agent.items(plan)
    assert (annotation["text"], annotation["anchor"]["selector"]) == ("Here", "h1")
    assert (approval["kind"], approval["lapsedApproval"]) == ("chat", True)
    agent.run("stop")
    assert len(agent.run("history", plan)["items"]) == 3
    assert sessions.read_text() == original


def test_pending_is_the_same_before_and_after_the_import(agent):
    plan = agent.write()
    sessions = write_sessions(agent.state_dir, plan)
    assert pending_counts(agent) == [(str(plan), 2)]
    assert list(agent.state_dir.iterdir()) == [sessions]
    agent.run("open", plan)
    assert pending_counts(agent) == [(str(plan), 2)]


def test_an_unreadable_ecc_file_is_a_warning(agent):
    agent.state_dir.mkdir()
    (agent.state_dir / "sessions.json").write_text("{")
    assert agent.run("pending")["status"] == "clear"
    assert "sessions.json" in agent.run("open", agent.write())["warning"]


@pytest.mark.parametrize("has_reviews", [False, True])
def test_the_state_follows_claudes_folder_but_leaves_no_review_behind(agent, tmp_path, has_reviews):
    usual, moved = Path.home() / ".claude/plan-canvas", tmp_path / "claude/plan-canvas"
    agent.env["PLANCANVAS_STATE_DIR"], agent.state_dir = "", usual if has_reviews else moved
    earlier = []
    if has_reviews:
        plan, person = agent.open(name="earlier.md")
        person.send(chat("Mine"))
        agent.run("stop")
        earlier = [(str(plan), 1)]
    agent.env["CLAUDE_CONFIG_DIR"] = str(moved.parent)
    write_sessions(moved, agent.write())
    assert agent.run("status")["stateDir"] == str(agent.state_dir)
    for _ in range(2):
        assert pending_counts(agent) == [*earlier, (str(agent.write()), 2)]
        agent.open()
