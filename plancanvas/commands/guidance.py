"""What `await` tells the agent to do next."""

from __future__ import annotations

import shlex

from plancanvas.errors import Json

# A file, since a shell runs what stands in backticks, and permission rules do not cover a here-document.
_REPLIES = 'where REPLIES is a JSON file of [{"to"?: ID, "text"}]'
ANSWER_AND_WAIT = f"`{{cli}} await {{file}} --batch REPLIES`, {_REPLIES}"
_ANSWER = "`{cli} reply {file} 'TEXT'`"
_STOP = "Do not implement the plan or reopen the review"


def after_await(result: Json, file_exists: bool) -> str:
    news = "The plan has moved to {file}. " * ("movedTo" in result)
    news += "The plan is no longer at {file}. " * ("items" in result and not file_exists)
    news += "The plan was saved while you waited: read it again, and keep what changed. " * ("savedMeanwhile" in result)
    return news + _after_status(result, file_exists)


def _after_status(result: Json, file_exists: bool) -> str:
    match result["status"]:
        case "feedback":
            repeated = any(item.get("redelivered") for item in result["items"])
            return _after_feedback(result) + " You may have seen the redelivered items before." * repeated
        case "ended" if "awaitsEdits" in result:
            return "The person's approval stands once their edits are in the plan. Run `{cli} apply {file}`."
        case "ended" if result["endedBy"] == "user" and "approval" in result:
            return "The person ended the review, and their approval of the plan stands. Do not reopen the review."
        case "ended" if result["endedBy"] == "user":
            return f"The person ended the review. {_STOP} unless they ask."
        case "ended":
            return "You ended this review. To have it reviewed again, run `{cli} open {file}`."
        case "superseded":
            return "A newer await has taken over and will get the feedback. Do not run this one again."
        case "missing" if "folder" in result:
            return "That is one document of a folder that is under review. Run `{cli} await {file}`."
        case "missing" if file_exists:
            return "This plan has not been opened. Run `{cli} open {file}`."
        case "missing":
            return "The file does not exist. Write the plan, then run `{cli} open {file}`."
    if "awaitsEdits" in result:
        return "The person has approved the plan with edits of their own. Run `{cli} apply {file}`."
    if "approval" in result:
        return "Nothing more has come, and the plan is approved. Run `{cli} end {file}` and `{cli} check {file}`."
    if "note" in result:
        return "Nothing is lost. If the review is to go on, run `{cli} await {file}` again."
    return "No feedback yet. Run `{cli} await {file}` again."


def left_in_words(ids: list[str]) -> str:
    return f"The person sees no reply under these comments, and no edit to their text: {', '.join(ids)}."


def missing_in_words(count: int) -> str:
    return f"The person sees {count} reference(s) marked as not found: correct each, or say that the plan creates it."


def before_waiting(ids: list[str]) -> Json:
    return {
        "status": "waiting",
        "note": "Your replies were posted. It has not waited yet.",
        "unaddressed": ids,
        "next_step": f"{left_in_words(ids)} Answer each: run {ANSWER_AND_WAIT}. Or run `{{cli}} await {{file}}`.",
    }


def with_flags(next_step: str, flags: str) -> str:
    """An agent copies the command as it stands, so it must keep the way of waiting that was chosen."""
    return next_step.replace("await {file}", f"await {{file}} {flags}".rstrip())


def after_silence(has_replies: bool, batch_file: str) -> Json:
    """The result where the daemon has not answered in time."""
    again = "Run `{cli} await {file}` again"
    if batch_file:
        again = f"Run `{{cli}} await {{file}} --batch {shlex.quote(batch_file)}` again, which posts nothing twice"
    elif has_replies:
        again = "Your replies may be unposted: send them again unless `{cli} history {file}` has them. " + again
    return {
        "status": "waiting",
        "note": "The daemon did not answer in time.",
        "next_step": f"Nothing that the person sent is lost. {again}. If this repeats, run `{{cli}} doctor`.",
    }


def _after_feedback(result: Json) -> str:
    items, ended_by = result["items"], result.get("endedBy")
    verdicts = [item["verdict"] for item in items if item["kind"] == "verdict"]
    if verdicts[-1:] == ["approve"]:
        approval = next(item for item in reversed(items) if item["kind"] == "verdict")
        others = [item for item in items if item["id"] not in approval.get("edits", ())]
        has_notes = any(item["kind"] != "verdict" or item["text"] for item in others)
        wrote_since = items[-1]["kind"] != "verdict"
        return (
            "The person approved the plan"
            + " with edits of their own" * ("edits" in approval)
            + (", and wrote more afterwards: read that first. Unless it says to wait, run" if wrote_since else ". Run")
            + " `{cli} apply {file}`, which makes them, then" * ("awaitsEdits" in result)
            + " `{cli} end {file}` and `{cli} check {file}`, and if that passes, implement it without asking again"
            + (", carrying out their comments as you do." if has_notes else ".")
            + " They left the questions in `unanswered` open: say what you assume." * ("unanswered" in approval)
        )
    if "awaitsEdits" in result:
        return "Read this. Unless it says to wait, run `{cli} apply {file}`: the plan is approved once that has run."
    if "approval" in result and ended_by != "agent":
        return (
            "The plan is approved already, and an edit would void that. Unless this says to wait or to change it, "
            f"answer with {_ANSWER}, run `{{cli}} end {{file}}` and implement it."
        )
    if ended_by == "user" and verdicts[-1:] == ["request-changes"]:
        return f"The person ended the review and wants changes: stop implementing. {_STOP}. Answer in your chat."
    if ended_by == "user":
        return f"The person sent this and ended the review. {_STOP}. Run `{{cli}} end {{file}}`; answer in your chat."
    if ended_by:
        halt = "They want changes: stop implementing. " if verdicts else ""
        return (
            f"The person wrote this after you ended the review. {halt}Answer with {_ANSWER}; "
            "to have the plan reviewed again, run `{cli} open {file} --reopen`."
        )
    if verdicts:
        opening = "The plan is not approved. Edit the file as asked (the page follows)."
    elif any(item.get("lapsedApproval") for item in items):
        opening = "The plan is not approved as it is now, and the page asks the person again. Say what changed."
    else:
        opening = "Edit the file if they ask for a change (the page follows)."
    if any("suggestion" in item for item in items):
        opening = f"First run `{{cli}} apply {{file}}`, which makes each `suggestion` exactly. {opening}"
    has_comments = any(item["kind"] == "annotation" for item in items)
    return f"{opening} Then answer{' each comment' * has_comments} and wait: run {ANSWER_AND_WAIT}."
