"""Nothing is lost, and nothing is approved, when the disk, the state folder or a path lets the daemon down."""

import http.client
import os
import shutil
import subprocess
from contextlib import suppress

import pytest

from tests.support import until
from tests.support.agent import is_gone, result_of
from tests.support.pushes import page
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat


def texts(items):
    return [item["text"] for item in items]


def status_of(person, *items, **fields):
    with suppress(OSError, http.client.HTTPException):
        return person.post(*items, **fields).status
    return None


@pytest.mark.parametrize("is_running", [True, False])
@pytest.mark.parametrize("asked_as", ["proj", "proj2"])
def test_a_review_follows_its_folder_behind_a_link(agent, is_running, asked_as):
    _, person = agent.open(name="proj/plan.md")
    person.send(chat("Queued"), APPROVE, revision=1)
    if not is_running:
        agent.run("stop")
    os.rename(agent.folder / "proj", agent.folder / "proj2")
    os.symlink("proj2", agent.folder / "proj")
    plan = f"{asked_as}/plan.md"
    assert agent.run("pending")["sessions"][0]["file"] == str(agent.folder / "proj2/plan.md")
    assert agent.run("check", plan)["status"] == "approved"
    assert texts(agent.items(plan)) == ["Queued", ""]
    assert agent.run("open", plan)["url"] == person.url

    os.unlink(agent.folder / "proj")
    fresh, someone = agent.open(name="proj/plan.md")
    assert (someone.key != person.key, agent.run("history", fresh)["items"]) == (True, [])
    assert agent.run("check", "proj2/plan.md")["status"] == "approved"


def test_feedback_is_not_stranded_where_two_reviews_come_to_be_of_one_file(agent):
    (_, first), (plan, _) = agent.open(name="a/plan.md"), agent.open(name="b/plan.md")
    first.send(chat("On the first"))
    shutil.rmtree(agent.folder / "a")
    os.symlink("b", agent.folder / "a")
    assert texts(agent.items(plan)) == ["On the first"]
    assert agent.run("pending")["status"] == "clear"


def delete(agent, name):
    shutil.rmtree(agent.state_dir) if name == "the folder" else os.unlink(agent.state_dir / name)


@pytest.mark.parametrize("name", ["the folder", "reviews.db"])
def test_with_its_store_deleted_the_daemon_refuses_the_batch_exits_and_puts_nothing_back(agent, name):
    plan, person = agent.open()
    person.send(chat("Before"))
    daemon = agent.daemon()
    delete(agent, name)
    # If the periodic check got there first, there is no answer.
    assert status_of(person, chat("During")) in (503, None)
    until(lambda: is_gone(daemon))
    assert not agent.daemons()
    assert not (agent.state_dir if name == "the folder" else agent.state_dir / name).exists()
    agent.run("open", plan, "--no-open")
    assert agent.run("history", plan)["items"] == []


@pytest.mark.parametrize("name", ["reviews.db-wal", "reviews.db-shm", "control.sock"])
def test_with_a_file_beside_the_database_deleted_the_daemon_exits_and_the_next_one_has_everything(agent, name):
    plan, person = agent.open()
    person.send(chat("Before"))
    daemon = agent.daemon()
    delete(agent, name)
    assert status_of(person, chat("During"), id="retried") in (503, None)
    until(lambda: is_gone(daemon))
    assert agent.run("open", plan, "--no-open")["url"] == person.url
    person.send(chat("During"), id="retried")
    assert texts(agent.items(plan)) == ["Before", "During"]


def test_a_parked_await_learns_that_its_review_went_with_the_state_folder(agent):
    plan, _ = agent.open()
    waiting = agent.listen(plan)
    delete(agent, "the folder")
    assert result_of(waiting)["status"] == "missing"


