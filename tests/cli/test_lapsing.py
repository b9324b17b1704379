"""Every surface agrees on whether an approval holds, and it lapses only for something that the page shows."""

import hashlib
import os
import shutil

import pytest

from plancanvas.plan.folder import visible_files
from tests.support.folders import SPEC, comment_in, open_folder, write_folder
from tests.support.pushes import inbox, page
from tests.support.reviewer import APPROVE, REQUEST_CHANGES

PLAN = "---\ntodos:\n  - content: Copy\n    status: todo\n---\n# Plan\n\n- [x] Look\n- [ ] Move\n- [ ] Delete\n"
WITH_BLANK_LINES = PLAN.replace("[ ] Move\n", "[x] Move\n\n\n")
# Each text, and the lines that the page marks for it.
EDITS = {
    "a tick and blank lines": (WITH_BLANK_LINES, []),
    "line ends and a status": (PLAN.replace("todo\n", "completed\n").replace("\n", "\r\n").rstrip(), []),
    "nesting": (PLAN.replace("- [ ] Delete", "  - [ ] Delete"), [[10, 10]]),
    "an untick and blank lines": (PLAN.replace("- [x]", "\n\n- [ ]"), [[10, 10]]),
}


def marked(person):
    return [change["lines"] for change in page(person)["marks"]["changes"]]


def inbox_comes_to(agent, plan, status):
    return inbox(agent, lambda entries: {each["file"]: each["approval"] for each in entries}[str(plan)] == status)


@pytest.mark.parametrize(("text", "marks"), EDITS.values(), ids=EDITS)
def test_all_surfaces_agree(agent, text, marks):
    plan, person = agent.open(PLAN)
    person.send(APPROVE, revision=1)
    plan.write_bytes(text.encode())
    status = "changed" if marks else "approved"
    assert agent.run("check", plan, exits=None)["status"] == status
    [item] = agent.items(plan)
    assert item.get("verdict") == (None if marks else "approve")
    assert (page(person)["state"]["state"]["approval"]["status"], marked(person)) == (status, marks)
    assert inbox(agent)[0]["approval"] == agent.run("history", plan)["approval"] == status
    assert ("warning" in agent.run("end", plan)) == bool(marks)


def test_the_approval_holds_for_a_daemon_that_never_saw_the_save(agent):
    plan, person = agent.open(PLAN)
    person.send(APPROVE, revision=1)
    agent.run("stop")
    plan.write_text(WITH_BLANK_LINES)
    assert agent.run("check", plan)["status"] == "approved"
    agent.open(name="another.md")
    assert inbox_comes_to(agent, plan, "approved")
    assert agent.items(plan)[0]["verdict"] == "approve"


@pytest.mark.parametrize("ended_on", [PLAN, PLAN + "\nMore.\n"], ids=["ticked", "undone"])
def test_open_after_end_keeps_an_approval_that_check_accepts(agent, ended_on):
    plan, person = agent.open(PLAN)
    person.send(APPROVE, revision=1)
    agent.items(plan)
    plan.write_text(ended_on)
    agent.run("end", plan)
    plan.write_text(WITH_BLANK_LINES)
    assert agent.run("open", plan)["approval"] == "approved"
    assert agent.run("history", plan)["review"] == 1


@pytest.mark.parametrize(
    ("text", "renders"),
    [(PLAN, False), (PLAN.replace("[ ]", "[x]").replace("\n", "\r\n").rstrip(), False), (WITH_BLANK_LINES, True)],
    ids=["same", "ticks and line ends", "blank lines"],
)
def test_check_loads_the_renderer_only_for_other_edits_than_ticks_and_line_ends(agent, text, renders):
    plan, person = agent.open(PLAN)
    person.send(APPROVE, revision=1)
    plan.write_bytes(text.encode())
    process = agent.start("check", plan, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert ("plancanvas.render" in process.communicate()[1], process.returncode) == (renders, 0)


def test_history_calls_an_approval_lapsed_only_if_it_is(agent):
    plan, person = agent.open(PLAN)
    for verdict in (APPROVE, REQUEST_CHANGES, APPROVE, APPROVE):
        person.send(verdict, revision=1)
    verdicts = [item.get("verdict", "lapsed") for item in agent.run("history", plan)["items"]]
    assert verdicts == ["lapsed", "request-changes", "approve", "approve"]


LEFTOVERS = ["design.md:Zone.Identifier", "design.md\uf03aZone.Identifier", "4913", "design.md.swx", "sedA1b2C3"]
LEFTOVERS += ["design.md:com.dropbox.attrs", "design_BACKUP_123.md"]
LEFTOVERS += ["design.md___jb_tmp___", "design.md.tmp.4242.1767000000000", "design.md.vsctmp", "design.md.crswap"]
LEFTOVERS += ["design.md.save", "design.md.sb-0a1b2c3d-Ab12Cd/design.md", "~$sign.md", "desktop.ini", "Icon\r"]


def test_what_editors_and_systems_leave_beside_a_document_lapses_nothing(agent):
    folder, person = open_folder(agent)
    person.send(APPROVE, revision=1)
    write_folder(agent, dict.fromkeys(LEFTOVERS, "text\n"))
    assert agent.run("check", folder)["status"] == "approved"
    assert agent.items(folder)[0]["verdict"] == "approve"
    documents = ["sediments", "tmp.md", "a.tmp.md", "save.md", "4913.md"]
    write_folder(agent, dict.fromkeys(documents, "text\n"))
    assert sorted(agent.run("check", folder, exits=1)["changedFiles"]) == sorted(documents)


def test_a_subfolder_that_vanishes_during_a_read_is_not_a_missing_plan(tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "plan.md").touch()
    files = visible_files(str(tmp_path))
    assert next(files) == "plan.md"
    os.rmdir(tmp_path / "cache")
    assert list(files) == []
    shutil.rmtree(tmp_path)
    with pytest.raises(FileNotFoundError):
        list(visible_files(str(tmp_path)))


@pytest.mark.parametrize(
    ("name", "encoding"), [("log.txt", "utf-16"), ("log.txt", "utf-16-le"), ("run.sh", "latin-1"), ("a.ps1", "utf-16")]
)
def test_a_file_that_is_not_utf8_is_named_and_covered(agent, name, encoding):
    folder, person = open_folder(agent)
    person.send(APPROVE, revision=1)
    for revision, text in enumerate(["echo café\n", "echo cafés\n"], 2):
        (folder / name).write_bytes(text.encode(encoding))
        assert agent.run("check", folder, exits=1)["changedFiles"] == [name]
        files = agent.run("open", folder, "--no-open")["files"]
        assert {"path": name, "sha256": hashlib.sha256(text.encode(encoding)).hexdigest()} in files
        assert (page(person)["state"]["state"]["unshownFiles"], len(marked(person))) == ([name], 1)
        person.send(APPROVE, revision=revision)
        assert agent.run("check", folder)["status"] == "approved"


def test_an_edit_never_reaches_a_file_that_is_not_utf8(agent):
    folder, person = open_folder(agent, SPEC | {"run.sh": "echo café\n".encode("latin-1")})
    person.send(comment_in("run.sh", "", 1) | {"suggestion": {"old": "Not", "new": "Now"}})
    assert "suggestion" not in agent.items(folder)[0]
    assert agent.run("apply", folder)["status"] == "nothing"
    assert (folder / "run.sh").read_bytes() == b"echo caf\xe9\n"
