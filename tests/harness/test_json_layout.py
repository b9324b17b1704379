"""Changing a JSON text, against the standard parser and against the text as it was."""

import json
import random

import pytest

from plancanvas.harness.json_layout import rewritten

LAYOUTS = [
    {"indent": 2},
    {"indent": "\t"},
    {"indent": 4, "separators": (" ,", " : ")},
    {"separators": (",", ":")},
    {"ensure_ascii": False},
]


def some_value(chance, depth=0):
    kind = chance.choice(["object", "array", "plain"][: 3 if depth else 1]) if depth < 3 else "plain"
    if kind == "plain":
        return chance.choice(['a", ]}', "完", 1, 2.5, True, None, ""])
    members = [some_value(chance, depth + 1) for _ in range(chance.randint(1, 4))]
    return members if kind == "array" else {f'k{chance.randrange(9)}":': member for member in members}


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for member in value.values() if isinstance(value, dict) else value:
            yield from containers(member)


def some_text(chance):
    text = json.dumps(some_value(chance), **chance.choice(LAYOUTS)) + chance.choice(["", "\n", "\n\n"])
    return text.replace("\n", chance.choice(["\n", "\r\n"]))


def test_the_text_holds_the_new_value():
    chance = random.Random(1)
    for _ in range(500):
        value = some_value(chance)
        assert json.loads(rewritten(some_text(chance), value)) == value


def test_an_addition_only_inserts_and_its_removal_gives_the_text_back():
    chance = random.Random(2)
    for _ in range(500):
        text = some_text(chance)
        value = json.loads(text)
        place = chance.choice(list(containers(value)))
        if isinstance(place, dict):
            place["ours"] = some_value(chance)
        else:
            place.append({"ours": some_value(chance)})
        added = rewritten(text, value)
        assert json.loads(added) == value
        characters = iter(added)
        assert all(character in characters for character in text)
        assert rewritten(added, json.loads(text)) == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{\n\t"a": [1, 2]\n}', '{\n\t"a": [1, 2, 3],\n\t"b": {\n\t\t"c": 4\n\t}\n}'),
        ('{\r\n "a": [\r\n  1\r\n ]\r\n}\r\n', '{\r\n "a": [\r\n  1,\r\n  2\r\n ]\r\n}\r\n'),
        ('{"a":[1]}', '{"a":[1,2],"b":{"c":3}}'),
        ('{ "a": [ 1 ] }', '{ "a": [ 1, 2 ], "b": 3 }'),
        ("{}\n", '{\n  "a": [\n    1\n  ]\n}\n'),
    ],
)
def test_a_new_member_is_laid_out_like_its_neighbours(before, after):
    assert rewritten(before, json.loads(after)) == after
