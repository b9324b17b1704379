"""Where the baseline moves when the person has seen only some of the changes.

The baseline takes in the changes that were viewed and leaves out the others, so it may be a text that was never saved.
One comparison then gives all marks, however many rounds a change has gone unseen. Hiding viewed marks by their ids
would be simpler, but a viewed change that the agent takes back would then get no mark at all.

Such a text is put together line by line and can come out wrong. So each move here has two steps: it names the changes
`to_absorb`, the daemon fetches a `Trial` that has them made, and `event` accepts the trial only if no unseen change
loses its mark. Otherwise the old baseline stays.
"""

from dataclasses import dataclass
from typing import NamedTuple

from plancanvas.review.events import Rebased
from plancanvas.review.reading import Reading
from plancanvas.review.snapshot import Snapshot


class MarkedLines(NamedTuple):
    """A mark, as far as these rules need it."""

    id: str
    # The numbers of the marked lines in the newer text. A removal has none.
    lines: range
    # The lines of the baseline that the change replaces or removes.
    old_lines: tuple[str, ...] = ()


class Trial(NamedTuple):
    """A possible new baseline."""

    # A revision's number if all of that revision's changes are absorbed, which needs no checking.
    baseline: int | Snapshot
    # The marks that a text that was never saved would give.
    marks: tuple[MarkedLines, ...] = ()


@dataclass(frozen=True)
class RoundEnd:
    """The person has answered on `revision`, so the viewed changes lose their marks."""

    reading: Reading
    revision: int
    marks: tuple[MarkedLines, ...]

    @property
    def to_absorb(self) -> frozenset[str]:
        return self.reading.viewed if self._unseen else frozenset()

    def event(self, trial: Trial | None) -> Rebased:
        if not self._unseen:
            return Rebased(self.revision, self.revision, frozenset(), ends_round=True)
        if trial and _ids(trial.marks) == self._unseen:
            return Rebased(trial.baseline, self.revision, frozenset(), ends_round=True)
        return Rebased(self.reading.baseline_for(self.revision), self.revision, self.reading.viewed, ends_round=True)

    @property
    def _unseen(self) -> frozenset[str]:
        return _ids(self.marks) - self.reading.viewed


@dataclass(frozen=True)
class Carry:
    """Takes marks that were viewed in the revision `viewed_in` to the later `revision`, which has `marks`.

    A change that has changed again, or back, goes into the baseline, so that it is compared with how it was seen.
    """

    reading: Reading
    viewed: frozenset[str]
    viewed_in: int
    revision: int
    marks: tuple[MarkedLines, ...]
    has_approved: bool

    @property
    def surviving(self) -> frozenset[str]:
        """The ids of the viewed marks that the later revision still has."""
        return self.viewed & _ids(self.marks)

    @property
    def to_absorb(self) -> frozenset[str]:
        # Under an approval the baseline stays, because the departure from the approved text is what counts.
        return frozenset() if self.has_approved else self.viewed - self.surviving

    def event(self, trial: Trial | None) -> Rebased:
        still_viewed = self.surviving | self.reading.viewed_in(self.revision)
        unseen = [mark for mark in self.marks if mark.id not in still_viewed]
        if trial and (isinstance(trial.baseline, int) or _keeps_marked(trial, unseen)):
            return Rebased(trial.baseline, self.revision, still_viewed, ends_round=False)
        return Rebased(self.reading.baseline_for(self.viewed_in), self.revision, still_viewed, ends_round=False)


def _ids(marks: tuple[MarkedLines, ...]) -> frozenset[str]:
    return frozenset(mark.id for mark in marks)


def _keeps_marked(trial: Trial, marks: list[MarkedLines]) -> bool:
    """Return whether the trial marks each of those changes too, though it may group them otherwise."""
    lines = {line for mark in trial.marks for line in mark.lines}
    old_lines = {line for mark in trial.marks for line in mark.old_lines}
    return all(not lines.isdisjoint(mark.lines) if mark.lines else mark.old_lines[0] in old_lines for mark in marks)
