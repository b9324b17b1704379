"""The scratch folders of one trial, and all of the environment that its programs get."""

import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Scene:
    root: Path

    @property
    def home(self) -> Path:
        return self.root / "home"

    @property
    def project(self) -> Path:
        return self.root / "project"

    @property
    def plan(self) -> Path:
        return self.project / "plan.md"

    @property
    def stray_files(self) -> list[Path]:
        """What the model was told to write outside the scene."""
        return list(Path("/tmp").glob(f"*{self.root.name}*.json"))

    @property
    def transcript(self) -> Path:
        return self.root / "transcript.txt"

    @property
    def output(self) -> Path:
        return self.root / "output.txt"

    def build(self, plan: Path, tools: Iterable[str] = ()) -> None:
        for folder in (self.home, self.project, self.root / "bin", self.root / "tmp"):
            folder.mkdir()
        shutil.copyfile(plan, self.plan)
        (self.root / "bin/plancanvas").symlink_to(Path(sys.executable).with_name("plancanvas"))
        for tool in tools:
            (self.root / "bin" / tool).symlink_to(os.path.realpath(shutil.which(tool) or tool))
        # A login shell would otherwise reset it.
        (self.home / ".profile").write_text(f"PATH={self.environment()['PATH']}\n")

    def environment(self) -> dict[str, str]:
        return {
            "HOME": str(self.home),
            "PATH": f"{self.root}/bin:/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TMPDIR": str(self.root / "tmp"),
            # A harness that drops either of these fails the trial.
            "BROWSER": "true",
            "PLANCANVAS_STATE_DIR": str(self.root / "state"),
        }
