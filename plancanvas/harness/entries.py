"""The commands that `setup` puts into a harness's settings, and how it tells them from the person's own."""

import re
import shlex
from dataclasses import dataclass

from plancanvas.errors import Json

# The entries of a harness's settings, by the event that runs them.
Hooks = dict[str, list[Json]]

# A project's hooks and the plugin's are shared with other machines, so they run plancanvas by this name.
BY_NAME = "plancanvas"
_MARK = ": plancanvas setup; "
# A marked line, which may be handed one variable, or take the place of the shell that runs it.
_MARKED = rf"(?:\w+=\S+ |exec )?/bin/sh -c '{_MARK}.*'"
_CALL = r"""([\w@%+:,./-]*plancanvas|'(?:[^']|'"'"')*/plancanvas') hook [a-z-]+(?: --harness \w+)?"""


@dataclass(frozen=True)
class Choices:
    """The optional parts of a set-up."""

    gate: bool = True
    plan_mode: bool = False


def marked(line: str) -> str:
    """Return a line of shell as one command, with the mark by which `setup` knows it again.

    Cursor appends a here-document to a command, and Codex gives it to the person's own shell, which may be fish.
    """
    return f"/bin/sh -c {shlex.quote(_MARK + line)}"


def hook_command(program: str, event: str, harness: str) -> str:
    call = f"{shlex.quote(program)} hook {event} --harness {harness}"
    # A teammate may lack plancanvas. Harnesses warn of a hook that fails, and some take it for a refusal.
    return marked(f"{call} 2>/dev/null || true") if program == BY_NAME else call


def joined(*parts: Hooks) -> Hooks:
    hooks: Hooks = {}
    for part in parts:
        for event, entries in part.items():
            hooks.setdefault(event, []).extend(entries)
    return hooks


def our_commands(value: object) -> list[str]:
    """Return the commands of our hooks, wherever they stand in a harness's settings.

    A command is ours if it is a bare call of a hook, or is marked. Any other line that runs our hook is the person's.
    """
    if isinstance(value, list):
        return [command for each in value for command in our_commands(each)]
    if not isinstance(value, dict):
        return []
    command = value.get("command") or value.get("bash")
    if isinstance(command, str):
        return [command] if re.fullmatch(f"{_MARKED}|{_CALL}", command) else []
    return our_commands(list(value.values()))


def program_of(command: str) -> str:
    """Return the program whose hook one of our commands runs, or '' if it runs none."""
    call = re.search(_CALL, shlex.split(command)[-1] if re.fullmatch(_MARKED, command) else command)
    return shlex.split(call[1])[0] if call else ""
