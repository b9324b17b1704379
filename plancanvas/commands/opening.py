"""`open`."""

from __future__ import annotations

import os
import shlex

from plancanvas.client import calls
from plancanvas.commands import reach
from plancanvas.commands.guidance import missing_in_words
from plancanvas.commands.invocation import STDIN, Invocation, plan_path
from plancanvas.errors import Failure, Json
from plancanvas.host.git import repository_of
from plancanvas.host.settings import is_kept_copy
from plancanvas.host.system import real_path
from plancanvas.plan.file import read_plan

MAX_MISSING = 20
PLANS_FOLDER = ".claude/plans"
_AWAIT = "Run `{cli} await {file} --compact` and leave it running until the person answers."
_FEEDBACK_WAITS = "The person has sent feedback that no agent has received: run `{cli} await {file}` to read it."
_APPROVED = "The person has approved this very plan before. To hear from them again, run `{cli} await {file}`."

_ENDED = (
    "The person ended this review: do not implement the plan or reopen it. "
    "Only if they ask, run `{cli} open {file} --reopen`."
)
_ENDED_APPROVED = "The person approved this very plan and ended the review. `{cli} check {file}` confirms it."


def open_plan(call: Invocation, overrides: Json | None = None) -> Json:
    choice = _choose(call)
    result = _open(call, overrides)
    if choice:
        result |= {
            "file": call.file,
            "chosen": choice["chosen"],
            "next_step": f"{choice['note']} {result['next_step']}",
        }
    # Only now, so that the browser does not wait for it. Plan mode has no turn in which to mend the plan.
    may_be_mended = result["status"] == "open" and result["approval"] != "approved" and not overrides
    if may_be_mended and (missing := _missing(call)):
        result |= {
            "missing": missing[:MAX_MISSING],
            "next_step": f"{missing_in_words(len(missing))} {result['next_step']}",
        }
    if "maybeFrom" in result:
        result["next_step"] = f"{origin_in_words(result['maybeFrom'])} Otherwise: {result['next_step']}"
    if os.path.isdir(call.file) and (warning := _folder_warning(call.file)):
        result["warning"] = f"{result.get('warning', '')} {warning}".strip()
    return result


def origin_in_words(old_file: str) -> str:
    return (
        f"A new review was started, but this may be the plan that was reviewed as {old_file}. "
        f"If it is, run `{{cli}} open {{file}} --from {shlex.quote(old_file)}` to continue that review."
    )


def _open(call: Invocation, overrides: Json | None) -> Json:
    # The daemon reads it too, but none should be started for a bad file.
    read_where_it_is(call)
    params = {"file": call.file, "project": project_of(call), "reopen": call.arguments.get("reopen", False)}
    params |= {"publicUrl": call.settings.public_url, "link": call.link}
    if call.arguments.get("from"):
        params["from"] = real_path(plan_path(call.arguments["from"]))
    result = calls.ask(call.settings, "open", params | (overrides or {}) | calls.identity())
    if result["status"] == "user-ended":
        ending = _ENDED_APPROVED if result.get("approval") == "approved" else _ENDED
        result["next_step"] = ending + f" {_FEEDBACK_WAITS}" * ("pending" in result)
        return result
    launch_url, is_public = result.pop("launchUrl"), result.pop("isPublic")
    if call.arguments.get("qr"):
        reach.draw_code(result["url"], is_public)
    then = _APPROVED if result.get("approval") == "approved" else _AWAIT
    then = _FEEDBACK_WAITS if "pending" in result else then
    if launch_url is None:
        return result | _not_opened("it is already open in a tab", then)
    try:
        if call.arguments.get("no_open"):
            raise Failure("no-open", "--no-open was given")
        _launch(launch_url)
    except Failure as reason:
        way = {} if is_public else reach.way_to(result["url"])
        if way:
            result["reach"], then = way, f"{reach.in_words(way)} Pass that on. {then}"
        return result | _not_opened(str(reason), f"Give the person the url, and never visit it yourself. {then}")
    return result | {"browser": "opened", "next_step": then}


def _missing(call: Invocation) -> list[Json]:
    if not repository_of(project_of(call)):
        return []
    missing: list[Json] = calls.ask(call.settings, "missing", {"file": call.file})["references"]
    return missing


def _not_opened(reason: str, next_step: str) -> Json:
    return {"browser": "not opened", "browserReason": reason, "next_step": next_step}


def _launch(url: str) -> None:
    from plancanvas.client.launch import start_briefly
    from plancanvas.host.system import browser_command, sandbox_signs

    if "children-die" in sandbox_signs():
        raise Failure("sandboxed", "this sandbox would end the browser along with the command")
    try:
        command = browser_command()
        has_slot = any("%s" in word for word in command)
        status = start_briefly([word.replace("%s", url) for word in command] if has_slot else [*command, url])
    except (OSError, ValueError) as error:
        raise Failure("no-launcher", f"the browser could not be started: {error}") from None
    if status:
        raise Failure("no-launcher", f"{command[0]} failed with the exit status {status}")


def _choose(call: Invocation) -> Json:
    """Sets the plan where no path was given. Returns what `open` then adds to its result."""
    if call.arguments.get("file") in STDIN:
        from plancanvas.commands.piped import keep_piped

        call.use_file(keep_piped(call.settings, call.piped_plan()))
        return {"chosen": "stdin", "note": "The text is kept in {file}. To revise it, edit that file."}
    if call.file:
        return {}
    from plancanvas.commands.finding import newest_plan

    path, pattern = newest_plan()
    call.use_file(path)
    return {"chosen": pattern, "note": f"It chose {{file}}, the newest of {pattern}."}


def _folder_warning(folder: str) -> str:
    from plancanvas.plan.folder import links_leading_out

    links = links_leading_out(folder)
    return f"These are links that lead out of the folder, so they are not under review: {', '.join(links)}." * bool(
        links
    )


def read_where_it_is(call: Invocation) -> bytes:
    """The plan. If it has moved and has a review, `call.file` follows it."""
    if not os.path.lexists(call.file):
        from plancanvas.plan.moves import locate
        from plancanvas.store.database import Database

        if (database := Database.for_reading(call.settings.database)) and (found := locate(database, call.file)):
            call.file = found[1]
    return read_plan(call.file)


def project_of(call: Invocation) -> str:
    """The repository that holds the plan, or else the folder that the agent works in."""
    if is_kept_copy(call.settings.state_dir, call.file):
        return os.getcwd()
    outside_plans, found, _ = call.file.rpartition(f"/{PLANS_FOLDER}/")
    is_in_project = found and outside_plans != os.path.expanduser("~")
    return repository_of(call.file) or (outside_plans if is_in_project else os.getcwd())
