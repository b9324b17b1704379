"""What a Mac does differently, put in place of this machine's ways at the calls that `host/system.py` makes."""

import fcntl
import os
import struct
import tempfile
import unicodedata
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plancanvas.host import processes, system
from plancanvas.host.files import write_atomically
from plancanvas.store.database import Database


def folded(text):
    return unicodedata.normalize("NFD", str(text)).casefold()


def respelled(name):
    forms = st.sampled_from(["NFC", "NFD"])
    letters = st.tuples(*(st.sampled_from([letter.lower(), letter.upper()]) for letter in name)).map("".join)
    return st.builds(unicodedata.normalize, forms, letters)


NAMES = st.text("aB1 .éÜ计が", min_size=1, max_size=5).filter(lambda name: name.strip("."))


@given(st.lists(NAMES.flatmap(lambda name: st.tuples(respelled(name), respelled(name))), min_size=1, max_size=3))
@settings(max_examples=100)
def test_every_spelling_of_a_path_is_the_stored_one(parts):
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        stored, typed = (Path(scratch).resolve().joinpath(*names) for names in zip(*parts, strict=True))
        stored.mkdir(parents=True)
        on_disk = {folded(path) for path in (stored, *stored.parents)}
        patch.setattr(os.path, "lexists", lambda path: folded(path) in on_disk)
        assert system.real_path(str(typed)) == str(stored)
        assert system.real_path(f"{typed}/New.md") == f"{stored}/New.md"


def test_where_case_counts_two_spellings_stay_two_files(tmp_path):
    (tmp_path / "PLAN.MD").touch()
    if (tmp_path / "plan.md").exists():
        pytest.skip("this disk ignores case")
    assert system.real_path(f"{tmp_path}/plan.md") == f"{tmp_path}/plan.md"
    (tmp_path / "plan.md").touch()
    assert {system.real_path(f"{tmp_path}/{name}") for name in ("plan.md", "PLAN.MD")} == set(
        map(str, tmp_path.glob("*.*"))
    )


@pytest.mark.parametrize("step", [-3600, 2])
@pytest.mark.parametrize("is_mac", [False, True])
def test_a_live_agent_stays_alive_when_the_clock_is_set(monkeypatch, is_mac, step):
    """psutil's public start time moves with the clock on Linux, and forward by the size of the step on a Mac."""
    monkeypatch.setattr(processes, "IS_MAC", is_mac)
    agent, created, booted = processes.this_process(), psutil.Process().create_time(), psutil.boot_time()
    monkeypatch.setattr(psutil, "boot_time", lambda: booted + step)
    monkeypatch.setattr(psutil.Process, "create_time", lambda process: created + (abs(step) if is_mac else step))
    assert agent.is_alive()


def test_a_commit_reaches_the_platter(tmp_path):
    with closing(Database.for_writing(str(tmp_path / "db"))) as database:
        assert [database.rows(f"PRAGMA {name}")[0][0] for name in ("fullfsync", "synchronous")] == [1, 2]


def test_a_file_and_its_name_reach_the_platter_also_on_a_disk_that_lacks_the_call(monkeypatch, tmp_path):
    flushed = []

    def network_disk(descriptor, command):
        flushed.append((os.fstat(descriptor).st_ino, command))
        raise OSError("Operation not supported")

    monkeypatch.setattr(system, "IS_MAC", True)
    monkeypatch.setattr(fcntl, "fcntl", network_disk)
    write_atomically(str(tmp_path / "image"), b"bytes")
    assert flushed == [((tmp_path / "image").stat().st_ino, 51), (tmp_path.stat().st_ino, 51)]


def test_the_peer_is_read_from_darwins_structures(monkeypatch):
    class Socket:
        def getsockopt(self, level, option, size=None):
            # SOL_LOCAL; LOCAL_PEERCRED gives a struct xucred, and LOCAL_PEERPID an int.
            return {(0, 1, 76): struct.pack("IIh16I", 0, 501, 1, *[20] * 16), (0, 2, None): 4242}[level, option, size]

    monkeypatch.setattr(system, "IS_MAC", True)
    assert system.peer_of(Socket()) == (4242, 501)


def test_the_browser_opens_on_the_macs_own_screen_only(monkeypatch, tmp_path):
    (tmp_path / "open").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    monkeypatch.setattr(system, "IS_MAC", True)
    assert system.browser_command() == ["open"]
    monkeypatch.setenv("SSH_CONNECTION", "yes")
    with pytest.raises(Exception, match="no display"):
        system.browser_command()
