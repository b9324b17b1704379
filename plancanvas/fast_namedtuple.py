"""A `NamedTuple` that does not import `typing`, for the modules that `check`, `pending` and the hooks load.

Importing `typing` or `dataclasses` would use up much of the time that those commands are allowed.
"""

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple
else:

    class _Fields(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            # The module that defines the class must use `from __future__ import annotations`.
            names = list(body["__annotations__"])
            defaults = [body.pop(field) for field in names if field in body]
            return type(name, (namedtuple(name, names, defaults=defaults),), body | {"__slots__": ()})

    class NamedTuple(metaclass=_Fields):
        pass


__all__ = ["NamedTuple"]
