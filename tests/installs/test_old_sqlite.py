"""The store on conda-forge's builds of the old SQLite versions that long-term distributions ship."""

import os
import shutil
import sys

import psutil
import pytest

from plancanvas.store.schema import OLDEST_SQLITE
from tests.support import ROOT

pytestmark = [
    pytest.mark.skipif(not (shutil.which("micromamba") or os.environ.get("CI")), reason="micromamba is not installed"),
    pytest.mark.skipif(sys.platform != "linux", reason="the library is swapped with LD_PRELOAD"),
]

STORE_TESTS = [
    "tests/store/test_store.py",
    "tests/store/test_migration.py",
    "tests/compatibility/test_released_state.py::test_every_command_says_all_that_the_release_said",
]
OLDEST = ".".join(map(str, OLDEST_SQLITE))


@pytest.fixture
def preload(install, tmp_path):
    """Return a function that installs a version, and gives the LD_PRELOAD under which this Python uses it."""
    import sqlite3  # noqa: F401, so that the library is among this process's maps

    own = [each.path for each in psutil.Process().memory_maps() if "/libsqlite3." in each.path]
    if not own:
        pytest.skip("this Python has SQLite built in")

    def libraries(version):
        install("micromamba", "create", "-yq", "-p", tmp_path / "conda", "-c", "conda-forge", f"sqlite={version}")
        # Python links to newer functions that plancanvas never calls. Its own library comes second, to supply those.
        return f"{tmp_path}/conda/lib/libsqlite3.so.0 {own[0]}"

    return libraries


@pytest.mark.parametrize("version", [OLDEST, "3.34"])
def test_new_and_released_state_works(install, preload, version):
    libraries = preload(version)
    in_use = install(sys.executable, "-c", "import sqlite3; print(sqlite3.sqlite_version)", LD_PRELOAD=libraries)
    assert in_use.startswith(f"{version}.")
    install(sys.executable, "-m", "pytest", "-q", *STORE_TESTS, cwd=ROOT, LD_PRELOAD=libraries)


def test_an_older_version_is_named_as_the_cause(agent, preload):
    agent.env["LD_PRELOAD"] = preload("3.25")
    plan = agent.folder / "plan.md"
    plan.write_text("# Plan\n")
    failure = agent.run("open", plan, "--no-open", exits=1)
    assert failure["code"] == "sqlite-too-old"
    assert "has SQLite 3.25." in failure["error"]