def test_a_backup_that_is_put_in_the_databases_place_opens_as_it_was(agent):
    plan, person = agent.open()
    person.send(chat("In the backup"))
    agent.run("stop")
    shutil.copy(agent.state_dir / "reviews.db", agent.state_dir / "restoring")
    agent.run("open", plan)
    person.send(chat("After the backup"))
    daemon = agent.daemon()
    os.replace(agent.state_dir / "restoring", agent.state_dir / "reviews.db")
    until(lambda: is_gone(daemon))
    assert texts(agent.items(plan)) == ["In the backup"]


@pytest.mark.parametrize("damage", ["a byte", "cut", "deleted"])
def test_an_approval_does_not_stand_again_when_its_withdrawal_is_lost(agent, damage):
    plan, person = agent.open()
    person.send(APPROVE, revision=1)
    agent.run("stop")
    agent.run("open", plan)
    person.send(REQUEST_CHANGES)
    agent.kill_daemon()
    log = agent.state_dir / "reviews.db-wal"
    content = log.read_bytes()
    delete(agent, "reviews.db-shm")
    log.write_bytes({"a byte": content[:99] + b"\xff" + content[100:], "cut": content[:2000], "deleted": b""}[damage])

    checked = agent.run("check", plan, exits=1)
    assert (checked["status"], "lost" in checked["next_step"]) == ("unapproved", True)
    assert [item.get("lapsedApproval") for item in agent.items(plan)] == [True]
    assert page(person)["state"]["state"]["verdictLost"]
    person.send(APPROVE, revision=1)
    assert agent.run("check", plan)["status"] == "approved"


@pytest.fixture
def small_disk(agent):
    agent.state_dir.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=8m", "small", agent.state_dir], capture_output=True
    ).returncode:
        pytest.skip("a small disk cannot be mounted here")
    yield
    agent.close()
    subprocess.run(["umount", "--lazy", agent.state_dir], check=True)


def fill(agent):
    with suppress(OSError), open(agent.state_dir / "filler", "ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


@pytest.mark.parametrize("daemon", ["running", "stopped", "killed"])
def test_on_a_full_disk_check_pending_and_forget_work(agent, small_disk, daemon):
    plan, person = agent.open()
    person.send(APPROVE, revision=1)
    if daemon != "running":
        agent.run("stop") if daemon == "stopped" else agent.kill_daemon()
    fill(agent)
    assert (agent.run("check", plan)["status"], agent.run("pending")["status"]) == ("approved", "pending")
    fill(agent)
    assert agent.run("forget", plan, "--force")["status"] == "forgotten"
    assert agent.run("pending")["status"] == "clear"


def test_on_a_full_disk_an_approval_can_be_withdrawn(agent, small_disk):
    plan, person = agent.open()
    person.send(APPROVE, revision=1)
    fill(agent)
    assert person.post(*[chat("x" * 1000)] * 50).status == 507
    person.send(REQUEST_CHANGES)
    assert agent.run("check", plan, exits=1)["status"] == "unapproved"


def test_a_withdrawal_whose_note_is_missing_is_noted_at_the_next_start(agent):
    plan, person = agent.open()
    person.send(APPROVE, revision=1)
    agent.run("stop")
    shutil.copy(agent.state_dir / "reviews.db", agent.folder / "backup")
    agent.run("open", plan)
    person.send(REQUEST_CHANGES)
    agent.run("stop")
    shutil.rmtree(agent.state_dir / "files")
    agent.run("open", plan)
    agent.run("stop")
    shutil.copy(agent.folder / "backup", agent.state_dir / "reviews.db")
    assert agent.run("check", plan, exits=1)["status"] == "unapproved"


def test_a_request_for_changes_counts_in_whichever_review_of_a_file_it_is_made(agent):
    (_, first), (plan, second) = agent.open(name="a/plan.md"), agent.open(name="b/plan.md")
    second.send(APPROVE, revision=1)
    shutil.rmtree(agent.folder / "a")
    os.symlink("b", agent.folder / "a")
    first.send(REQUEST_CHANGES)
    assert agent.run("check", plan, exits=1)["status"] == "unapproved"
