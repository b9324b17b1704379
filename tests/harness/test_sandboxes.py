"""The ways in which harnesses confine a command, reproduced with bubblewrap."""

import json
import platform
import shutil
import struct
import subprocess
import sys

import pytest

from tests.support.agent import result_of
from tests.support.reviewer import APPROVE, chat

BWRAP = ["bwrap", "--dev-bind", "/", "/"]
OWN_PROCESSES = ["--unshare-pid", "--proc", "/proc", "--die-with-parent"]
SOCKET_CALL = {"x86_64": 41, "aarch64": 198}

# Landlock with no rule that allows anything: no file is written, and no file or folder made.
NO_WRITES = """
import ctypes, os, sys
libc, rights = ctypes.CDLL(None), ctypes.c_uint64(1 << 1 | 1 << 7 | 1 << 8)
ruleset = libc.syscall(444, ctypes.byref(rights), 8, 0)
if ruleset < 0 or libc.prctl(38, 1, 0, 0, 0) or libc.syscall(446, ruleset, 0):
    sys.exit(1)
os.execvp(sys.argv[1], sys.argv[1:])
"""


def can_run(options):
    return shutil.which("bwrap") and subprocess.run([*BWRAP, *options, "true"], capture_output=True).returncode == 0


def no_unix_sockets():
    """A seccomp program: socket(AF_UNIX, ...) fails with EPERM."""
    load, jump_if_equal, give = 0x20, 0x15, 0x06
    program = [
        *((load, 0, 0, 0), (jump_if_equal, 0, 3, SOCKET_CALL[platform.machine()])),
        *((load, 0, 0, 16), (jump_if_equal, 0, 1, 1)),
        *((give, 0, 0, 0x50001), (give, 0, 0, 0x7FFF0000)),
    ]
    return b"".join(struct.pack("HBBI", *step) for step in program)


def confined(agent, options, *words):
    if not can_run([option for option in options if option != "no unix sockets"]):
        pytest.skip("bubblewrap cannot make this sandbox here")
    with open(agent.write(no_unix_sockets(), "filter")) as program:
        options = ["--seccomp", program.fileno()] if options == ["no unix sockets"] else options
        return result_of(agent.spawn([*BWRAP, *options, *agent.command, *words], pass_fds=[program.fileno()]))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["no unix sockets"], "refuses Unix sockets"),
        (OWN_PROCESSES, "ends every process"),
        (["--unshare-net"], "loopback of its own"),
        (["--ro-bind", "STATE", "STATE"], "read-only"),
    ],
)
def test_open_names_the_cause_and_starts_no_daemon(agent, options, cause):
    options = [str(agent.state_dir.parent) if option == "STATE" else option for option in options]
    failure = confined(agent, options, "open", agent.write())
    assert failure["code"] == "sandboxed"
    assert cause in failure["error"]
    assert "mcp" in failure["next_step"]
    assert not agent.daemons()


def test_a_refused_socket_is_not_taken_for_a_daemon_that_is_not_running(agent):
    _, person = agent.open()
    person.send(chat("Hello"))
    assert confined(agent, ["no unix sockets"], "status")["code"] == "sandboxed"
    assert confined(agent, ["no unix sockets"], "pending")["status"] == "pending"
    assert "Hello" in json.dumps(confined(agent, ["no unix sockets"], "hook", "stop"))
    assert len(agent.daemons()) == 1


@pytest.mark.parametrize("options", [["--unshare-net"], OWN_PROCESSES])
def test_a_daemon_outside_serves_a_command_inside(agent, options):
    plan, person = agent.open()
    assert confined(agent, options, "open", plan)["url"] == person.url
    person.send(chat("Through the wall"))
    assert confined(agent, options, "await", plan)["items"][0]["text"] == "Through the wall"


def test_a_denied_write_is_not_taken_for_a_full_disk_and_reading_still_works(agent):
    landlocked = [sys.executable, "-c", NO_WRITES]
    if sys.platform != "linux" or subprocess.run([*landlocked, "true"]).returncode:
        pytest.skip("there is no Landlock here")

    def run(*words):
        return result_of(agent.spawn([*landlocked, *agent.command, *words]))

    assert run("open", agent.write())["code"] == "sandboxed"
    plan, person = agent.open()
    person.send(APPROVE, revision=1)
    agent.run("stop")
    assert run("open", plan)["code"] == "sandboxed"
    assert (run("pending")["status"], run("check", plan)["status"]) == ("pending", "approved")


def test_a_sandbox_that_holds_the_whole_agent_is_no_obstacle(agent):
    agent.command = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])", *agent.command]
    assert confined(agent, OWN_PROCESSES, "open", agent.write())["status"] == "open"
