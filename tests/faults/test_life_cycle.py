"""The daemon looks after itself, and knows whether the agent lives."""

import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import sys

import psutil
import pytest

from plancanvas.host.processes import Process, this_process
from plancanvas.host.system import launcher_path
from tests.support import ROOT, until
from tests.support.agent import HARNESS, Agent, is_gone, result_of
from tests.support.installations import Installation
from tests.support.reviewer import Reviewer, chat


def test_a_pid_alone_does_not_make_a_process_alive():
    me = this_process()
    assert me.is_alive()
    assert not Process(me.pid, me.started - 5).is_alive()


def test_the_await_of_a_dead_agent_takes_no_feedback(agent):
    plan, person = agent.open()
    harness = agent.spawn([sys.executable, "-c", HARNESS, f"plancanvas await {plan}; true"])
    agent.until_listening(plan)
    harness.kill()
    harness.wait()
    person.send(chat("Anyone?"))
    assert json.loads(harness.stdout.read())["status"] == "waiting"
    assert "redelivered" not in agent.items(plan)[0]


def test_an_await_under_nohup_outlives_whatever_started_it(agent):
    plan, person = agent.open()
    harness = agent.spawn([sys.executable, "-c", HARNESS, f"nohup plancanvas await {plan}"])
    agent.until_listening(plan)
    harness.kill()
    harness.wait()
    person.send(chat("Still here"))
    assert json.loads(harness.stdout.read())["items"][0]["text"] == "Still here"


def test_the_daemon_exits_when_idle_but_not_under_a_waiter_and_await_starts_it_again(agent):
    agent.env["PLANCANVAS_IDLE_MS"] = "200"
    plan, person = agent.open()
    until(lambda: not agent.daemons())
    waiting = agent.listen(plan, "--timeout-ms", 2500)
    daemon = agent.daemon()
    assert "note" not in result_of(waiting)
    until(lambda: is_gone(daemon))
    assert (agent.state_dir / "daemon.log").read_text().count("started:") <= 2
    assert agent.run("open", plan)["url"] == person.url


def test_twenty_opens_after_a_kill_give_one_daemon(agent):
    plan, person = agent.open()
    agent.kill_daemon()
    opening = [agent.start("open", plan) for _ in range(20)]
    assert {result_of(each)["url"] for each in opening} == {person.url}
    assert len(agent.daemons()) == 1


def test_the_command_after_stop_never_meets_the_dying_daemon(agent):
    plan, _ = agent.open()
    for _ in range(5):
        agent.run("stop")
        assert agent.run("status")["server"] == "not running"
        assert agent.run("open", plan)["status"] == "open"


def test_a_daemon_that_hangs_is_told_from_one_that_is_not_running(agent):
    agent.open()
    daemon = agent.daemon()
    daemon.send_signal(signal.SIGSTOP)
    check = next(each for each in agent.run("doctor")["checks"] if each["name"] == "daemon")
    assert f"kill -9 {daemon.pid}" in check["remedy"]


def test_a_very_long_state_path_works(tmp_path):
    agent = Agent(tmp_path, tmp_path / ("long " * 40) / ("状態" * 30))
    try:
        plan, person = agent.open()
        person.send(chat("Far away"))
        assert agent.items(plan)[0]["text"] == "Far away"
        agent.run("stop")
    finally:
        agent.close()


def test_state_is_private_and_the_log_holds_no_secret_or_text(agent):
    plan, person = agent.open("# Hush-hush\n")
    person.send(chat("hush-hush too"))
    person.request(f"/plan/{person.key}/{person.token}/%ff")
    with socket.create_connection(("127.0.0.1", person.port)) as raw:
        raw.sendall(f"GET /{person.token} hush-hush\r\n\r\n".encode())
        raw.recv(1)
    agent.items(plan)
    assert stat.S_IMODE(agent.state_dir.stat().st_mode) == 0o700
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in agent.state_dir.rglob("*")}
    assert modes == {(False, 0o600), (True, 0o700)}
    log = (agent.state_dir / "daemon.log").read_text()
    assert person.token not in log
    assert "hush" not in log.lower()


def test_the_log_is_bounded(agent):
    program = (
        "import logging; from plancanvas.daemon.process.log import start_logging; start_logging('log')\n"
        "for _ in range(5000): logging.getLogger('plancanvas').error('x' * 1000)"
    )
    assert agent.spawn([sys.executable, "-c", program]).wait() == 0
    assert 2**20 < sum(file.stat().st_size for file in agent.folder.iterdir()) <= 2 * 2**20


needs_systemd = pytest.mark.skipif(not shutil.which("systemd-socket-activate"), reason="systemd is not installed")


@needs_systemd
def test_socket_activation(agent, tmp_path):
    agent.run("setup", "systemd")
    launcher = launcher_path()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    agent.state_dir.mkdir(0o700)
    control = agent.state_dir / "control.sock"
    sockets = ["-l", control, "-l", f"127.0.0.1:{port}", "-E", "PLANCANVAS_STATE_DIR"]
    unit = agent.spawn(["systemd-socket-activate", *sockets, launcher, "server"])
    assert all("Listening on" in unit.stderr.readline() for _ in range(2))
    assert agent.run("status")["server"] == "not running"
    assert agent.run("hook", "stop", stdin="{}") == {}
    assert psutil.Process(unit.pid).name().startswith("systemd")

    plan = agent.write()
    refusal = result_of(agent.spawn([*Installation(tmp_path / "newer", "99.0.0").command, "open", plan]))
    assert refusal["code"] == "other-build"
    assert "systemctl --user restart plancanvas.service" in refusal["next_step"]
    opened = result_of(agent.spawn([*Installation(tmp_path / "same code").command, "open", plan]))
    assert Reviewer(opened["url"]).port == port
    assert agent.run("status")["pid"] == unit.pid
    agent.run("stop")
    assert unit.wait() == 0
    assert control.exists()


@needs_systemd
@pytest.mark.parametrize("origin", ["shipped", "written by setup"])
def test_the_units_are_valid(agent, origin, tmp_path):
    agent.env["PLANCANVAS_STATE_DIR"] = f"{agent.state_dir} 100%"
    written = [change["path"] for change in agent.run("setup", "systemd")["changes"][:2]]
    units = sorted((ROOT / "systemd").iterdir()) if origin == "shipped" else written
    environment = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path), "HOME": "/home/someone"}
    verified = subprocess.run(["systemd-analyze", "--user", "verify", *units], capture_output=True, env=environment)
    assert (verified.returncode, verified.stderr, len(units)) == (0, b"", 2)
