"""Gives a JSON text a new value, and keeps the layout of everything that stays.

The text is taken apart one container at a time. A member that stays keeps its bytes and its place, and a new member
is laid out like its neighbours.
"""

import json
import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import zip_longest

_SPACE = re.compile(r"[ \t\r\n]*")
_COLON = re.compile(r"\s*:\s*")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class _Style:
    indent: str
    line_end: str
    # What follows a colon or a comma on its line.
    space: str


@dataclass(frozen=True)
class _Member:
    space_before: str
    # The key with its colon, as written. An array's members have none.
    label: str
    value: str
    space_before_comma: str = ""


def rewritten(text: str, value: object) -> str:
    """Return the text, which must be valid JSON, changed so that it holds the value."""
    body = text.strip()
    indent = re.search(r"\n([ \t]+)\S", body)
    is_dense = '":' in body and '": ' not in body
    style = _Style(indent[1] if indent else "  ", "\r\n" if "\r\n" in text else "\n", "" if is_dense else " ")
    return text.replace(body, _rewritten(body, value, style.line_end, style), 1)


def _rewritten(text: str, value: object, margin: str, style: _Style) -> str:
    """`margin` is the line end and indentation before the value's line, or '' among members that share a line."""
    old = json.loads(text)
    if _canonical(old) == _canonical(value):
        return text
    if not old or not value or not isinstance(value, dict | list) or type(old) is not type(value):
        return _laid_out(value, margin, style)
    members, closing_space = _members(text)
    usual_space = members[-1].space_before
    if len(members) == 1 and "\n" not in usual_space:
        usual_space = style.space

    def changed(member: _Member, new: object) -> _Member:
        return replace(member, value=_rewritten(member.value, new, _margin(member.space_before), style))

    def added(label: str, new: object) -> _Member:
        space = _margin(usual_space) or usual_space
        return _Member(space, label, _laid_out(new, _margin(space), style))

    if isinstance(value, dict):
        kept = [changed(member, value[key]) for key, member in zip(old, members, strict=True) if key in value]
        kept += [added(f"{json.dumps(key)}:{style.space}", value[key]) for key in value if key not in old]
    else:
        kept = []
        matcher = SequenceMatcher(None, list(map(_canonical, old)), list(map(_canonical, value)), autojunk=False)
        for _, old_start, old_end, start, end in matcher.get_opcodes():
            for member, new in zip_longest(members[old_start:old_end][: end - start], value[start:end]):
                kept.append(changed(member, new) if member else added("", new))
    kept[0] = replace(kept[0], space_before=members[0].space_before)
    kept[-1] = replace(kept[-1], space_before_comma="")
    inside = ",".join(each.space_before + each.label + each.value + each.space_before_comma for each in kept)
    return text[0] + inside + closing_space + text[-1]


def _members(text: str) -> tuple[list[_Member], str]:
    """Return the members of an object or array that has some, and the space before its closing bracket."""
    members: list[_Member] = []
    position = 1
    while position < len(text):
        label_start = value_start = _end_of(_SPACE, text, position)
        if text[0] == "{":
            value_start = _end_of(_COLON, text, _DECODER.raw_decode(text, label_start)[1])
        value_end = _DECODER.raw_decode(text, value_start)[1]
        comma = _end_of(_SPACE, text, value_end)
        space_before, label = text[position:label_start], text[label_start:value_start]
        members.append(_Member(space_before, label, text[value_start:value_end], text[value_end:comma]))
        position = comma + 1
    return [*members[:-1], replace(members[-1], space_before_comma="")], members[-1].space_before_comma


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def _margin(space: str) -> str:
    last_line = re.search(r"\r?\n[ \t]*\Z", space)
    return last_line[0] if last_line else ""


def _laid_out(value: object, margin: str, style: _Style) -> str:
    colon = f":{style.space}"
    if margin:
        return json.dumps(value, indent=style.indent, separators=(",", colon), ensure_ascii=False).replace("\n", margin)
    return json.dumps(value, separators=(f",{style.space}", colon), ensure_ascii=False)


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True)
