"""`refs` and `audit`, which compare a plan with its repository. They need no daemon, and with `--base` no review."""

import os

from plancanvas.checks.all_checks import run_checks
from plancanvas.checks.audit import audit
from plancanvas.checks.files import RepositoryFiles, require_repository
from plancanvas.checks.line_of_work import approved_start, other_worktrees, require_same_worktree
from plancanvas.checks.mentions import mentions_in
from plancanvas.checks.report import audit_markdown
from plancanvas.checks.working_tree import WorkingTree
from plancanvas.commands.guidance import describe_missing
from plancanvas.commands.invocation import Invocation
from plancanvas.commands.offline import stored_review
from plancanvas.commands.opening import project_of, read_following_moves
from plancanvas.compare.segments import Segmented
from plancanvas.errors import Failure, Json
from plancanvas.host.git import repository_of
from plancanvas.plan.assets import Surroundings
from plancanvas.plan.file import plan_text
from plancanvas.review.folder_text import is_joined
from plancanvas.review.formats import format_of
from plancanvas.review.start import Start

_AFTER_AUDIT = {
    "as-planned": "The files that changed are those that the plan names. That is no proof that the work is done.",
    "differs": "In your report, explain each file that is untouched, has `despite`, or is unplanned with no `kind`.",
}


def refs(call: Invocation) -> Json:
    content = read_following_moves(call)
    around = Surroundings.of(call.file, project_of(call), call.settings.state_dir)
    try:
        require_repository(around)
        source = _source(call.file, content)
        findings = run_checks(mentions_in(source), around, RepositoryFiles(around.root).with_untracked())
        found = [finding.to_json(call.file, source) for finding in findings]
    except Failure as failure:
        return {"references": [], "note": f"Nothing was looked up. {failure}"}
    missing = sum(each["status"] == "missing" for each in found)
    return {"references": found} | ({"next_step": describe_missing(missing)} if missing else {})


def audit_plan(call: Invocation) -> Json | str:
    result = audit_json(call)
    call.exit_code = int(call.arguments["strict"] and result["status"] == "differs")
    return audit_markdown(result, os.path.basename(call.file)) if call.arguments["format"] == "md" else result


def audit_json(call: Invocation) -> Json:
    result = _since_approval(call) if call.arguments["base"] is None else _since_ref(call, call.arguments["base"])
    return result | {"next_step": _AFTER_AUDIT[result["status"]]}


def _since_approval(call: Invocation) -> Json:
    review, state_dir = stored_review(call), call.settings.state_dir
    around = Surroundings.of(call.file, review.project if review else project_of(call), state_dir)
    require_repository(around)
    start = approved_start(review)
    assert review and review.approval
    require_same_worktree(around.root, repository_of(os.getcwd()))
    # The approved text is audited, because an agent could write what it has done into the plan.
    return _audit(review.approval.snapshot.content, around, start, (call.file, *review.former_files, state_dir))


def _since_ref(call: Invocation, ref: str) -> Json:
    content = read_following_moves(call)
    around, here = Surroundings.of(call.file, project_of(call), call.settings.state_dir), repository_of(os.getcwd())
    require_repository(around)
    if here != around.root and here in other_worktrees(around.root):
        plan, folder = (path.replace(around.root, here, 1) for path in (around.plan, around.folder))
        around = Surroundings(plan, folder, here, "")
    return _audit(content, around, ref, (around.plan, call.settings.state_dir))


def _audit(content: bytes, around: Surroundings, since: Start | str, own: tuple[str, ...]) -> Json:
    return audit(mentions_in(_source(around.plan, content)), around, WorkingTree(around.root), since, own)


def _source(plan: str, content: bytes) -> Segmented:
    return Segmented(plan_text(content), "folder" if is_joined(content) else format_of(plan))
