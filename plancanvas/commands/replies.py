"""The agent's replies, as `reply` and `await` take them."""

from __future__ import annotations

import json
import os

from plancanvas.commands.invocation import Invocation, read_limited
from plancanvas.errors import Failure, Json

_SHAPE = 'Give a list such as [{"to": "fb-1", "text": "Done."}]. Nothing was sent.'


def read_batch(call: Invocation) -> tuple[list[Json], str]:
    """The replies of `--batch`, and the id under which the daemon posts them only once, if they have one."""
    given = call.arguments["batch"]
    text, batch_id = (call.text("batch"), "") if given == "-" else _read_file(given)
    try:
        # Not strict: an agent writes a line break inside a string as often as it writes `\n`.
        replies = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise Failure("bad-request", f"The batch is not JSON: {error}.", _SHAPE) from None
    if not isinstance(replies, list):
        raise Failure("bad-request", "The batch is not a list.", _SHAPE)
    return replies, batch_id


def _read_file(path: str) -> tuple[str, str]:
    """The id names this very save, so a command that was cut off can be run again as it is."""
    import hashlib

    try:
        with open(os.path.expanduser(path), "rb") as file:
            text, saved_at = read_limited(file), os.fstat(file.fileno()).st_mtime_ns
    except OSError as error:
        raise Failure(
            "unreadable",
            f"The batch {path[:200]} cannot be read: {error.strerror}.",
            "`--batch` takes the path of a JSON file, or - for stdin. Nothing was sent.",
        ) from None
    return text, hashlib.sha256(f"{saved_at} {text}".encode()).hexdigest()[:32]
