"""These tests install for real, so they use the network and the person's own settings for pip, npm and conda."""

import os
import shutil
import subprocess

import pytest

from tests.support import ROOT

OUTSIDE = dict(os.environ)


@pytest.fixture(scope="session")
def install():
    def run(*command, cwd=None, **variables):
        environment = OUTSIDE | {name: str(value) for name, value in variables.items()}
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """The files of a fresh clone, as they are now."""
    folder = tmp_path_factory.mktemp("clone")
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "-z"]
    for name in subprocess.run(listing, cwd=ROOT, check=True, capture_output=True, text=True).stdout.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder
