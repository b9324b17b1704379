"""Hooks and units outlast the installation that wrote them."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.agent import BIN
from tests.support.installations import Installation


def written_commands():
    """What the stop hook and the unit run, up to their arguments."""
    settings = json.loads((Path.home() / ".claude/settings.json").read_text())
    unit = (Path.home() / ".config/systemd/user/plancanvas.service").read_text()
    lines = settings["hooks"]["Stop"][0]["hooks"][0]["command"], re.search("ExecStart=(.*)", unit)[1]
    return [shlex.split(line)[0] for line in lines]


def versions(agent, path="/nowhere"):
    runs = (agent.spawn([command, "--version"], env={"PATH": path}) for command in written_commands())
    return {"".join(run.communicate()).strip() for run in runs}


@pytest.fixture
def installation(agent, tmp_path):
    installation = Installation(tmp_path / "it's $HOME 旧", "7.0")
    agent.command = installation.command
    agent.run("setup", "claude", "systemd")
    assert versions(agent, str(BIN)) == {"plancanvas 7.0"}
    return installation


def test_after_an_upgrade_in_place(agent, installation):
    installation.install("8.0")
    assert versions(agent) == {"plancanvas 8.0"}


def test_after_a_move_once_it_has_been_used(agent, installation, tmp_path):
    installation.move_to(tmp_path / "moved")
    assert "no longer installed" in versions(agent).pop()
    agent.command = installation.command
    agent.open()
    assert versions(agent) == {"plancanvas 7.0"}


@pytest.mark.parametrize("place", ["on PATH", "where pipx puts it"])
def test_after_it_is_replaced_by_one_elsewhere(agent, installation, place):
    shutil.rmtree(installation.folder)
    launchers_folder = str(Path(written_commands()[0]).parent)
    if place == "where pipx puts it":
        (Path.home() / ".local/bin").mkdir()
        (Path.home() / ".local/bin/plancanvas").symlink_to(BIN / "plancanvas")
    agent.command = [BIN / "plancanvas"]
    path = f"{launchers_folder}:{BIN}" if place == "on PATH" else launchers_folder
    assert versions(agent, path) == {agent.output("--version").strip()}


@pytest.mark.parametrize(("other", "kept"), [("8.0", "8.0"), ("7.0rc1", "7.0")])
def test_it_follows_a_newer_installation_but_not_an_older_one(agent, installation, tmp_path, other, kept):
    agent.command = Installation(tmp_path / "other", other).command
    agent.open()
    assert versions(agent) == {f"plancanvas {kept}"}


def test_it_stays_until_its_last_user_goes_and_the_enabled_unit_goes_too(agent):
    agent.run("setup", "claude", "systemd")
    launcher, units = Path(written_commands()[0]), Path.home() / ".config/systemd/user"
    (units / "sockets.target.wants").mkdir()
    (units / "sockets.target.wants/plancanvas.socket").symlink_to(units / "plancanvas.socket")
    agent.run("setup", "claude", "--remove")
    assert launcher.exists()
    [todo] = agent.run("setup", "systemd", "--remove")["todo"]
    assert todo.index("stop plancanvas.socket plancanvas.service") < todo.index("daemon-reload")
    assert [path for path in Path.home().rglob("*") if not path.is_dir()] == []


def test_after_its_python_has_become_another(agent, installation):
    python = installation.folder / "bin/python"
    python.unlink()
    python.symlink_to(shutil.which("false"))
    agent.command = [BIN / "plancanvas"]
    assert versions(agent, str(BIN)) == {agent.output("--version").strip()}
    agent.open()
    assert versions(agent) == {agent.output("--version").strip()}


def test_setup_makes_it_runnable_again(agent, installation):
    Path(written_commands()[0]).chmod(0o644)
    assert "updated" in {change["action"] for change in agent.run("setup", "claude")["changes"]}
    assert versions(agent) == {"plancanvas 7.0"}
