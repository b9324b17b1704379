"""Build hook: copies Mermaid's browser files, at the version in package.json, into the package."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleMermaid(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        pinned = json.loads((root / "package.json").read_text())["dependencies"]["mermaid"]
        target = root / "plancanvas/static/vendor" / f"mermaid-{pinned}"
        if target.exists():
            return
        try:
            with tempfile.TemporaryDirectory() as scratch:
                bundle = gather(pinned, Path(scratch))
                shutil.rmtree(target.parent, ignore_errors=True)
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
