"""The pictures, styles and scripts that a plan may load from its own folder."""

from __future__ import annotations

import os

from plancanvas.settings import MAX_ASSET_BYTES

# No JSON, text or source code: a plan's script can read whatever is served, and those hold credentials.
_TYPES = {".apng", ".avif", ".bmp", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".webp"}
_TYPES |= {".css", ".htm", ".html", ".js", ".mjs", ".wasm", ".otf", ".ttf", ".woff", ".woff2"}
_TYPES |= {".m4a", ".mp3", ".mp4", ".ogg", ".wav", ".webm", ".vtt"}


def asset_file(plan: str, path: str) -> str | None:
    """The real file for a path from the plan's folder, whether it exists or not. None where it may not be loaded."""
    folder = os.path.dirname(plan)
    real = os.path.realpath(os.path.join(folder, path.replace("\0", "\ufffd")))
    # This refuses `..` too.
    is_hidden = any(part.startswith(".") for part in (*path.split("/"), *os.path.relpath(real, folder).split("/")))
    is_allowed = not is_hidden and real != plan and os.path.splitext(real)[1].lower() in _TYPES
    return real if is_allowed else None


def asset_hash(plan: str, path: str) -> str:
    """Empty where the page would be given nothing."""
    import hashlib

    real = asset_file(plan, path)
    try:
        if real is None or not os.path.isfile(real) or os.path.getsize(real) > MAX_ASSET_BYTES:
            return ""
        with open(real, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return ""
