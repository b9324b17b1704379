"""Keeps a plan that came as text in a file of the state folder."""

from __future__ import annotations

import hashlib
import os
import re
from itertools import count

from plancanvas.errors import Failure
from plancanvas.host.files import write_atomically
from plancanvas.host.lock import prepare_state_dir
from plancanvas.host.settings import PIPED_FOLDER, Settings
from plancanvas.plan.text_file import read_text_file, require_text

_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)\b", re.I)


def keep_piped(settings: Settings, content: bytes) -> str:
    """Save the plan, and return its path.

    The same text from the same folder gets the same path, so that a command that was cut off can be run again.
    """
    require_text("The plan on stdin", content)
    if not content.strip():
        raise Failure("no-plan", "There is no plan on stdin.", "Pipe its text in, or give its path.")
    prepare_state_dir(settings)
    digest = hashlib.sha256(os.getcwdb() + b"\0" + content).hexdigest()[:12]
    name = "plan.html" if _PAGE.match(content) else "plan.md"
    paths = (settings.path(PIPED_FOLDER, f"{digest}-{number}", name) for number in count(1))
    # A copy that has been edited since is not overwritten.
    path = next(path for path in paths if not os.path.exists(path) or read_text_file(path) == content)
    try:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        write_atomically(path, content)
    except OSError as error:
        raise Failure(
            "storage-failed", f"The plan cannot be kept: {error.strerror}.", "Free some disk space."
        ) from None
    return path
