import json
import re
import sqlite3
import zlib
from contextlib import closing

import pytest

from plancanvas.errors import Failure
from plancanvas.review.events import Saved
from plancanvas.review.messages import Author, Chat, Message, Role, State
from plancanvas.review.snapshot import Snapshot
from plancanvas.store.database import Database
from plancanvas.store.deltas import apply_delta
from plancanvas.store.ledger import Ledger
from plancanvas.store.messages import load_conversation, put_message
from plancanvas.store.revisions import list_revisions, load_snapshot
from tests.support import ROOT


@pytest.fixture
def database(tmp_path):
    with closing(Database.for_writing(str(tmp_path / "db"))) as opened:
        yield opened


@pytest.mark.parametrize(
    "delta",
    [
        pytest.param([[0, 1], "è\n", [2, 1]], id="format 1 counts lines"),
        pytest.param({"steps": [[0, 4], "\xa8", [5, 2]]}, id="format 3 counts bytes, also within a character"),
    ],
)
def test_a_delta_of_an_earlier_format_gives_back_the_very_bytes(delta):
    assert apply_delta("a\r\né\nc".encode(), zlib.compress(json.dumps(delta).encode())) == "a\r\nè\nc".encode()


def test_every_revision_comes_back_as_it_was_saved(database):
    ledger = Ledger.start(database, "/plan.md", "/")
    key, contents = ledger.review.key, [b"a\n", b"a\r\n", "\ufeff段\r".encode(), b"a\n"]
    for content in contents:
        ledger.record(Saved(Snapshot.of(content)))
    assert [load_snapshot(database, key, each.number).content for each in list_revisions(database, key)] == contents
    assert [each.number for each in list_revisions(database, key, {4, 2, 9})] == [2, 4]
    assert list_revisions(database, key, ()) == []


@pytest.mark.parametrize("role", Role)
def test_a_message_keeps_its_author_whatever_its_state(database, role):
    key = Ledger.start(database, "/plan.md", "/").review.key
    put_message(database, key, Message(1, 1, Chat(text="Why?"), 0, State.QUEUED, "", author=Author(role, "小李")))
    (loaded,) = load_conversation(database, key)
    assert (loaded.author, loaded.from_agent) == (Author(role, "小李"), role is Role.AGENT)


def test_a_sqlite_that_is_too_old_is_named_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 7, 17))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.7.17")
    with pytest.raises(Failure, match=r"has SQLite 3\.7\.17, and plancanvas needs 3\.26 or later"):
        Database.for_writing(str(tmp_path / "db"))
    assert not list(tmp_path.glob("db*"))


def test_a_statement_that_sqlite_cannot_run_is_not_blamed_on_the_disk(database):
    with pytest.raises(Failure, match="no such function") as raised:
        database.rows("SELECT function_of_a_later_version()")
    assert sqlite3.sqlite_version in raised.value.next_step
    assert "disk" not in raised.value.next_step


def test_no_query_needs_the_json_functions_that_a_build_of_sqlite_may_lack():
    json_function = re.compile(r"\bjsonb?_(array|each|extract|group_\w+|insert|object|patch|remove|set|tree|valid)\(")
    users = [path.name for path in (ROOT / "plancanvas").rglob("*.py") if json_function.search(path.read_text())]
    assert users == []
