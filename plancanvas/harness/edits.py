"""Changes a harness's files, and leaves alone what is not ours or cannot be understood."""

import copy
import json
import os
import re
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from plancanvas.errors import Json
from plancanvas.host.files import write_atomically

MARK = "Written by `plancanvas setup`"
_USUAL_MODE = 0o644


class LeftAlone(Exception):
    """A file is not changed, for the reason that the message gives."""


class Editor:
    def __init__(self, is_dry_run: bool) -> None:
        self._is_dry_run = is_dry_run
        self.changes: list[Json] = []

    def own_file(self, target: str, path: Path, text: str | None, mode: int = _USUAL_MODE) -> None:
        """Write a file that is ours alone, or remove it if `text` is None."""

        def edit(before: str | None) -> str | None:
            if before is not None and MARK not in before:
                if text is None:
                    return before
                raise LeftAlone("plancanvas did not write it. Move it away to have it replaced.")
            return text

        self._apply(target, path, edit, mode)

    def remove_link(self, target: str, path: Path) -> None:
        if path.is_symlink():
            if not self._is_dry_run:
                path.unlink()
            self.changes.append({"for": target, "path": str(path), "action": "removed"})

    def settings_file(self, target: str, path: Path, change: Callable[[Json], None]) -> None:
        """Change a JSON file that we share with the person, keeping its indentation and line ends."""

        def edit(before: str | None) -> str | None:
            settings = read_settings(before)
            original = copy.deepcopy(settings)
            change(settings)
            if settings == original:
                return before
            if settings in ({}, {"version": 1}) and not path.is_symlink():
                return None
            indent = re.search(r"^[ \t]+", before or "", re.M)
            text = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False, allow_nan=False) + "\n"
            return text.replace("\n", "\r\n") if "\r\n" in (before or "") else text

        self._apply(target, path, edit)

    def _apply(
        self, target: str, path: Path, edit: Callable[[str | None], str | None], mode: int = _USUAL_MODE
    ) -> None:
        change: Json = {"for": target, "path": str(path)}
        try:
            before = path.read_bytes().decode("utf-8-sig") if path.exists() else None
            after = edit(before)
            if before is None and after is None:
                return
            is_existing_script = bool(before and after and mode & stat.S_IXUSR)
            cannot_run = is_existing_script and not path.stat().st_mode & stat.S_IXUSR
            if after != before and not self._is_dry_run:
                _write(path, after, mode)
            if cannot_run and not self._is_dry_run:
                path.chmod(mode)
            if after == before and not cannot_run:
                change["action"] = "unchanged"
            elif after is None:
                change["action"] = "removed"
            else:
                change["action"] = "created" if before is None else "updated"
        except (LeftAlone, OSError, ValueError) as error:
            change |= {"action": "left alone", "reason": str(error)}
        self.changes.append(change)


def read_settings(text: str | None) -> Json:
    try:
        settings = json.loads(text, object_pairs_hook=_without_repeats) if text and text.strip() else {}
    except ValueError as error:
        raise LeftAlone(f"It is not plain JSON, and comments would be lost: {error}.") from None
    if not isinstance(settings, dict):
        raise LeftAlone("It does not hold a JSON object.")
    return settings


def member(settings: Json, name: str, kind: type) -> Any:
    """Return the object or list of that name in the settings, adding an empty one if there is none."""
    if not isinstance(settings.setdefault(name, kind()), kind):
        raise LeftAlone(f'Its "{name}" is not {"a list" if kind is list else "an object"}.')
    return settings[name]


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    if len(dict(pairs)) < len(pairs):
        raise LeftAlone("One of its keys stands twice, and a value would be lost.")
    return dict(pairs)


def _write(path: Path, text: str | None, mode: int) -> None:
    if text is None:
        path.unlink()
        # The skill's and the launcher's own folders are removed too. The harness's folders stay.
        if path.parent.name in ("plan-canvas", "plancanvas"):
            with suppress(OSError):
                path.parent.rmdir()
        return
    # A link is followed, so that settings which are kept with the person's dotfiles stay there.
    real = Path(os.path.realpath(path))
    if real.exists() and not os.access(real, os.W_OK):
        raise LeftAlone("It is read-only.")
    real.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(str(real), text.encode(), real.stat().st_mode & 0o777 if real.exists() else mode)
