"""Runs every check of a plan against its repository, for `refs`, `open` and the page.

A check is a function in a module of its own, listed in `CHECKS`. It gets the names that the plan mentions and the
repository's files, and returns findings. The daemon runs it in a thread, so it may call git and read files.
"""

from collections.abc import Callable

from plancanvas.checks.files import RepositoryFiles
from plancanvas.checks.finding import Finding
from plancanvas.checks.mentions import Mention
from plancanvas.checks.references import check_references
from plancanvas.plan.assets import Surroundings

Check = Callable[[list[Mention], Surroundings, RepositoryFiles], list[Finding]]

CHECKS: list[Check] = [check_references]


def run_checks(mentions: list[Mention], around: Surroundings, files: RepositoryFiles | None = None) -> list[Finding]:
    """Return the findings of all checks, in reading order. Pass `files` if the repository is already listed."""
    if not mentions:
        return []
    files = files or RepositoryFiles(around.root)
    findings = [finding for check in CHECKS for finding in check(mentions, around, files)]
    return sorted(findings, key=lambda finding: (finding.span.start_line, finding.span.start_column))
