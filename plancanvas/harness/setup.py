"""`setup`: installs and removes the skill, the hooks and the systemd units."""

import os
import re
import shlex
import shutil
import sysconfig
from contextlib import suppress
from functools import partial
from pathlib import Path

from plancanvas.commands.invocation import Invocation
from plancanvas.errors import Failure, Json
from plancanvas.harness import systemd
from plancanvas.harness.catalogue import CATALOGUE, CLAUDE_EXEMPTION, CODEX_EXEMPTION, Harness, shipped
from plancanvas.harness.edits import MARK, Editor, LeftAlone, member, read_settings
from plancanvas.harness.entries import BY_NAME, Choices, Hooks, our_commands
from plancanvas.host import launcher
from plancanvas.host.system import launcher_path

_EVERYTHING = Choices(gate=True, plan_mode=True)


def setup(call: Invocation) -> Json:
    options = call.arguments
    names = _targets(options["harness"], options["project"])
    _refuse_idle_flags(names, options)
    editor, todo = Editor(options["dry_run"]), []
    # A project's hooks are shared with other machines, so they run plancanvas by name. A user's hooks run the
    # launcher, because an editor's PATH may lack this installation's folder.
    program = BY_NAME if options["project"] else launcher_path()
    staying = [each for each in CATALOGUE.values() if each.name not in names and _is_used(each, options["project"])]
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
    todo += map(_advice_for_skipped, skipped)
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


def loop_permissions() -> list[str]:
    """Return Claude Code's rules for loading the skill, and for all that the skill allows during one turn."""
    allowed = next(line for line in shipped("SKILL.md").splitlines() if line.startswith("allowed-tools:"))
    return ["Skill(plan-canvas)", *re.findall(r"\w+\(.*?\)", allowed)]


def _refuse_idle_flags(names: list[str], options: Json) -> None:
    if options["allow_loop"] and "claude" not in names:
        raise Failure("usage", "--allow-loop is for Claude Code alone.", "Run `{cli} setup claude --allow-loop`.")
    if options["plan_mode"]:
        able = [name for name, harness in CATALOGUE.items() if _offers_plan_mode(harness, options["project"])]
        if not set(able) & set(names):
            raise Failure(
                "usage", f"--plan-mode is for {', '.join(able)}.", f"Run `{{cli}} setup {able[0]} --plan-mode`."
            )


def _offers_plan_mode(harness: Harness, in_project: bool) -> bool:
    has_hooks = harness.hooks(BY_NAME, _EVERYTHING) != harness.hooks(BY_NAME, Choices())
    return has_hooks or bool(_plan_mode_files(harness, in_project))


def _plan_mode_files(harness: Harness, in_project: bool) -> set[Path]:
    usual = harness.own_files(in_project, BY_NAME, Choices())
    return harness.own_files(in_project, BY_NAME, _EVERYTHING).keys() - usual.keys()


def _has_plan_mode(harness: Harness, in_project: bool) -> bool:
    if any(path.exists() for path in _plan_mode_files(harness, in_project)):
        return True
    with suppress(OSError, ValueError, LeftAlone):
        settings = read_settings((harness.folder(in_project) / harness.hooks_file).read_text(encoding="utf-8"))
        return any("hook plan-mode" in command for command in our_commands(settings.get("hooks")))
    return False


def _is_used(harness: Harness, in_project: bool) -> bool:
    """Return whether the harness is set up at least in part. Its settings may have been left alone."""
    return harness.is_set_up(in_project) or any((harness.folder(in_project) / path).exists() for path in harness.extras)


def _advice_for_skipped(change: Json) -> str:
    advice = f"{change['path']} was left alone. {change['reason']}"
    return f"{advice} Merge this into it by hand:\n{change['paste']}" if "paste" in change else advice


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
    in_project, is_removal = options["project"], options["remove"]
    folder = harness.folder(in_project)
    choices = Choices(not options["no_gate"], options["plan_mode"] or _has_plan_mode(harness, in_project))
    # A file without a text is removed.
    own: dict[Path, str | None] = dict.fromkeys(harness.own_files(in_project, program, _EVERYTHING))
    if is_removal:
        # Several harnesses read one copy of the skill, some through a link. It is kept for those that stay set up.
        shared = {os.path.realpath(other.skill(in_project)) for other in staying}
        own = {path: None for path in own if os.path.realpath(path) not in shared}
    else:
        own |= harness.own_files(in_project, program, choices)
    if harness.name == "codex" and (options["exempt_from_sandbox"] or is_removal):
        own[folder / "rules/plancanvas.rules"] = None if is_removal else f"# {MARK}.\n{CODEX_EXEMPTION}\n"
    for path, text in own.items():
        editor.own_file(harness.name, path, text)
    if harness.hooks_file:
        add = None if is_removal else partial(_add, harness, harness.hooks(program, choices), options)
        editor.settings_file(harness.name, folder / harness.hooks_file, add, _remove)


def _add(harness: Harness, hooks: Hooks, options: Json, settings: Json) -> None:
    if not harness.is_nested:
        settings.setdefault("version", 1)
    _merge_hooks(member(settings, "hooks", dict), hooks)
    if harness.name == "claude" and options["exempt_from_sandbox"]:
        _add_rules(settings, "sandbox", "excludedCommands", CLAUDE_EXEMPTION)
    if harness.name == "claude" and options["allow_loop"]:
        _add_rules(settings, "permissions", "allow", loop_permissions())


def _remove(settings: Json) -> None:
    if our_commands(settings.get("hooks")):
        _merge_hooks(member(settings, "hooks", dict), {})
        _drop_if_empty(settings, "hooks")
    if any(pattern in str(settings.get("sandbox")) for pattern in CLAUDE_EXEMPTION):
        _remove_rules(settings, "sandbox", "excludedCommands", CLAUDE_EXEMPTION)
    # Claude Code adds such rules one by one when the person allows a command for good. Only the whole set is ours.
    if all(rule in str(settings.get("permissions")) for rule in loop_permissions()):
        _remove_rules(settings, "permissions", "allow", loop_permissions())


def _merge_hooks(hooks: Json, wanted: Hooks) -> None:
    for event in [*wanted, *(event for event in hooks if event not in wanted and our_commands(hooks[event]))]:
        entries, missing = member(hooks, event, list), list(wanted.get(event, []))
        kept = []
        for entry in entries:
            if entry in missing:
                # An entry that is right stays in its place, since Codex's trust in a hook goes by its position.
                missing.remove(entry)
                kept.append(entry)
            elif not our_commands(entry):
                kept.append(entry)
            else:
                # The person may have put a hook of their own in the same group.
                others = [handler for handler in entry.get("hooks", []) if not our_commands(handler)]
                if others:
                    kept.append(entry | {"hooks": others})
        hooks[event] = kept + missing
        _drop_if_empty(hooks, event)


def _add_rules(settings: Json, section: str, name: str, rules: list[str]) -> None:
    present = member(member(settings, section, dict), name, list)
    present += [rule for rule in rules if rule not in present]


def _remove_rules(settings: Json, section: str, name: str, rules: list[str]) -> None:
    present = member(member(settings, section, dict), name, list)
    present[:] = [rule for rule in present if rule not in rules]
    _drop_if_empty(settings[section], name)
    _drop_if_empty(settings, section)


def _drop_if_empty(settings: Json, name: str) -> None:
    if not settings[name]:
        del settings[name]
