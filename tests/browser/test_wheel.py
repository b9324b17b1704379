"""The built wheel, installed away from the checkout."""

import os
import subprocess
import sys
import sysconfig

from playwright.sync_api import expect

from plancanvas.mermaid import is_bundled
from tests.support import EXAMPLE, ROOT


def test_the_wheel_runs_the_loop(agent, browser, tmp_path):
    def run(*command):
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    pip, environment = (sys.executable, "-m", "pip"), tmp_path / "environment"
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    run(*pip, "--python", environment / "bin/python", "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl"))
    # The dependencies are borrowed, so the test needs no network. The checkout is not on that path.
    [packages] = environment.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = run(environment / "bin/python", "-P", "-c", "import plancanvas; print(plancanvas.__file__)")
    assert where.startswith(str(packages))

    agent.command = [environment / "bin/ecc-plan-canvas"]
    plan, person = agent.open(EXAMPLE.read_text() if is_bundled() else "# Summary")
    canvas = browser.visit(person.url).ready()
    expect(canvas.frame.locator(".drawing")).to_have_count(int(is_bundled()))
    canvas.comment_on("Summary", "From the wheel")
    canvas.approve()
    assert [item["text"] for item in agent.items(plan)] == ["From the wheel", ""]
    assert all(os.path.exists(change["path"]) for change in agent.run("setup", "opencode", "systemd")["changes"])
