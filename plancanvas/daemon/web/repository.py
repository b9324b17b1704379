"""What the shell asks of the plan's repository. Only the reviewer's secret opens these, never the frame's."""

import asyncio
import os
from typing import TYPE_CHECKING

from plancanvas.daemon.service import repository
from plancanvas.daemon.web import wire
from plancanvas.daemon.web.base import Handler
from plancanvas.errors import Failure
from plancanvas.review.fields import Fields, parse_json
from plancanvas.textfile import format_of

if TYPE_CHECKING:
    from plancanvas.repo.references import Reference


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
            self.write(dict(await asyncio.to_thread(_code, repository.root_of(live), path, line)))
        except Failure as failure:
            self.write(dict(wire.Code(path=path, error=wire.trouble(failure))))


class Audit(Handler):
    async def post(self, key: str) -> None:
        live = self.review_for_reviewer(key)
        try:
            audit = await repository.audit(live)
            others = await repository.other_worktrees(live) if "note" in audit else []
            self.write(audit | {"otherWorktrees": others})
        except Failure as failure:
            self.write(dict(wire.Audit(planned=[], unplanned=[], untouched=[], error=wire.trouble(failure))))


def _shown(reference: "Reference", document: str | None) -> wire.Reference:
    return wire.Reference(
        span=reference.mention.span,
        text=reference.mention.text,
        status=reference.status,
        path=reference.path,
        lines=reference.lines,
        symbol=reference.mention.symbol,
        candidates=list(reference.candidates),
        lacks=reference.lacks,
        nearest=reference.nearest,
        document=document,
    )


def _code(root: str, asked: str, line: int) -> wire.Code:
    # The renderer is slow to import, and the daemon starts without it.
    from plancanvas.render.chat import render_outside_document
    from plancanvas.render.code import coloured_around, language_of
    from plancanvas.repo.reading import entries_of, shown_path, text_of

    path = shown_path(root, asked)
    if os.path.isdir(os.path.join(root, path)):
        return wire.Code(path=path, entries=entries_of(root, path))
    text = text_of(root, path)
    code = wire.Code(path=path, lines=coloured_around(text, language_of(path), line))
    if format_of(path) == "markdown":
        code["html"] = render_outside_document(text)
    return code
