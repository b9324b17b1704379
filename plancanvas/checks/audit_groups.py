"""Sorts the files that an audit found touched, so that the command and the page agree on which are surprises."""

from typing import NamedTuple

from plancanvas.errors import Json


class AuditGroups(NamedTuple):
    # The plan does not name these files.
    unplanned: list[Json]
    # The plan only mentions these files, or says something else than what has happened to them.
    against: list[Json]
    planned: list[Json]
    # Lock files and tests, which go with planned work though no plan names them.
    alongside: list[Json]

    @property
    def surprises(self) -> list[Json]:
        return self.unplanned + self.against


def group_files(planned: list[Json], unplanned: list[Json]) -> AuditGroups:
    """Group the entries of an audit's `planned` and `unplanned` lists."""
    return AuditGroups(
        unplanned=[entry for entry in unplanned if "kind" not in entry],
        against=[entry for entry in planned if "despite" in entry],
        planned=[entry for entry in planned if "despite" not in entry],
        alongside=[entry for entry in unplanned if "kind" in entry],
    )
