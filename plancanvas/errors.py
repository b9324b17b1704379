"""The one exception that reaches a user, and the type of what goes over the wire."""

from __future__ import annotations

# The CLI loads this module on every call, and `typing` is slow to import.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]
else:
    Json = dict

SANDBOX_REMEDY = (
    "Run this command outside the sandbox: `{cli} setup` prints your harness's exemption for it. "
    "Or use the MCP server, `{cli} mcp`, which most harnesses start outside their sandbox."
)


class Failure(Exception):
    """An error that the user can act on. The CLI fills in `{cli}` and `{file}` in `next_step`.

    The page writes its own message from the `facts`, in the person's language. The fact `cause` tells apart failures
    that share a code.
    """

    def __init__(self, code: str, message: str, next_step: str = "", **facts: str | int | None) -> None:
        super().__init__(message)
        self.facts = {name: str(value) for name, value in facts.items()}
        self.code = code
        self.next_step = next_step

    def __reduce__(self) -> tuple[object, ...]:
        """Let a worker process send a failure to the daemon by pickling it."""
        return Failure, (self.code, str(self)), vars(self)

    def to_json(self) -> Json:
        return {"error": str(self), "code": self.code, "next_step": self.next_step}

    @classmethod
    def from_json(cls, fields: Json) -> Failure:
        return cls(fields["code"], fields["error"], fields["next_step"])
