"""Words what an agent is told when its harness starts: the plans in progress, and those open for review."""

from __future__ import annotations

import json

from plancanvas.commands.checking import Judged, judge
from plancanvas.commands.invocation import Invocation
from plancanvas.errors import Failure, Json
from plancanvas.host.output import progress
from plancanvas.review.model import Phase
from plancanvas.store.database import Database
from plancanvas.store.reviews import load_review

MAX_PLANS = 5


def describe_plans(call: Invocation, database: Database, reviews: list[Json]) -> str:
    """Return the text for those of the reviews that are not done, or '' if there is none."""
    lines: list[str] = []
    for each in reviews:
        try:
            review = load_review(database, each["key"])
            state = _describe(judge(review, call.settings.state_dir)) if review else ""
        except Failure as failure:  # One damaged review must not hide the others.
            progress(str(failure))
            continue
        if state and len(lines) == MAX_PLANS:
            lines.append(call.filled("- and more, which `{cli} status` lists"))
            break
        if state:
            lines.append(f"{call.filled('- {file}', each['file'])}: {state}")
    if not lines:
        return ""
    closing = call.filled("Before you work on one of them, run `{cli} resume FILE`.")
    return "\n".join(["These plans are in plancanvas:", *lines, closing])


def _describe(judged: Judged) -> str:
    now = judged.standing
    if now.is_paused:
        return "paused by the person, so do not work on it"
    if now.stage == "review":
        return "open for review, and not approved" if now.phase is Phase.OPEN else ""
    if now.stage == "done":
        return ""
    words, tasks, terms = ["in progress"], now.validity.progress, now.terms_json()
    if tasks and tasks.total:
        words.append(f"{tasks.done} of {tasks.total} approved tasks done")
    if now.approval == "changed":
        words.append("differs from the approved text")
    # JSON keeps the person's words on this line, and apart from ours.
    if "sections" in terms:
        words.append(f"approved only in these sections: {json.dumps(terms['sections'], ensure_ascii=False)}")
    if "conditions" in terms:
        words.append(f"conditions: {json.dumps(terms['conditions'], ensure_ascii=False)}")
    return "; ".join(words)
