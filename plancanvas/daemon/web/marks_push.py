"""Where the comments stand in a revision, and what changed since another, as the page is told."""

from typing import Literal

from plancanvas.compare.changes import Change, inline_diff
from plancanvas.daemon.service.live_review import LiveReview
from plancanvas.daemon.service.marks import Mark
from plancanvas.daemon.service.outcomes import outcomes_of
from plancanvas.daemon.service.placements import Pin, Placement
from plancanvas.daemon.service.reading import unseen
from plancanvas.daemon.web import wire
from plancanvas.render.document import Block, Document
from plancanvas.render.plan import source_blocks
from plancanvas.review.source import Source

MAX_QUOTE_CHARS = 2_000


async def marks(
    live: LiveReview, revision: int, base: int, found: list[Mark], as_source: bool, pins: dict[str, Pin]
) -> wire.MarksPush:
    revisions = live.revisions
    placed = await live.placements.place(pins.values(), revision)
    placements = await revisions.in_thread(lambda: {name: _placement(placed[pin]) for name, pin in pins.items()})
    old_blocks = await shown_blocks(live, base, as_source) if base != revision else []
    changes = [_shown(mark, revisions.source(base)) for mark in found]
    return wire.MarksPush(
        type="marks",
        revision=revision,
        sha256=revisions.sha256(revision),
        base=base,
        baseSha256=revisions.sha256(base),
        source=as_source,
        placements=placements,
        changes=changes,
        oldBlocks=blocks_needed_for([mark.change for mark in found], old_blocks),
    )


async def round_state(live: LiveReview) -> wire.RoundPush:
    review, assets = live.review, dict(live.asset_hashes)
    ids = await unseen(live)
    outcomes = await outcomes_of(live, live.conversation.threads(review.generation), review.revision)
    shown = {name: wire.Outcome(hasReply=each.has_reply, text=each.text) for name, each in outcomes.items()}
    return wire.RoundPush(type="round", sha256=review.sha256 or "", assets=assets, unseen=ids, outcomes=shown)


def _shown(mark: Mark, old: Source) -> wire.Mark:
    was_in = None
    if "was" in mark.change:
        line = mark.change["was"][0]
        was_in = (old.part_at(line).path, line - old.part_at(line).offset)
    return {**mark.change, "id": mark.id, "asset": mark.asset, "wasIn": was_in}


def documents_of(plan: Document) -> list[wire.PlanDocument]:
    formats: dict[str, Literal["html", "text"]] = {"html": "html", "text": "text"}
    return [
        wire.PlanDocument(
            path=part.path,
            format=formats.get(part.format, "markdown"),
            offset=part.offset,
            last=part.last,
            isUnformatted=plan.member(part).is_unformatted,
        )
        for part in plan.source.parts
    ]


async def shown_blocks(live: LiveReview, revision: int, as_source: bool) -> list[Block]:
    if not as_source:
        return (await live.revisions.document(revision)).blocks
    source = live.revisions.source(revision)
    return await live.revisions.derived("lines", [revision], lambda: source_blocks(source))


def _placement(placement: Placement) -> wire.Placement:
    shown = wire.Placement(state=placement.state, span=placement.span)
    if shown["state"] == "changed" and placement.then != placement.now:
        shown["diff"] = inline_diff(placement.then[:MAX_QUOTE_CHARS], placement.now[:MAX_QUOTE_CHARS])
    return shown


def blocks_needed_for(changes: list[Change], old_blocks: list[Block]) -> list[tuple[str, int]]:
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
