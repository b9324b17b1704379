"""The plan as it would be with the edits that the person has yet to send."""

from typing import TYPE_CHECKING

from plancanvas.daemon.service import editing
from plancanvas.daemon.service.intake import completed_content
from plancanvas.daemon.web import wire
from plancanvas.daemon.web.api import Upload
from plancanvas.errors import Failure
from plancanvas.review.batch import read_item
from plancanvas.review.fields import Fields, parse_json
from plancanvas.review.messages import Comment

if TYPE_CHECKING:
    from plancanvas.compare.segments import Segmented
    from plancanvas.render.document import Document


class Preview(Upload):
    async def post(self, key: str) -> None:
        """It takes `items` as in a batch, and the uids of some that have been `sent`. It stores nothing."""
        request, live = Fields(parse_json(self.body()), "The request"), self.existing_review(key)
        if not (revision := live.revisions.find(request.name("sha256"), likely=request.optional("revision", int))):
            raise Failure("bad-request", "This plan has no such text.", "Reload the page.")
        comments = editing.sent_edits(live, request.each("sent", str))
        for posted in map(read_item, request.entries("items", "Item")):
            origin = posted.revision or revision
            if isinstance(content := await completed_content(live, posted, origin), Comment):
                comments[posted.uid] = (origin, content)
        result = await editing.edited(live, comments, revision)
        after, before = await editing.rendered(live, result, revision), await live.revisions.document(revision)
        shown = await live.revisions.segmented(revision)
        tracked = await live.revisions.in_thread(lambda: _tracked(shown, before, after))
        self.write(dict(wire.Preview(editedSha256=result.snapshot.sha256, troubles=result.troubles, tracked=tracked)))


def _tracked(shown: "Segmented", before: "Document", after: "Document") -> wire.Tracked:
    """Compared backwards, since the page holds the text without the edits and marks what differs in that."""
    from plancanvas.compare.carry import Comparison
    from plancanvas.compare.changes import list_changes
    from plancanvas.compare.segments import Segmented
    from plancanvas.daemon.web.marks_push import blocks_needed_for

    edited = Segmented(after.source.text, after.source.format, after if after.source.format != "html" else None)
    comparison = Comparison(edited, shown)
    changes = list_changes(comparison, shows_moves=False)
    states = {task.line: task.state for task in before.tasks}
    wanted = {task.line: task.state for task in after.tasks}
    pairs = [
        (edited.segments[old].first, shown.segments[new].first) for old, new in comparison.alignment.forward.items()
    ]
    ticks = [(line, wanted[then]) for then, line in pairs if states.get(line, "") != wanted.get(then, "") != ""]
    return wire.Tracked(changes=changes, oldBlocks=blocks_needed_for(changes, after.blocks), ticks=ticks)
