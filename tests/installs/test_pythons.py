"""The wheel on conda-forge's builds of the oldest and the newest Python that are supported."""

import os
import shutil
import sys

import pytest

from tests.support.loop import run_the_loop

OLDEST, NEWEST = "3.11", "3.15"


@pytest.fixture(scope="module")
def wheel(install, clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    install(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, clone)
    return next(folder.glob("*.whl"))


@pytest.mark.skipif(not (shutil.which("micromamba") or os.environ.get("CI")), reason="micromamba is not installed")
@pytest.mark.parametrize("version", [OLDEST, NEWEST])
def test_the_wheel_runs_the_loop(agent, install, wheel, tmp_path, version):
    prefix = tmp_path / "conda"
    install("micromamba", "create", "-yq", "-p", prefix, "-c", "conda-forge", f"python={version}", "pip")
    assert install(prefix / "bin/python", "--version").startswith(f"Python {version}.")
    install(prefix / "bin/python", "-m", "pip", "install", "--quiet", wheel)
    agent.command = [prefix / "bin/ecc-plan-canvas"]
    run_the_loop(agent)
    assert agent.daemon().cmdline()[0].startswith(str(prefix))
    checks = {check["name"]: check["ok"] for check in agent.run("doctor")["checks"]}
    assert checks["loop"]
    assert checks["mermaid"]
    assert agent.run("setup", "opencode", "systemd")["status"] == "ok"
