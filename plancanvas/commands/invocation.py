"""One run of a command: its arguments, settings and input."""

from __future__ import annotations

import os
import re
import shlex
import sys

from plancanvas.errors import Failure, Json
from plancanvas.host.settings import MAX_INPUT_BYTES, MAX_PLAN_BYTES, Settings
from plancanvas.host.system import real_path

# Every command loads this module, and `typing` is slow to import.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO


STDIN = ("-", "/dev/stdin")


class Invocation:
    def __init__(self, program: str, arguments: Json | None = None) -> None:
        self.program = program
        self.arguments = arguments or {}
        self.file = ""
        # The path as it was given, if that is a symbolic link to `file`.
        self.link = ""
        # The agent's session, where a hook or an MCP call names it and the environment does not.
        self.session = ""
        self.exit_code = 0
        self._settings: Settings | None = None

    @property
    def settings(self) -> Settings:
        self._settings = self._settings or Settings()
        return self._settings

    def use_file(self, given: str) -> None:
        """Set `file` to the real path of the plan that the user has named."""
        if "://" in given and re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", given):
            raise Failure("not-a-file", f"{given} is a URL.", "Give the path of a local file or folder.")
        if given in STDIN:
            raise Failure("usage", "Only `open` and `review` read stdin.", "Give the `file` that they returned.")
        if not given:
            raise Failure("usage", "The plan's path is empty.", "Give the path of a file or folder.")
        path = plan_path(given)
        self.file = real_path(path)
        folder, name = os.path.split(path)
        self.link = os.path.join(real_path(folder), name) if os.path.islink(path) else ""

    def text(self, name: str) -> str:
        """Return a text argument, or stdin if the argument is `-`."""
        given = self.arguments.get(name) or ""
        if given != "-":
            return _decoded(os.fsencode(given))
        return read_limited(sys.stdin.buffer) if sys.stdin else ""

    def piped_plan(self) -> bytes:
        """Return the plan on stdin. One byte past the limit is read, so that a longer plan is noticed."""
        return sys.stdin.buffer.read(MAX_PLAN_BYTES + 1) if sys.stdin else b""

    def filled(self, template: str, file: str = "") -> str:
        """Return the template with the program's name for `{cli}` and the plan's path for `{file}`."""
        file = file or self.file
        values = {"{cli}": self.program, "{file}": shlex.quote(file) if file else "FILE"}
        return re.sub(r"\{cli\}|\{file\}", lambda found: values[found[0]], template)

    def finished(self, result: Json) -> Json:
        """Return the result as it is printed, with `next_step` filled in and moved up beside `status`."""
        if "error" in result:
            return result | {"next_step": self.filled(result["next_step"])}
        if not result.get("next_step"):
            return result
        first = {name: result[name] for name in ("status", "resultFile", "next_step") if name in result}
        return first | result | {"next_step": self.filled(result["next_step"])}


def plan_path(given: str) -> str:
    """Expand `~`, and drop the `@` with which people mention a file to an agent, unless a name really starts so."""
    if given.startswith("@") and given != "@":
        # The first name decides, so that a plan that has left a folder `@team` is still asked for by its path.
        is_real_name = os.path.lexists(given.partition("/")[0])
        given = given if is_real_name else given[1:]
    return os.path.expanduser(given)


def read_limited(stream: BinaryIO) -> str:
    content = stream.read(MAX_INPUT_BYTES + 1)
    if len(content) > MAX_INPUT_BYTES:
        raise Failure("too-large", "The input is over the limit of 2 MB.", "Send it in parts. Nothing was sent.")
    return _decoded(content)


def _decoded(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Failure("not-utf8", "The text is not UTF-8.", "Send it as UTF-8. Nothing was sent.") from None
