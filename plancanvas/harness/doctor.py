"""`doctor`: checks each thing that a review depends on, and leaves the person's reviews and daemon as they are.

Each check returns what it found, or raises a Failure with a remedy.
"""

import os
import shlex
import shutil
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from plancanvas import HOME
from plancanvas.client import calls, diagnosis
from plancanvas.client.connection import Connection
from plancanvas.client.greeting import greet
from plancanvas.commands.invocation import Invocation
from plancanvas.errors import SANDBOX_REMEDY, Failure, Json
from plancanvas.harness import systemd
from plancanvas.harness.catalogue import CATALOGUE, Harness
from plancanvas.harness.edits import MARK, LeftAlone, read_settings
from plancanvas.harness.entries import BY_NAME, Choices, our_commands, program_of
from plancanvas.harness.gate_check import recent_failure, refuses_early_edit
from plancanvas.harness.gate_settings import gate_command, gate_files
from plancanvas.harness.rehearsal import rehearse
from plancanvas.harness.setup import is_present, path_advice
from plancanvas.host import launcher
from plancanvas.host.lock import daemon_is_running
from plancanvas.host.mermaid import is_bundled
from plancanvas.host.settings import Settings
from plancanvas.host.system import browser_command, launcher_path
from plancanvas.store.database import Database

_CONNECT_SECONDS = 2


def doctor(call: Invocation) -> Json:
    own = {"state folder": _state, "socket": _socket, "daemon": _daemon, "port": _port, "mermaid": _mermaid}
    own["gate"] = recent_failure
    checks: dict[str, Callable[[], str]] = {"settings": partial(_settings, call)}
    with suppress(Failure):
        checks |= {name: partial(check, call.settings) for name, check in own.items()} | {"loop": rehearse}
    checks |= {"browser": _browser, "command": _command, "launcher": _launcher}
    checks |= {name: partial(_harness, harness) for name, harness in CATALOGUE.items()}
    results = []
    for name, check in checks.items():
        try:
            results.append({"name": name, "ok": True, "detail": check()})
        except Failure as failure:
            results.append(
                {"name": name, "ok": False, "detail": str(failure), "remedy": call.filled(failure.next_step)}
            )
    return {"status": "ok" if all(result["ok"] for result in results) else "problems", "checks": results}


def _problem(detail: str, remedy: str) -> Failure:
    return Failure("doctor", detail, remedy)


def _settings(call: Invocation) -> str:
    return f"The variables are understood, and the state folder is {call.settings.state_dir}."


def _state(settings: Settings) -> str:
    folder = settings.state_dir
    if not os.path.exists(folder):
        return f"{folder} is made at the first `open`."
    if not os.path.isdir(folder) or not os.access(folder, os.W_OK):
        raise _problem(f"{folder} is not a folder that can be written.", "Fix that, or set PLANCANVAS_STATE_DIR.")
    if os.stat(folder).st_mode & 0o077:
        raise _problem(f"Other users can enter {folder}.", f"Run: chmod 700 {shlex.quote(folder)}")
    database = Database.for_reading(settings.database)
    if database:
        verdict = database.rows("PRAGMA quick_check")[0][0]
        if verdict != "ok":
            raise database.damage(verdict)
    return f"{folder} is private, with {shutil.disk_usage(folder).free // 2**20:,} MB free."


def _socket(settings: Settings) -> str:
    if not daemon_is_running(settings):
        try:
            socket.socket(socket.AF_UNIX).close()
        except OSError as error:
            raise diagnosis.socket_refused(settings, error) from None
        return "Unix sockets are allowed here."
    connection = Connection.open(settings)
    if connection is None:
        raise diagnosis.unresponsive(settings)
    connection.close()
    return f"{settings.socket} accepts connections."


def _daemon(settings: Settings) -> str:
    hello = calls.ask_if_running(settings, "hello", timeout=_CONNECT_SECONDS)
    if hello is None:
        diagnosis.refuse_start_in_sandbox(settings)
        return "Not running. `open` starts it."
    connection, must_replace = greet(settings, _CONNECT_SECONDS)
    if connection:
        connection.close()
    if must_replace:
        raise _problem(f"It is from an earlier installation (version {hello['version']}).", "Run `{cli} stop`.")
    return f"Version {hello['version']} runs as pid {hello['pid']}."


