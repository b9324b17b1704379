"""Takes each harness through two rounds and an approval, against a scripted model."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from contrib.harnesses import install, isolation
from contrib.harnesses.programs.base import Program
from contrib.harnesses.scene import Scene
from contrib.harnesses.trial import PROGRAMS
from tests.support import EXAMPLE, ROOT

NAMES = list(dict.fromkeys(program.release.name for program in PROGRAMS))
# Not /tmp, where a harness's sandbox could write to the state folder.
SCRATCH = "/var/tmp"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m contrib.harnesses", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; all by default")
    parser.add_argument("--plan", type=Path, default=EXAMPLE, metavar="FILE", help="a Markdown plan; a copy is edited")
    parser.add_argument("--keep", action="store_true", help="keep the transcripts of trials that pass, too")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in NAMES]:
        parser.error(f"there is no harness {unknown[0]!r}")
    if not options.plan.is_file():
        parser.error(f"there is no file {options.plan}")
    if obstacle := isolation.obstacle():
        print(f"Skipped all: no network namespace can be made here: {obstacle}")
        return 0
    chosen = [program for program in PROGRAMS if program.release.name in (options.names or NAMES)]
    failures = [program for program in chosen if _fails(program, options.plan, options.keep)]
    return 1 if failures else 0


def _fails(program: type[Program], plan: Path, keeps_scene: bool) -> bool:
    title = f"{program.release.name} {program.release.version}, {program.manner}"
    tools = ("git", *program.needs)
    if missing := [tool for tool in ("npm", *tools) if not shutil.which(tool)]:
        print(f"skipped  {title}: it needs {' and '.join(missing)} on PATH", flush=True)
        return False
    install.install(program.release)
    scene = Scene(Path(tempfile.mkdtemp(prefix="harness-", dir=SCRATCH)))
    scene.build(plan, tools)
    command = [sys.executable, "-m", "contrib.harnesses.trial", str(PROGRAMS.index(program)), str(scene.root)]
    started = time.monotonic()
    trial = subprocess.run(isolation.isolated(command), cwd=ROOT, env=scene.environment(), stdin=subprocess.DEVNULL)
    print(f"{'FAILED' if trial.returncode else 'passed'}   {title} ({time.monotonic() - started:.0f} s)", flush=True)
    for file in scene.stray_files:
        file.unlink()
    if trial.returncode or keeps_scene:
        print(f"         see {scene.transcript} and {scene.output.name} beside it", flush=True)
    else:
        shutil.rmtree(scene.root)
    return trial.returncode != 0


sys.exit(main())
