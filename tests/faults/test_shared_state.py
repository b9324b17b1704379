"""A state folder whose daemon runs on another machine: its lock is held, but its socket leads nowhere from here."""

import os
import socket

import pytest

from plancanvas.client.calls import ask_if_running
from plancanvas.errors import Failure
from plancanvas.host import lock
from plancanvas.host.settings import Settings


@pytest.fixture
def settings(agent, monkeypatch):
    """The settings of a state folder whose lock is held, and whose daemon is no process of this machine."""
    monkeypatch.setenv("PLANCANVAS_STATE_DIR", str(agent.state_dir))
    settings = Settings()
    lock.prepare_state_dir(settings)
    (agent.state_dir / "daemon.json").write_text(f'{{"pid": {os.getpid()}, "started": -1}}')
    held = lock.acquire(settings, lock.DAEMON_LOCK, 0)
    yield settings
    os.close(held)


def failure_of_status(settings):
    with pytest.raises(Failure) as raised:
        ask_if_running(settings, "status", timeout=0.05)
    return raised.value


@pytest.mark.parametrize("is_socket_seen", [True, False])
def test_a_held_lock_with_no_listener_is_called_a_shared_folder(settings, is_socket_seen):
    if is_socket_seen:
        with socket.socket(socket.AF_UNIX) as remote:
            remote.bind(settings.socket)
    failure = failure_of_status(settings)
    assert failure.code == "state-shared"
    assert "another host or VM" in str(failure)
    assert "PLANCANVAS_STATE_DIR" in failure.next_step


def test_a_listener_that_does_not_answer_is_on_this_machine(settings):
    with socket.socket(socket.AF_UNIX) as silent:
        silent.bind(settings.socket)
        silent.listen()
        assert failure_of_status(settings).code == "unresponsive"
