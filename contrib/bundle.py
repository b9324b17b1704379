"""Joins the page's modules and style sheets with esbuild, so that a page loads in a few requests."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from plancanvas.host.page_files import STATIC_DIR, page_files

ROOT = Path(__file__).parent.parent
ENTRIES = ["shell/main.js", "shell/styles/all.css", "frame/reader.js", "frame/reader.css", "frame/layer.js"]
ENTRIES += ["inbox/inbox.js"]


def bundle() -> None:
    files = page_files()
    if files.is_bundled:
        return
    pinned = json.loads((ROOT / "package.json").read_text())["devDependencies"]["esbuild"]
    target = Path(files.bundle_dir)
    with tempfile.TemporaryDirectory() as scratch:
        options = [
            "--bundle",
            "--minify",
            "--format=esm",
            "--loader:.svg=dataurl",
            "--outbase=.",
            f"--outdir={scratch}",
        ]
        command = ["npx", "--yes", f"esbuild@{pinned}", *ENTRIES, *options, "--log-level=warning"]
        subprocess.run(command, cwd=STATIC_DIR, check=True, timeout=180)
        for outdated in target.parent.glob("bundle-*"):
            shutil.rmtree(outdated)
        shutil.copytree(scratch, target)
        target.chmod(0o755)


if __name__ == "__main__":
    bundle()
