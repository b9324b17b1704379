"""`setup`: installs and removes the skill, the hooks and the systemd units."""

import os
import shlex
import shutil
import sysconfig
from functools import partial
from pathlib import Path

from plancanvas.commands.invocation import Invocation
from plancanvas.errors import Failure, Json
from plancanvas.harness import systemd
from plancanvas.harness.catalogue import CATALOGUE, CLAUDE_EXEMPTION, CODEX_EXEMPTION, OUR_HOOK, Harness
from plancanvas.harness.edits import MARK, Editor, member
from plancanvas.host import launcher
from plancanvas.host.system import launcher_path


def setup(call: Invocation) -> Json:
    options = call.arguments
    names = _targets(options["harness"], options["project"])
    if options["plan_mode"] and "claude" not in names:
        raise Failure("usage", "--plan-mode is for Claude Code alone.", "Run `{cli} setup claude --plan-mode`.")
    editor, todo = Editor(options["dry_run"]), []
    # A project's hooks are shared with other machines, so they run plancanvas by name. A user's hooks run the
    # launcher, because an editor's PATH may lack this installation's folder.
    program = "plancanvas" if options["project"] else launcher_path()
    staying = [each for each in CATALOGUE.values() if each.name not in names and each.is_set_up(options["project"])]
    for name in names:
        if name == "systemd":
            if options["remove"]:
                editor.remove_link(name, systemd.units_folder() / systemd.ENABLING_LINK)
            for path, text in systemd.units_for(call.settings, launcher_path()).items():
                editor.own_file(name, path, None if options["remove"] else text)
            todo.append(systemd.AFTER_REMOVAL if options["remove"] else systemd.AFTER_SETUP)
        else:
            _set_up(editor, CATALOGUE[name], program, options, staying)
            is_changed = any(
                each["for"] == name and each["action"] in ("created", "updated") for each in editor.changes
            )
            if is_changed and not options["remove"]:
                todo.append(CATALOGUE[name].todo)

    _keep_launcher(editor, names, options)
    if not options["remove"]:
        todo += path_advice()
    skipped = [change for change in editor.changes if change["action"] == "left alone"]
    todo += [f"{change['path']} was left alone. {change['reason']}" for change in skipped]
    status = "dry-run" if options["dry_run"] else "ok"
    if skipped:
        status = "incomplete"
    result: Json = {"status": status, "changes": editor.changes, "todo": todo}
    sandboxes = {name: CATALOGUE[name].sandbox for name in names if name != "systemd" and CATALOGUE[name].sandbox}
    return result | ({"ifSandboxed": sandboxes} if sandboxes and not options["remove"] else {})


def path_advice() -> list[str]:
    """Return advice if `plancanvas` will not be on PATH after this command. The skill runs it by name."""
    scripts = sysconfig.get_path("scripts")
    if not launcher.is_temporary():
        advice = f"Put {scripts} on PATH: the skill runs `plancanvas` by name."
        return [] if shutil.which("plancanvas") else [advice]
    lasting = os.pathsep.join(
        folder for folder in os.get_exec_path() if Path(folder).resolve() != Path(scripts).resolve()
    )
    advice = (
        "This copy is temporary, and the skill runs `plancanvas` by name. "
        f"Put {os.path.dirname(launcher_path())} on PATH, "
        f"or install it to stay: uv tool install {shlex.quote(launcher.installed_from() or '.')}"
    )
    return [] if shutil.which("plancanvas", path=lasting) else [advice]


def is_present(harness: Harness, in_project: bool = False) -> bool:
    """Return whether the harness seems to be installed on this machine, or used in this project."""
    # Most repositories have a .github folder, with or without Copilot.
    is_in_project = in_project and harness.name != "copilot" and harness.folder(True).is_dir()
    # Our own state folder stands in Claude's, with or without Claude.
    folder = harness.folder(False)
    is_in_home = folder.is_dir() and os.listdir(folder) != ["plan-canvas"]
    return is_in_project or is_in_home or shutil.which(harness.program) is not None


def our_commands(value: object) -> list[str]:
    """Return the commands of our hooks, wherever they stand in a harness's settings."""
    if isinstance(value, list):
        return [command for each in value for command in our_commands(each)]
    if not isinstance(value, dict):
        return []
    command = value.get("command")
    if isinstance(command, str):
        return [command] if OUR_HOOK.fullmatch(command) else []
    return our_commands(list(value.values()))


