"""Typed access to a JSON object that came from outside."""

import json
import math
from typing import Any, TypeVar

from plancanvas.errors import Failure, Json
from plancanvas.host.settings import MAX_MESSAGE_CHARS

T = TypeVar("T")
_NAMES = {str: "a string", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}
_LARGEST_NUMBER = 2**63 - 1


def parse_json(text: bytes | str) -> Any:
    """Without Python's NaN and Infinity, which JSON lacks and which would go out again as they came."""

    def finite(number: str) -> float:
        if not math.isfinite(value := float(number)):
            raise ValueError(number)
        return value

    try:
        return json.loads(text, parse_float=finite, parse_constant=finite)
    except (ValueError, RecursionError):
        raise Failure("bad-request", "The body is not JSON.") from None


def refusal(where: str, reason: str, **facts: str) -> Failure:
    return Failure("bad-request", f"{where}: {reason}.", "Correct it and send it again. Nothing was stored.", **facts)


class Fields:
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
            raise self.refusal(f"`{name}` must be {_NAMES[kind]}")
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
        """An identifier or path, which unlike free text must be well-formed Unicode."""
        value = self.text(name)
        if "\0" in value or value.encode(errors="replace").decode() != value:
            raise self.refusal(f"`{name}` is not valid Unicode text")
        return value

    def flag(self, name: str) -> bool:
        return bool(self.optional(name, bool))

    def each(self, name: str, kind: type[T]) -> list[T]:
        values = self.optional(name, list) or []
        return [Fields({name: value}, self.where).required(name, kind) for value in values]

    def inner(self, name: str) -> "Fields":
        return Fields(self._values.get(name), f"{self.where}, {name}")

    def entries(self, name: str, label: str) -> list["Fields"]:
        return [Fields(value, f"{label} {number}") for number, value in enumerate(self.required(name, list), 1)]
