"""Where the comments stand in a revision, and what changed since another, as the page is told."""

from plancanvas.compare.changes import Change, inline_diff, list_changes
from plancanvas.daemon.service.live_review import LiveReview
from plancanvas.daemon.service.placements import Pin, Placement
from plancanvas.daemon.web import wire
from plancanvas.render.document import Block
from plancanvas.render.plan import source_blocks

MAX_QUOTE_CHARS = 2_000


async def marks(live: LiveReview, revision: int, base: int, as_source: bool, pins: dict[str, Pin]) -> wire.MarksPush:
    revisions = live.revisions
    placed = await live.placements.place(pins.values(), revision)
    placements = await revisions.in_thread(lambda: {name: _placement(placed[pin]) for name, pin in pins.items()})
    changes: list[Change] = []
    old_blocks: list[Block] = []
    if base != revision:
        comparison = await revisions.comparison(base, revision)
        changes = await revisions.derived("changes", [base, revision], lambda: list_changes(comparison))
        old_blocks = await shown_blocks(live, base, as_source)
    return wire.MarksPush(
        type="marks",
        revision=revision,
        sha256=revisions.sha256(revision),
        base=base,
        baseSha256=revisions.sha256(base),
        source=as_source,
        placements=placements,
        changes=changes,
        oldBlocks=_needed_for(changes, old_blocks),
    )


async def shown_blocks(live: LiveReview, revision: int, as_source: bool) -> list[Block]:
    if not as_source:
        return (await live.revisions.document(revision)).blocks
    source = live.revisions.source(revision)
    return await live.revisions.derived("lines", [revision], lambda: source_blocks(source))


def _placement(placement: Placement) -> wire.Placement:
    shown = wire.Placement(state=placement.state, span=placement.span)
    if shown["state"] == "changed":
        shown["diff"] = inline_diff(placement.then[:MAX_QUOTE_CHARS], placement.now[:MAX_QUOTE_CHARS])
    return shown


def _needed_for(changes: list[Change], old_blocks: list[Block]) -> list[tuple[str, int]]:
    """The old blocks that hold removed text, or a diagram as it was."""
    removed, edited = set[int](), set[int]()
    for change in changes:
        if change["kind"] == "removed" or change["edits"]:
            first, last = change["was"]
            (removed if change["kind"] == "removed" else edited).update(range(first, last + 1))
    return [
        (content.html, first)
        for first, last, content in old_blocks
        if not removed.isdisjoint(range(first, last + 1))
        or ("data-diagram=" in content.html and not edited.isdisjoint(range(first, last + 1)))
    ]
