"""Each install line of the docs, as it is typed, and a set-up from a temporary copy."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import ROOT
from tests.support.agent import BIN
from tests.support.reviewer import chat

DOCS = "\n".join(path.read_text() for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))])
PATH = f"{BIN}{os.pathsep}{os.environ['PATH']}"


def tool_folders(folder):
    places = {"PIPX_HOME": "pipx", "PIPX_MAN_DIR": "man", "UV_TOOL_DIR": "uv", "UV_CACHE_DIR": "cache"}
    places |= {"PIPX_BIN_DIR": "bin", "UV_TOOL_BIN_DIR": "bin"}
    return {name: str(folder / place) for name, place in places.items()} | {"UV_PYTHON": sys.executable}


@pytest.mark.parametrize("tool", ["pipx install", "uv tool install", "pip install"])
def test_one_tools_lines_in_the_order_of_the_docs(agent, install, clone, tmp_path, tool):
    lines = list(dict.fromkeys(line.strip() for line in re.findall(rf"\b{tool} [^`#\n,;]+", DOCS)))
    # The job for GitHub Actions installs from a variable that the user sets.
    lines = [line for line in lines if "$SOURCE" not in line]
    assert lines
    path = PATH
    if tool == "pip install":
        install(sys.executable, "-m", "venv", tmp_path)
        path = f"{tmp_path / 'bin'}{os.pathsep}{PATH}"
    agent.command = [tmp_path / "bin/plancanvas"]
    for line in lines:
        install("/bin/sh", "-c", line, cwd=clone, PATH=path, **tool_folders(tmp_path))
        checks = {check["name"]: check["ok"] for check in agent.run("doctor")["checks"]}
        assert checks["loop"], line
        assert checks["mermaid"], line
        assert ("missing-extra" in agent.output("mcp", exits=None)) == ("[mcp]" not in line), line
    assert "temporary" not in json.dumps(agent.run("setup", "claude"))
    _, person = agent.open()
    assert b"modulepreload" not in person.request(f"/canvas/{person.key}").body, "the page is not bundled"


def test_hooks_written_from_uvx_outlast_its_cache(agent, install, clone, tmp_path):
    folders = tool_folders(tmp_path)
    places = {"CLAUDE_CONFIG_DIR": Path.home() / ".claude", "XDG_DATA_HOME": Path.home() / ".local/share"}
    bare = os.pathsep.join(folder for folder in PATH.split(os.pathsep) if not os.path.exists(f"{folder}/plancanvas"))
    said = install(
        BIN / "uvx", "--from", ".", "plancanvas", "setup", "claude", cwd=clone, PATH=bare, **folders | places
    )
    assert f"uv tool install {clone.as_uri()}" in " ".join(json.loads(said)["todo"])

    _, person = agent.open()
    person.send(chat("Are you there?"))
    hook = json.loads((Path.home() / ".claude/settings.json").read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]
    variables = folders | agent.env | {"PATH": bare, "ECC_PLAN_CANVAS_STOP_SCOPE": "all"}
    assert "Are you there?" in install("/bin/sh", "-c", f"{hook} </dev/null", **variables)
    shutil.rmtree(folders["UV_CACHE_DIR"])
    assert "Are you there?" in install("/bin/sh", "-c", f"{hook} </dev/null", **variables)