def _port(settings: Settings) -> str:
    if daemon_is_running(settings):
        status = calls.ask_if_running(settings, "status", timeout=_CONNECT_SECONDS, may_replace=False)
        return f"The page is served at {status['server']}." if status else "A daemon of another build holds it."
    if os.path.exists(settings.socket) and systemd.is_set_up():
        return "systemd holds it."
    try:
        socket.create_server(("127.0.0.1", settings.port or 0)).close()
    except OSError as error:
        remedy = "Unset PLANCANVAS_PORT, or choose another." if settings.port else SANDBOX_REMEDY
        raise _problem(f"Port {settings.port or 'of any number'} cannot be used: {error.strerror}.", remedy) from None
    return f"Port {settings.port} is free." if settings.port else "A free one is picked if the usual one is taken."


def _mermaid(settings: Settings) -> str:
    if settings.mermaid_url:
        return f"Diagrams load from {settings.mermaid_url}, or else from {'our copy' if is_bundled() else 'a CDN'}."
    if is_bundled():
        return "Bundled, so diagrams work offline."
    raise _problem(
        "Mermaid is not bundled, so diagrams load it from a CDN.",
        "Install plancanvas again with npm on PATH, or set PLANCANVAS_MERMAID_URL to a mirror.",
    )


def _browser() -> str:
    try:
        return f"Pages open with {browser_command()[0]}."
    except (Failure, ValueError) as reason:
        raise _problem(
            f"No browser can be opened: {reason}.", "Set BROWSER, or open the printed url yourself (over SSH: ssh -L)."
        ) from None


def _command() -> str:
    ours, older = shutil.which("plancanvas"), shutil.which("ecc-plan-canvas")
    if not ours or path_advice():
        raise _problem("`plancanvas` is not on PATH.", " ".join(path_advice()))
    if older and os.path.dirname(os.path.realpath(older)) != os.path.dirname(os.path.realpath(ours)):
        raise _problem(f"`ecc-plan-canvas` is {older}, another program.", f"Put {os.path.dirname(ours)} first on PATH.")
    return f"`plancanvas` is {ours}."


def _launcher() -> str:
    named = launcher.recorded()
    if not named:
        return "`setup` writes one for hooks and units."
    if named.get("home") != HOME:
        raise _problem(f"Hooks and units run another installation, {named.get('home')}.", "Run `{cli} setup`.")
    return f"Hooks and units run this installation through {launcher_path()}."


def _harness(harness: Harness) -> str:
    """Check that the harness is set up, either for this project or for the user."""
    if not is_present(harness, in_project=True):
        return "Not found on this machine."
    with suppress(Failure):
        return _scope(harness, in_project=True)
    return _scope(harness, in_project=False)


def _scope(harness: Harness, in_project: bool) -> str:
    remedy = f"Run `{{cli}} setup {harness.name}`."
    folder = harness.folder(in_project)
    try:
        for path, text in harness.own_files(in_project, "", Choices(gate=False)).items():
            found = path.read_text(encoding="utf-8", errors="replace")
            if path.name == "SKILL.md" and MARK in found and found != text:
                raise _problem(f"{path} is from another version.", remedy)
        path = folder / harness.hooks_file
        commands = our_commands(read_settings(path.read_text(encoding="utf-8-sig"))) if harness.hooks_file else None
    except FileNotFoundError:
        raise _problem(f"{path} is missing.", remedy) from None
    except (OSError, UnicodeError, LeftAlone) as error:
        raise _problem(f"{path} cannot be read. {error}", f"Correct it. {remedy}") from None
    if commands is not None and not any("hook stop" in command for command in commands):
        raise _problem(f"{path} has no stop hook of ours.", remedy)
    for program in set(filter(None, map(program_of, commands or ()))):
        if not shutil.which(os.path.expanduser(program)):
            raise _problem(f"Its hooks run {program}, which is not there or cannot be run.", remedy)
    return f"The skill and hooks are set up in {folder}. {_gate(harness, in_project, commands or [], remedy)}"


def _gate(harness: Harness, in_project: bool, commands: list[str], remedy: str) -> str:
    has_plugin = any((harness.folder(in_project) / path).exists() for path in gate_files(harness.name))
    if not has_plugin and not any("hook before-tool" in command for command in commands):
        return "The gate is left out."
    # Only the line that `setup` writes is run, since a project's settings may come from anyone.
    command = gate_command(BY_NAME if in_project else launcher_path(), "before-tool", harness.name)
    if not has_plugin and command not in commands:
        raise _problem("The gate's hook is from another version.", remedy)
    if not refuses_early_edit(command):
        raise _problem("The gate's hook fails, so it refuses nothing.", remedy)
    return "The gate refuses an early edit."
