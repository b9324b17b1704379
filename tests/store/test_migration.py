"""A migration backs up first, and is all or nothing wherever it is killed."""

import hashlib
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count

import pytest

from plancanvas.errors import Failure
from plancanvas.review.events import Forgotten
from plancanvas.review.messages import AGENT, OWNER
from plancanvas.store.database import Database
from plancanvas.store.ledger import Ledger
from plancanvas.store.messages import load_conversation
from plancanvas.store.reviews import all_keys, load_review
from plancanvas.store.revisions import load_snapshot
from plancanvas.store.schema import MIGRATIONS
from tests.support import ROOT

KILLED_AT_A_STATEMENT = """
import itertools, os, sqlite3, sys
from plancanvas.store.database import Database
connect, statements = sqlite3.connect, itertools.count(1)
def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(lambda sql: next(statements) == int(sys.argv[2]) and os.kill(os.getpid(), 9))
    return connection
sqlite3.connect = traced
Database.for_writing(sys.argv[1])
"""


def released(folder, release="format-1"):
    return shutil.copytree(ROOT / "tests/compatibility" / release / "files/state", folder) / "reviews.db"


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0], list(connection.iterdump())


def test_killed_at_any_statement_it_leaves_the_old_or_the_new_and_then_finishes(tmp_path):
    old, path = contents(released(tmp_path / "old")), released(tmp_path / "new")
    Database.for_writing(str(path)).close()
    new, seen = contents(path), set()
    assert (old[0], new[0]) == (1, len(MIGRATIONS))
    for statement in count(1):
        path = released(tmp_path / str(statement))
        if not subprocess.run([sys.executable, "-c", KILLED_AT_A_STATEMENT, path, str(statement)]).returncode:
            break
        found, backup = contents(path), path.with_name("reviews.db.format-1.backup")
        assert found in (old, new)
        assert contents(backup) == old if backup.exists() else found == old
        seen.add((found[0], backup.exists()))
        Database.for_writing(str(path)).close()
        assert (contents(path), contents(backup)) == (new, old)
    assert seen == {(1, False), (1, True), (new[0], True)}


def test_reading_an_earlier_format_changes_nothing(tmp_path):
    path = released(tmp_path / "state")
    assert len(all_keys(Database.for_reading(str(path)))) == 5
    assert contents(path) == contents(released(tmp_path / "untouched"))


def test_a_thread_that_format_1_split_between_two_reviews_is_whole_again(tmp_path):
    path = released(tmp_path / "state")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE messages SET generation = 2, state = 'queued' WHERE thread = 1")
    with closing(Database.for_writing(str(path))) as database:
        assert {row[0] for row in database.rows("SELECT generation FROM messages WHERE 1 IN (number, thread)")} == {2}


RELEASED_END_OF_ENTRY_2 = """
DROP INDEX messages_by_clock;
ALTER TABLE messages DROP COLUMN clock;
CREATE INDEX messages_by_review ON messages (key, number);
UPDATE messages SET generation = latest.generation
FROM (SELECT coalesce(thread, number) AS root, max(generation) AS generation FROM messages GROUP BY root) AS latest
WHERE coalesce(thread, number) = latest.root AND messages.generation != latest.generation
"""


def messages_table(connection):
    """The rows, the counter, and all that SQLite says of the columns, keys and indexes."""
    indexes = sorted(row[1:] for row in connection.execute("PRAGMA index_list(messages)"))
    queries = ["SELECT * FROM messages", "SELECT * FROM sqlite_sequence"]
    queries += ["SELECT type, name FROM sqlite_master ORDER BY name"]
    queries += ["PRAGMA table_info(messages)", "PRAGMA foreign_key_list(messages)"]
    queries += [f"PRAGMA index_info({name})" for name, *_ in indexes]
    return [indexes, *(connection.execute(query).fetchall() for query in queries)]


@pytest.mark.skipif(sqlite3.sqlite_version_info < (3, 35), reason="the released statements need SQLite 3.35")
@pytest.mark.parametrize("deleted", ["0", "number > 5", "1"])
def test_the_rebuilt_messages_table_is_what_the_released_statements_made(tmp_path, deleted):
    tables = []
    for name, script in ("released", RELEASED_END_OF_ENTRY_2), ("current", MIGRATIONS[1]):
        with closing(sqlite3.connect(released(tmp_path / name))) as connection:
            connection.execute("UPDATE messages SET generation = 2 WHERE thread = 1")
            connection.execute(f"DELETE FROM messages WHERE {deleted}")
            if name == "released":
                connection.execute("CREATE INDEX reviews_by_file ON reviews (file)")
            connection.executescript(script)
            tables.append(messages_table(connection))
    assert tables[0] == tables[1]


@pytest.mark.parametrize("release", ["format-1", "format-3"])
def test_the_messages_of_an_earlier_format_get_their_authors(tmp_path, release):
    with closing(Database.for_writing(str(released(tmp_path / "state", release)))) as database:
        messages = [message for key in all_keys(database) for message in load_conversation(database, key)]
    authors = {(message.state.value == "sent", message.author) for message in messages}
    assert authors == {(True, AGENT), (False, OWNER)}


def test_the_revisions_that_format_3_stored_as_deltas_open_with_their_hashes(tmp_path):
    with closing(Database.for_writing(str(released(tmp_path / "state", "format-3")))) as database:
        rows = database.rows("SELECT key, number, sha256, base FROM revisions")
        assert any(row["base"] for row in rows)
        for key, number, sha256, _ in rows:
            assert hashlib.sha256(load_snapshot(database, key, number).content).hexdigest() == sha256


def test_forget_reaches_the_backup(tmp_path):
    path = released(tmp_path / "state")
    with closing(Database.for_writing(str(path))) as database:
        assert b"Never mind" in path.with_name("reviews.db.format-1.backup").read_bytes()
        key = database.row("SELECT key FROM reviews WHERE file LIKE '%/ended.md'")[0]
        Ledger(database, load_review(database, key)).record(Forgotten(force=True))
    assert not any(b"Never mind" in file.read_bytes() for file in path.parent.glob("reviews.db*"))


@pytest.mark.parametrize("opening", [Database.for_reading, Database.for_writing])
def test_a_newer_format_is_refused_and_left_as_it_is(tmp_path, opening):
    path = released(tmp_path / "state")
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = path.read_bytes()
    with pytest.raises(Failure, match="newer plancanvas: it has format 999"):
        opening(str(path))
    assert path.read_bytes() == before
