"""Typed access to a JSON object that came from outside."""

import json
import math
from typing import Any, TypeVar

from plancanvas.errors import Failure, Json
from plancanvas.host.settings import MAX_MESSAGE_CHARS

T = TypeVar("T")
_TYPE_NAMES = {str: "a string", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}
# SQLite stores no larger integer.
_LARGEST_NUMBER = 2**63 - 1


def parse_json(text: bytes | str) -> Any:
    """Parse strict JSON. Python would accept NaN and Infinity, and later write them out again as invalid JSON."""

    def finite(number: str) -> float:
        value = float(number)
        if not math.isfinite(value):
            raise ValueError(number)
        return value

    try:
        return json.loads(text, parse_float=finite, parse_constant=finite)
    except (ValueError, RecursionError):
        raise Failure("bad-request", "The body is not JSON.") from None


def is_well_formed(text: str) -> bool:
    """Return whether the text has neither a NUL nor half of a surrogate pair, both of which JSON allows."""
    return "\0" not in text and text.encode(errors="replace").decode() == text


def refusal(where: str, reason: str, **facts: str) -> Failure:
    return Failure("bad-request", f"{where}: {reason}.", "Correct it and send it again. Nothing was stored.", **facts)


class Fields:
    """A JSON object whose getters refuse a value of the wrong type. `where` names the object in such a refusal.

    A null counts as a missing field.
    """

    def __init__(self, value: Any, where: str) -> None:
        self.where = where
        if not isinstance(value, dict):
            raise self.refusal("must be an object")
        self._values: Json = value

    def __contains__(self, name: str) -> bool:
        return self._values.get(name) is not None

    def refusal(self, reason: str) -> Failure:
        return refusal(self.where, reason)

    def require_only(self, *names: str) -> None:
        if unknown := self._values.keys() - set(names):
            raise self.refusal(f"{min(unknown)[:40]!a} is none of {', '.join(names)}")

    def required(self, name: str, kind: type[T]) -> T:
        value = self._values.get(name)
        if type(value) is not kind or (isinstance(value, int) and not 0 <= value <= _LARGEST_NUMBER):
            raise self.refusal(f"`{name}` must be {_TYPE_NAMES[kind]}")
        if isinstance(value, str) and len(value) > MAX_MESSAGE_CHARS:
            raise Failure(
                "too-large",
                f"{self.where}: `{name}` is over the limit of {MAX_MESSAGE_CHARS:,} characters.",
                "Send it in parts. Nothing was stored.",
                cause="message-too-long",
                limit=f"{MAX_MESSAGE_CHARS:,}",
            )
        return value

    def optional(self, name: str, kind: type[T]) -> T | None:
        return self.required(name, kind) if name in self else None

    def text(self, name: str) -> str:
        return self.optional(name, str) or ""

    def name(self, name: str) -> str:
        """Return an identifier or path, which unlike free text must be well-formed Unicode."""
        value = self.text(name)
        if not is_well_formed(value):
            raise self.refusal(f"`{name}` is not valid Unicode text")
        return value

    def flag(self, name: str) -> bool:
        return bool(self.optional(name, bool))

    def each(self, name: str, kind: type[T]) -> list[T]:
        """Return a list whose values all have this type. A missing list is empty."""
        values = self.optional(name, list) or []
        return [Fields({name: value}, self.where).required(name, kind) for value in values]

    def inner(self, name: str) -> "Fields":
        return Fields(self._values.get(name), f"{self.where}, {name}")

    def entries(self, name: str, label: str) -> list["Fields"]:
        """Return a list of objects, each of which is named by the label and its number."""
        return [Fields(value, f"{label} {number}") for number, value in enumerate(self.required(name, list), 1)]
