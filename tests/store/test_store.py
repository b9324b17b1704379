import random
from contextlib import closing

from hypothesis import given
from hypothesis import strategies as st

from plancanvas.review.events import Saved
from plancanvas.review.snapshot import Snapshot
from plancanvas.store.database import Database
from plancanvas.store.deltas import apply_delta, make_delta
from plancanvas.store.ledger import Ledger
from plancanvas.store.revisions import load_snapshot

lines = st.lists(st.sampled_from([b"a\n", b"b\r\n", b"\n", b"c", b"\r", "é\n".encode()])).map(b"".join)


@given(lines, lines)
def test_a_delta_gives_back_the_very_bytes(base, content):
    assert apply_delta(base, make_delta(base, content)) == content


def test_a_hundred_small_edits_take_less_room_than_two_copies(tmp_path):
    chance = random.Random(1)
    text = [chance.randbytes(30).hex().encode() + b"\n" for _ in range(1000)]
    with closing(Database.for_writing(str(tmp_path / "db"))) as database:
        ledger, contents = Ledger.start(database, "/plan.md", "/"), []
        for number in range(1, 101):
            text[chance.randrange(20)] = b"edit %d\n" % number
            contents.append(b"".join(text))
            ledger.record(Saved(Snapshot.of(contents[-1])))
        assert [load_snapshot(database, ledger.review.key, number).content for number in range(1, 101)] == contents
        assert database.rows("SELECT sum(length(data)) FROM revisions")[0][0] < 2 * len(contents[0])
