"""Installs a harness from npm, at its pinned version, into an ignored folder."""

import subprocess
from pathlib import Path

from contrib.harnesses.programs.base import Release

FOLDER = Path(__file__).parents[2] / ".venv/harnesses"


def executable(release: Release) -> Path | None:
    return min(
        (_folder(release) / "node_modules").glob(release.executable), key=lambda path: len(str(path)), default=None
    )


def install(release: Release) -> None:
    if executable(release):
        return
    _folder(release).mkdir(parents=True, exist_ok=True)
    # Without its scripts, which would run the harness outside the namespaces.
    options = ["--prefix", str(_folder(release)), "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
    subprocess.run(["npm", "install", *options, f"{release.package}@{release.version}"], check=True)


def _folder(release: Release) -> Path:
    return FOLDER / f"{release.name}-{release.version}"
