"""Answers the shell's questions about the plan's repository. These need the reviewer's secret, never the frame's."""

import os
from functools import partial
from typing import cast

from plancanvas.checks.audit_groups import group_files
from plancanvas.checks.finding import Finding
from plancanvas.checks.reading import entries_of, shown_path, text_of
from plancanvas.daemon.live import repository
from plancanvas.daemon.live.live_review import LiveReview
from plancanvas.daemon.web import wire
from plancanvas.daemon.web.base import Handler
from plancanvas.errors import Failure, Json
from plancanvas.jobs import showing
from plancanvas.jobs.runner import in_thread
from plancanvas.review.fields import Fields, parse_json
from plancanvas.review.formats import format_of


class References(Handler):
    async def post(self, key: str) -> None:
        live, request = self.review_for_reviewer(key), Fields(parse_json(self.request.body), "The request")
        sha256, root = request.name("sha256"), live.assets.around.root
        revision = live.revisions.find(sha256)
        found = await repository.references(live, revision) if revision else []
        parts = live.revisions.source(revision).parts if revision else []
        documents = {part.file_in(live.review.file): part.path for part in parts}
        shown = [_shown(each, documents.get(f"{root}/{each.path}")) for each in found]
        self.write(dict(wire.References(sha256=sha256, references=shown)))


class Code(Handler):
    async def post(self, key: str) -> None:
        live, request = self.review_for_reviewer(key), Fields(parse_json(self.request.body), "The request")
        path, line = request.name("path"), request.optional("line", int) or 1
        try:
            self.write(dict(await _code(live, path, line)))
        except Failure as failure:
            self.write(dict(wire.Code(path=path, error=wire.error_info(failure))))


class Audit(Handler):
    async def post(self, key: str) -> None:
        live = self.review_for_reviewer(key)
        try:
            audit = await repository.audit(live)
            others = await repository.other_worktrees(live) if "note" in audit else []
            self.write(dict(_audit(audit["planned"], audit["unplanned"], audit["untouched"], others)))
        except Failure as failure:
            self.write(dict(_audit([], [], [], []), error=wire.error_info(failure)))


def _audit(planned: list[Json], unplanned: list[Json], untouched: list[Json], other_worktrees: list[str]) -> wire.Audit:
    groups, touched = group_files(planned, unplanned), planned + unplanned
    summary = wire.AuditSummary(
        changed=len(touched),
        surprises=len(groups.surprises),
        added=sum(entry.get("added", 0) for entry in touched),
        removed=sum(entry.get("removed", 0) for entry in touched),
    )
    audit = {**groups._asdict(), "summary": summary, "untouched": untouched, "otherWorktrees": other_worktrees}
    return cast(wire.Audit, audit)


def _shown(finding: Finding, document: str | None) -> wire.Reference:
    return wire.Reference(
        span=finding.span,
        text=finding.text,
        status=finding.status,
        path=finding.path,
        lines=finding.lines,
        symbol=finding.symbol,
        candidates=list(finding.candidates),
        lacks=finding.lacks,
        nearest=finding.nearest,
        document=document,
    )


async def _code(live: LiveReview, asked: str, line: int) -> wire.Code:
    root = repository.root_of(live)
    path = await in_thread(shown_path, root, asked)
    if os.path.isdir(os.path.join(root, path)):
        return wire.Code(path=path, entries=await in_thread(entries_of, root, path))
    text, is_markdown = await in_thread(text_of, root, path), format_of(path) == "markdown"
    lines, html = await live.side_jobs.work(partial(showing.repository_file, path, text, line, is_markdown))
    return wire.Code(path=path, lines=lines, html=html) if is_markdown else wire.Code(path=path, lines=lines)
