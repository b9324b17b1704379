"""`doctor` proves the loop, and does not say that all is well where it is not."""

import os

import pytest

from tests.support.installations import Installation


def loop_check(agent, **options):
    return next(check for check in agent.run("doctor", **options)["checks"] if check["name"] == "loop")


def test_it_leaves_nothing_behind(agent, tmp_path):
    (tmp_path / "scratch").mkdir()
    assert loop_check(agent, env={"TMPDIR": str(tmp_path / "scratch")})["ok"]
    assert not agent.state_dir.exists()
    assert os.listdir(tmp_path / "scratch") == []


@pytest.mark.parametrize(
    ("lost", "step"),
    [
        ("daemon/__main__.py", "open"),
        ("static/shell/index.html", "show the page"),
        ("render/markdown.py", "show the page"),
    ],
)
def test_it_names_the_step_that_a_broken_installation_fails_at(agent, tmp_path, lost, step):
    installation = Installation(tmp_path / "broken")
    (installation.packages / "plancanvas" / lost).unlink()
    agent.command = installation.command
    check = loop_check(agent)
    assert (check["ok"], bool(check["remedy"])) == (False, True)
    assert f"this step: {step}." in check["detail"]


def test_a_bad_setting_is_one_check_among_the_others(agent):
    checks = {check["name"]: check["ok"] for check in agent.run("doctor", env={"PLANCANVAS_PORT": "x"})["checks"]}
    assert (checks["settings"], checks["command"]) == (False, True)
