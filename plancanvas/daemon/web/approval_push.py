"""Works out what one page is told of an approval: the sections that it covers, and the marks of its amendment.

An amendment is compared with the approved text, while the record of what has been read is kept against the baseline.
The two comparisons usually give the same marks. Where they do not, an amendment's mark counts as unseen.
"""

from dataclasses import dataclass
from functools import partial

from plancanvas.compare.partly_read import is_shown_by
from plancanvas.daemon.live.live_review import LiveReview
from plancanvas.daemon.live.person.marks import marks_between
from plancanvas.daemon.web import wire
from plancanvas.jobs import coverage
from plancanvas.jobs.coverage import AmendedMark
from plancanvas.jobs.marking import Mark
from plancanvas.review.approval import Approval, Fate
from plancanvas.review.snapshot import Snapshot


@dataclass(frozen=True)
class Amendment:
    approval: Approval
    revision: int
    marks: list[AmendedMark]


class ApprovalView:
    def __init__(self, live: LiveReview) -> None:
        self._live = live
        self._compared: Amendment | None = None
        self._sections_for: object = None

    async def amendment(self) -> Amendment | None:
        """Return the newest revision's amendment, if it has one."""
        live = self._live
        await live.file.until_compared()
        approval, revision = live.review.approval, live.review.revision
        if approval is None or not live.standing.validity.is_amended:
            return None
        compared = self._compared
        if compared is None or (compared.approval, compared.revision) != (approval, revision):
            job = partial(coverage.amended_marks, scope=approval.scope)
            compared = Amendment(approval, revision, await live.revisions.work(job, approval.snapshot, revision))
            self._compared = compared
        # A revision differs from itself only by the marks for assets, and for lines such as an unticked task.
        marks = await marks_between(live, revision, revision)
        job_for_names = partial(coverage.names_at, lines=[mark.change["lines"][0] for mark in marks])
        names = await live.revisions.work(job_for_names, revision) if marks else []
        others = [AmendedMark(mark, "work", mark.asset or name) for mark, name in zip(marks, names, strict=True)]
        return Amendment(approval, revision, sorted([*compared.marks, *others], key=_first_line))

    async def unseen(self, amendment: Amendment, unseen_since_baseline: list[str]) -> list[str]:
        seen = {mark.id for mark in await self._since_baseline(amendment.revision)} - set(unseen_since_baseline)
        return [each.mark.id for each in amendment.marks if each.mark.id not in seen]

    async def with_marks_shown_by(self, revision: int, viewed: frozenset[str]) -> frozenset[str]:
        """Add the ids of the marks since the baseline whose every word was in view as part of the amendment."""
        if self._compared is None or self._compared.revision != revision:
            return viewed
        changes = [each.mark.change for each in self._compared.marks if each.mark.id in viewed]
        marks = await self._since_baseline(revision)
        return viewed | {mark.id for mark in marks if is_shown_by(mark.change, changes)}

    async def sections(self, revision: int) -> wire.SectionsPush | None:
        """Return the revision's sections, or None if the page has them already."""
        live, approval = self._live, self._live.review.approval
        is_partial = approval and approval.scope and approval.fate is Fate.GIVEN and live.standing.stage != "review"
        partial_approval = approval if is_partial else None
        sha256 = live.revisions.sha256(revision)
        if self._sections_for == (sha256, partial_approval):
            return None
        covered = []
        if partial_approval:
            job = partial(coverage.covered_lines, scope=partial_approval.scope)
            covered = await live.revisions.work(job, partial_approval.snapshot, revision)
        choices = await section_choices(live, revision)
        self._sections_for = (sha256, partial_approval)
        return wire.SectionsPush(type="sections", sha256=sha256, choices=choices, covered=covered)

    async def _since_baseline(self, revision: int) -> list[Mark]:
        return await marks_between(self._live, self._live.review.reading.baseline_for(revision), revision)


async def section_choices(live: LiveReview, text: int | Snapshot) -> list[wire.SectionChoice]:
    return [
        wire.SectionChoice(
            name=section.name, title="".join(section.trail[-1:]), depth=depth, first=section.first, last=section.last
        )
        for section, depth in await live.revisions.work(coverage.choices, text)
    ]


def _first_line(amended: AmendedMark) -> float:
    change = amended.mark.change
    return change["lines"][0] if "lines" in change else change["after"] + 0.5
