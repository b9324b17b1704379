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


@given(st.lists(st.tuples(st.integers(0, 1999), st.text(max_size=20)), min_size=1, max_size=5))
def test_a_delta_of_one_long_line_is_as_small_as_its_edits(edits):
    chance = random.Random(1)
    parts = [f"<p>段{chance.randbytes(40).hex()}</p>" for _ in range(2000)]
    base = "".join(parts).encode()
    for index, words in edits:
        parts[index] = f"<p>{words}</p>"
    content = "".join(parts).encode()
    delta = make_delta(base, content)
    assert apply_delta(base, delta) == content
    assert len(delta) < 1000 * len(edits)
