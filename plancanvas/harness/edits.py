"""Changes a harness's files, and leaves alone what is not ours or cannot be understood."""

import json
import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from plancanvas.errors import Json
from plancanvas.harness.json_layout import rewritten
from plancanvas.host.files import write_atomically
from plancanvas.host.settings import path_key
from plancanvas.host.system import launcher_path

MARK = "Written by `plancanvas setup`"
_USUAL_MODE = 0o644
_BYTE_ORDER_MARK = "\ufeff"

# A function that changes parsed settings in place.
Change = Callable[[Json], None]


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

    def settings_file(self, target: str, path: Path, add: Change | None, remove: Change) -> None:
        """Add our entries to a JSON file that we share with the person, or remove them if `add` is None."""
        original = _Original(path, remove)
        before_setup: list[str | None] = []

        def edit(before: str | None) -> str | None:
            before_setup.append(original.restored(before))
            return _changed(before, add) if add else before_setup[0]

        self._apply(target, path, edit)
        last = self.changes[-1] if self.changes and self.changes[-1]["path"] == str(path) else {}
        if last.get("action") == "left alone":
            if add:
                last["paste"] = _changed(None, add)
        elif last and not self._is_dry_run:
            original.keep(before_setup[0])

    def _apply(
        self, target: str, path: Path, edit: Callable[[str | None], str | None], mode: int = _USUAL_MODE
    ) -> None:
        change: Json = {"for": target, "path": str(path)}
        try:
            before = _read(path)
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


class _Original:
    """A settings file as it was before `setup`, kept only if taking our entries out would not give that text back.

    Nothing in the file tells a list that we made from an empty one that the person had, or a file that we made from
    their `{}`. The copy serves for as long as the person has changed nothing else in the file.
    """

    def __init__(self, path: Path, remove: Change) -> None:
        self._path, self._remove = path, remove
        self._record = Path(launcher_path()).with_name(f"before-setup-{path_key(os.path.realpath(path))}.json")

    def restored(self, text: str | None) -> str | None:
        """Return the text without our entries, or None if the file is to go."""
        stripped = self._stripped(text)
        with suppress(OSError, ValueError, KeyError):
            record = json.loads(self._record.read_bytes())
            if text is not None and record["stripped"] == stripped:
                return str(record["original"])
        return stripped

    def keep(self, original: str | None) -> None:
        # Without the copy, a removal still gives the same settings, and only loses an empty list or object.
        with suppress(OSError):
            stripped = self._stripped(_read(self._path))
            if original is None or stripped == original:
                _write(self._record, None, 0)
            else:
                _write(self._record, json.dumps({"stripped": stripped, "original": original}), 0o600)

    def _stripped(self, text: str | None) -> str | None:
        stripped = _changed(text, self._remove)
        is_emptied = stripped != text and read_settings(stripped) in ({}, {"version": 1})
        return None if is_emptied and not self._path.is_symlink() else stripped


def _changed(text: str | None, change: Change) -> str | None:
    settings = read_settings(text)
    change(settings)
    if settings == read_settings(text):
        return text
    # A byte order mark is not JSON, and a harness that rejects it would not run our hooks.
    plain = (text or "").removeprefix(_BYTE_ORDER_MARK)
    return rewritten(plain if plain.strip() else "{}\n", settings)


def _read(path: Path) -> str | None:
    return path.read_bytes().decode() if path.exists() else None


def read_settings(text: str | None) -> Json:
    text = (text or "").removeprefix(_BYTE_ORDER_MARK)
    try:
        settings = json.loads(text, object_pairs_hook=_without_repeats) if text.strip() else {}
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
