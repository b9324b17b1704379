"""`open`."""

from __future__ import annotations

import os

from plancanvas.client import calls
from plancanvas.commands.invocation import Invocation
from plancanvas.errors import Failure, Json
from plancanvas.planfile import read_plan

PLANS_FOLDER = ".claude/plans"
_AWAIT = "Run `{cli} await {file} --compact` and leave it running until the person answers."
_FEEDBACK_WAITS = "The person has sent feedback that no agent has received: run `{cli} await {file}` to read it."
_APPROVED = "The person has approved this very plan before. To hear from them again, run `{cli} await {file}`."


def open_plan(call: Invocation, overrides: Json | None = None) -> Json:
    if not call.file:
        call.use_file(_newest_plan())
    # The daemon reads it too, but none should be started for a bad file.
    read_plan(call.file)
    params = {"file": call.file, "project": _project(call.file), "reopen": call.arguments.get("reopen", False)}
    result = calls.ask(call.settings, "open", params | (overrides or {}) | calls.identity())
    if result["status"] == "user-ended":
        result["next_step"] = (
            "The person ended this review: do not implement the plan or reopen it. "
            "Only if they ask, run `{cli} open {file} --reopen`."
        ) + f" {_FEEDBACK_WAITS}" * ("pending" in result)
        return result
    launch_url = result.pop("launchUrl")
    then = _APPROVED if result.get("approval") == "approved" else _AWAIT
    then = _FEEDBACK_WAITS if "pending" in result else then
    if launch_url is None:
        return result | _not_opened("it is already open in a tab", then)
    try:
        if call.arguments.get("no_open"):
            raise Failure("no-open", "--no-open was given")
        _launch(launch_url)
    except Failure as reason:
        return result | _not_opened(str(reason), f"Give the person the url, and never visit it yourself. {then}")
    return result | {"browser": "opened", "next_step": then}


def _not_opened(reason: str, next_step: str) -> Json:
    return {"browser": "not opened", "browserReason": reason, "next_step": next_step}


def _launch(url: str) -> None:
    from plancanvas.client.launch import start_briefly
    from plancanvas.system import browser_command, sandbox_signs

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


def _newest_plan() -> str:
    names = os.listdir(PLANS_FOLDER) if os.path.isdir(PLANS_FOLDER) else []
    plans = [os.path.join(PLANS_FOLDER, name) for name in names if name.endswith(".plan.md")]
    if newest := max(filter(os.path.isfile, plans), key=os.path.getmtime, default=None):
        return newest
    raise Failure(
        "no-plan",
        f"There is no {PLANS_FOLDER}/*.plan.md in {os.getcwd()}.",
        "Ask the person which plan to review, then run `{cli} open FILE`.",
    )


def _project(file: str) -> str:
    """The repository that holds the plan, or else the folder that the agent works in."""
    folder = os.path.dirname(file)
    while folder != "/" and not os.path.exists(os.path.join(folder, ".git")):
        folder = os.path.dirname(folder)
    if folder != "/":
        return folder
    outside_plans, found, _ = file.rpartition(f"/{PLANS_FOLDER}/")
    return outside_plans if found and outside_plans != os.path.expanduser("~") else os.getcwd()
