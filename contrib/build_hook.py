"""Build hook: puts Mermaid's browser files and the page's bundle into the package. Both need npm, and can be missed."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AddBrowserFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._add_mermaid(Path(self.root))
        if subprocess.run(
            [sys.executable, "-B", "-m", "contrib.bundle"], cwd=self.root, capture_output=True
        ).returncode:
            self.app.display_warning("The page is not bundled, so it is served as written and opens more slowly.")

    def _add_mermaid(self, root: Path) -> None:
        pinned = json.loads((root / "package.json").read_text())["dependencies"]["mermaid"]
        target = root / "plancanvas/static/vendor" / f"mermaid-{pinned}"
        if target.exists():
            return
        try:
            with tempfile.TemporaryDirectory() as scratch:
                bundle = gather(pinned, Path(scratch))
                for outdated in target.parent.glob("mermaid-*"):
                    shutil.rmtree(outdated)
                shutil.copytree(bundle, target)
        except (OSError, subprocess.SubprocessError) as error:
            self.app.display_warning(f"Mermaid is not bundled, so diagrams will load it from a CDN: {error}")


def gather(pinned: str, scratch: Path) -> Path:
    subprocess.run(["npm", "pack", f"mermaid@{pinned}"], cwd=scratch, check=True, capture_output=True, timeout=180)
    subprocess.run(["tar", "xf", f"mermaid-{pinned}.tgz"], cwd=scratch, check=True)
    package, bundle = scratch / "package", scratch / "bundle"
    (bundle / "chunks").mkdir(parents=True)
    shutil.copy(package / "LICENSE", bundle)
    shutil.copy(package / "dist/mermaid.esm.min.mjs", bundle)
    for chunk in (package / "dist/chunks").glob("*.mjs"):
        shutil.copy(chunk, bundle / "chunks")
    return bundle