def _targets(given: list[str], in_project: bool) -> list[str]:
    known = [*CATALOGUE, "systemd"]
    unknown = [name for name in given if name not in known]
    if unknown:
        raise Failure("usage", f"There is no harness {unknown[0]!r}.", f"Name any of: {', '.join(known)}.")
    names = list(dict.fromkeys(given)) or [name for name in CATALOGUE if is_present(CATALOGUE[name], in_project)]
    if not names:
        raise Failure(
            "no-harness", "No agent harness was found.", f"Name yours: `{{cli}} setup {'|'.join(CATALOGUE)}`."
        )
    return names


def _keep_launcher(editor: Editor, names: list[str], options: Json) -> None:
    """Write or remove the launcher, which exists for as long as a hook or unit of the user's runs it."""
    served = ["systemd"] if options["project"] else names
    done = [each["for"] for each in editor.changes if each["for"] in served and each["action"] != "left alone"]
    if done and not options["remove"]:
        editor.own_file(done[0], Path(launcher_path()), launcher.launcher_text(), launcher.MODE)
    elif done:
        users = {name for name, harness in CATALOGUE.items() if harness.is_set_up(False)}
        if systemd.is_set_up():
            users.add("systemd")
        if options["dry_run"]:
            # A dry run has removed nothing, so these still look set up.
            users -= set(done)
        if not users:
            editor.own_file(done[0], Path(launcher_path()), None)


def _set_up(editor: Editor, harness: Harness, program: str, options: Json, staying: list[Harness]) -> None:
    folder = harness.folder(options["project"])
    own = harness.own_files(options["project"], program)
    if options["remove"]:
        # Several harnesses read one copy of the skill, which is kept for those that stay set up.
        for other in staying:
            own.pop(other.skill(options["project"]), None)
    if harness.name == "codex" and (options["exempt_from_sandbox"] or options["remove"]):
        own[folder / "rules/plancanvas.rules"] = f"# {MARK}.\n{CODEX_EXEMPTION}\n"
    for path, text in own.items():
        editor.own_file(harness.name, path, None if options["remove"] else text)
    if harness.hooks_file:
        editor.settings_file(harness.name, folder / harness.hooks_file, partial(_merge, harness, program, options))


def _merge(harness: Harness, program: str, options: Json, settings: Json) -> None:
    """Add our hooks and sandbox exemption to a harness's settings, or remove them."""
    had_plan_mode = any("hook plan-mode" in command for command in our_commands(settings.get("hooks")))
    wanted = {} if options["remove"] else harness.hooks(program, options["plan_mode"] or had_plan_mode)
    if wanted and not harness.is_nested:
        settings.setdefault("version", 1)
    if wanted or our_commands(settings.get("hooks")):
        _merge_hooks(member(settings, "hooks", dict), wanted)
        _drop_if_empty(settings, "hooks")
    if harness.name == "claude" and (options["exempt_from_sandbox"] or options["remove"]):
        _merge_exemption(settings, options["remove"])


def _merge_hooks(hooks: Json, wanted: Json) -> None:
    for event in [*wanted, *(event for event in hooks if event not in wanted and our_commands(hooks[event]))]:
        entries = member(hooks, event, list)
        if event in wanted and [entry for entry in entries if our_commands(entry)] == [wanted[event]]:
            continue
        for entry in [entry for entry in entries if our_commands(entry)]:
            # The person may have put a hook of their own in the same group.
            others = [handler for handler in entry.get("hooks", []) if not our_commands(handler)]
            if others:
                entry["hooks"] = others
            else:
                entries.remove(entry)
        if event in wanted:
            entries.append(wanted[event])
        _drop_if_empty(hooks, event)


def _merge_exemption(settings: Json, is_removal: bool) -> None:
    if is_removal and not any(pattern in str(settings.get("sandbox")) for pattern in CLAUDE_EXEMPTION):
        return
    sandbox = member(settings, "sandbox", dict)
    patterns = member(sandbox, "excludedCommands", list)
    if is_removal:
        patterns[:] = [pattern for pattern in patterns if pattern not in CLAUDE_EXEMPTION]
    else:
        patterns += [pattern for pattern in CLAUDE_EXEMPTION if pattern not in patterns]
    _drop_if_empty(sandbox, "excludedCommands")
    _drop_if_empty(settings, "sandbox")


def _drop_if_empty(settings: Json, name: str) -> None:
    if not settings[name]:
        del settings[name]
