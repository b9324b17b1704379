"""Cuts a result down for `await --compact` to what an agent needs in order to act, as it pays for each character."""

from __future__ import annotations

import json

from plancanvas.errors import Json
from plancanvas.review.suggestions import in_words

# With lines, the quote only has to tell which words of them are meant.
MAX_QUOTE_CHARS = 60
_LEFT_OUT = ("at", "revision", "sha256", "anchor")


def compact_result(result: Json, plan: str) -> Json:
    compact = dict(result)
    if "items" in result:
        compact["items"] = [_item(item, plan) for item in result["items"]]
    return compact


def as_compact_json(result: Json, lists: tuple[str, ...] = ("items",)) -> str:
    """Return the result as JSON with each entry of `lists` on a line, since some harnesses cut a long line short."""
    fields = []
    for name, value in result.items():
        if name in lists:
            text = "[\n" + ",\n".join(map(_json_without_spaces, value)) + "\n]"
        else:
            text = _json_without_spaces(value)
        fields.append(f"{_json_without_spaces(name)}:{text}")
    return "{" + ",".join(fields) + "}\n"


def _json_without_spaces(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _item(item: Json, plan: str) -> Json:
    compact = {name: value for name, value in item.items() if name not in _LEFT_OUT}
    if "anchor" in item:
        file = item["anchor"].get("file", plan)
        if file != plan:
            compact["file"] = file
        compact |= _place(item["anchor"])
    suggestion = item.get("suggestion")
    if suggestion:
        compact["text"] = item["text"].removeprefix(in_words(suggestion["old"], suggestion["new"])).removeprefix("\n\n")
        del compact["on"]
    if "attachments" in item:
        compact["attachments"] = [image["path"] for image in item["attachments"]]
    return compact


def _place(anchor: Json) -> Json:
    quote = anchor.get("textRange", {}).get("text") or anchor["snippet"]
    part: Json = {name: anchor[name] for name in ("cell", "node", "changed") if name in anchor}
    if anchor["lines"] is None:
        return {"lines": None, "on": quote, "headings": anchor["headings"], "selector": anchor["selector"], **part}
    if "columns" in anchor:
        part["columns"] = f"{anchor['columns']['start']}-{anchor['columns']['end']}"
    first, last = anchor["lines"]["start"], anchor["lines"]["end"]
    return {"lines": str(first) if first == last else f"{first}-{last}", "on": _both_ends(quote), **part}


def _both_ends(quote: str) -> str:
    """Return the quote, or if it is too long, its start and its end around an ellipsis."""
    half = MAX_QUOTE_CHARS // 2
    return quote if len(quote) <= MAX_QUOTE_CHARS else f"{quote[:half]}…{quote[1 - half :]}"
