import json
import socket
import subprocess
import sys

import pytest

from tests.support import until
from tests.support.agent import result_of
from tests.support.reviewer import chat


@pytest.mark.parametrize(
    ("content", "name", "code", "cause"),
    [
        (b"text", "plan.pdf", "unsupported-type", "Markdown, HTML or text"),
        ("# ok\ncafé".encode("latin-1"), "plan.md", "not-utf8", "line 2"),
        ("# plan".encode("utf-16"), "plan.md", "not-utf8", "UTF-8"),
        ("# plan".encode("utf-16-le"), "plan.md", "not-utf8", "UTF-8"),
        (b"x" * (5 * 2**20 + 1), "plan.md", "too-large", "5 MB"),
    ],
    ids=["pdf", "latin-1", "utf-16", "utf-16 without a bom", "huge"],
)
def test_a_bad_file_is_named_and_starts_no_daemon(agent, content, name, code, cause):
    failure = agent.refused("open", agent.write(content, name))
    assert failure["code"] == code
    assert cause in failure["error"]
    assert not agent.daemons()


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["open", "nowhere.md"], "file-missing"),
        (["open", "/dev/null"], "not-a-file"),
        (["open", "https://example.com/plan.md"], "not-a-file"),
        (["open", "loop.md"], "unreadable"),
        (["open", "plan.md", "--frobnicate"], "usage"),
        (["open", "plan.md", "other.md"], "usage"),
        (["await"], "usage"),
        (["await", "plan.md", "--timeout-ms", "soon"], "usage"),
        (["await", "plan.md", "--reply"], "usage"),
        (["typing", "plan.md", "--state", "dancing"], "usage"),
        (["reply", "plan.md"], "usage"),
        (["reply", "plan.md", "Hello"], "not-opened"),
        (["approve", "plan.md"], "usage"),
        (["server", "--host", "0.0.0.0"], "bad-setting"),
        (["setup", "emacs"], "usage"),
    ],
)
def test_bad_arguments(agent, words, code):
    agent.write()
    (agent.folder / "loop.md").symlink_to("loop.md")
    assert agent.refused(*words)["code"] == code


@pytest.mark.parametrize(
    "setting", [{"PLANCANVAS_PORT": "99999"}, {"ECC_PLAN_CANVAS_IDLE_MS": "-1"}, {"PLANCANVAS_MERMAID_URL": "mirror"}]
)
def test_a_bad_setting_is_named(agent, setting):
    failure = agent.refused("open", agent.write(), env=setting)
    assert failure["code"] == "bad-setting"
    assert next(iter(setting)) in failure["error"]


def test_a_port_that_was_asked_for_and_is_taken_is_an_error(agent):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert agent.refused("open", agent.write(), env={"PLANCANVAS_PORT": port})["code"] == "port-in-use"


def test_open_says_that_the_port_has_changed_and_the_daemon_returns_to_the_old_one(agent):
    plan, first = agent.open()
    agent.run("stop")
    with socket.create_server(("127.0.0.1", first.port)):
        assert f"another program holds port {first.port}" in agent.run("open", plan, "--no-open")["warning"]
        _, second = agent.open()
        assert second.port != first.port
    until(lambda: agent.open()[1].port == first.port)
    assert "warning" not in agent.run("open", plan, "--no-open")

    # A tab at either port finds the next daemon too.
    agent.run("stop")
    assert agent.open()[1].port == first.port
    first.send(chat("At the old port"))
    second.send(chat("At the new one"))
    assert len(agent.items(plan)) == 2


def test_git_takes_nothing_of_a_state_folder_inside_a_repository(agent):
    repository = agent.state_dir.parent
    (repository / "settings.json").write_text("{}")
    agent.open()
    for command in (["init", "-q"], ["add", "-A"]):
        subprocess.run(["git", *command], cwd=repository, check=True)
    assert subprocess.check_output(["git", "ls-files"], cwd=repository, text=True) == "settings.json\n"


def test_a_daemon_that_cannot_start_shows_its_real_cause(agent):
    agent.write("raise ImportError('the installation is broken')", "shadow/tornado/__init__.py")
    failure = agent.refused("open", agent.write(), env={"PYTHONPATH": str(agent.folder / "shadow")})
    assert "the installation is broken" in failure["error"]


def test_a_state_folder_that_cannot_be_made(agent):
    plan = agent.write()
    assert agent.refused("open", plan, env={"PLANCANVAS_STATE_DIR": f"{plan}/state"})["code"] == "state-unwritable"


def test_a_platform_without_unix_sockets_is_pointed_to_wsl(agent):
    program = "import socket; del socket.AF_UNIX; from plancanvas.cli.main import run; run()"
    assert "WSL" in result_of(agent.spawn([sys.executable, "-c", program, "status"]))["next_step"]


@pytest.mark.parametrize("batch", ["{", "{}", '[{"text": "ok"}, {"text": "x", "to": "fb-99"}]', '[{"text": 5}]'])
def test_a_batch_of_replies_is_all_or_nothing(agent, batch):
    plan, _ = agent.open()
    assert agent.refused("reply", plan, "--batch", "-", stdin=batch)["code"] == "bad-request"
    assert json.loads(agent.output("history", plan))["items"] == []
