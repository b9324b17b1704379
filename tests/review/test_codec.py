"""A field's declaration is all that the codec needs, and released rows are written as they were."""

import json
import shutil
from contextlib import closing
from dataclasses import dataclass
from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plancanvas.errors import Failure
from plancanvas.review import codec
from plancanvas.review.anchors import Anchor
from plancanvas.review.fields import Fields
from plancanvas.review.messages import AGENT, OWNER, Author, Chat, Message, Reply, Role, State, Wire
from plancanvas.review.start import Start
from plancanvas.store.database import Database
from tests.support import ROOT

WORDS = st.text("a段\n", min_size=1, max_size=3)
PAIRS = st.tuples(WORDS, WORDS)
SPECIAL = {
    Anchor: st.builds(Anchor, WORDS, headings=PAIRS, selection=WORDS, cell=PAIRS, node=PAIRS, file=WORDS),
    Start: st.builds(Start, WORDS, st.tuples(st.integers(), st.integers()), st.tuples(PAIRS)),
}


@pytest.mark.parametrize("content_class", codec.CONTENT_CLASSES)
@settings(max_examples=15, derandomize=True)
@given(data=st.data())
def test_every_field_of_every_kind_comes_back_from_the_store(content_class, data):
    values = {
        field.name: data.draw(SPECIAL[field.type] if field.type in SPECIAL else st.from_type(field.type))
        for field in codec.fields_of(content_class)
    }
    content = content_class(**values)
    body = json.loads(json.dumps(codec.to_store(content)))
    assert codec.from_store(content.kind, body, AGENT if content_class is Reply else OWNER) == content


def test_the_bodies_that_format_3_stored_are_written_again_as_they_were(tmp_path):
    state = shutil.copytree(ROOT / "tests/compatibility/format-3/files/state", tmp_path / "state")
    with closing(Database.for_reading(str(state / "reviews.db"))) as database:
        rows = database.rows("SELECT kind, body, author FROM messages")
    assert {row["kind"] for row in rows} == {each.kind for each in codec.CONTENT_CLASSES}
    for kind, body, role in rows:
        assert codec.to_store(codec.from_store(kind, json.loads(body), Author(Role(role)))) == json.loads(body)


@dataclass(frozen=True, kw_only=True)
class ChatWithNewFields(Chat):
    main_intent: Annotated[Literal["ask", "fix"] | None, Wire.FROM_PAGE, Wire.TO_PAGE, Wire.TO_AGENT] = None
    unmarked: int = 0


def forms_of(item):
    content = codec.from_page(ChatWithNewFields, Fields(item, "Item 1"))
    message = Message(1, 1, content, 1, State.QUEUED, "")
    return codec.to_store(content), codec.to_agent(content), codec.to_page(message)


def test_a_marked_field_reaches_every_form_and_is_left_out_while_it_has_no_value():
    assert [form["mainIntent"] for form in forms_of({"text": "Why?", "mainIntent": "ask"})] == ["ask"] * 3
    assert not any("mainIntent" in form for form in forms_of({"text": "Why?"}))


def test_an_unmarked_field_is_only_stored():
    assert not any("unmarked" in form for form in forms_of({"text": "Why?", "unmarked": 1}))
    content = ChatWithNewFields(unmarked=1)
    assert codec.to_store(content)["unmarked"] == 1
    assert "unmarked" not in codec.to_agent(content) | codec.to_page(Message(1, 1, content, 1, State.QUEUED, ""))


@pytest.mark.parametrize(("value", "reason"), [("shout", "must be one of ask, fix"), (1, "must be a string")])
def test_a_posted_value_of_another_type_is_refused(value, reason):
    with pytest.raises(Failure, match=f"Item 1: `mainIntent` {reason}"):
        forms_of({"mainIntent": value})


def test_the_page_is_told_the_author():
    shown = codec.to_page(Message(1, 1, Chat(), 1, State.QUEUED, "", author=Author(Role.GUEST, "Ada")))
    assert (shown["author"], shown["fromAgent"]) == ({"role": "guest", "name": "Ada"}, False)
