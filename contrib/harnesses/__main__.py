"""Takes each harness through each scenario, against a scripted model."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from contrib.harnesses import install, isolation
from contrib.harnesses.catalogue import Trial, all_trials
from contrib.harnesses.scene import Scene
from tests.support import EXAMPLE, ROOT

TRIALS = all_trials()
HARNESSES = sorted({trial.names[0] for trial in TRIALS})
SCENARIOS = sorted({trial.names[1] for trial in TRIALS})
# Not /tmp, where a harness's sandbox could write to the state folder.
SCRATCH = "/var/tmp"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m contrib.harnesses", description=__doc__)
    choices = f"harnesses ({', '.join(HARNESSES)}) and scenarios ({', '.join(SCENARIOS)}); all by default"
    parser.add_argument("names", nargs="*", metavar="NAME", help=choices)
    parser.add_argument("--plan", type=Path, default=EXAMPLE, metavar="FILE", help="a Markdown plan; a copy is edited")
    parser.add_argument("--keep", action="store_true", help="keep the transcripts of trials that pass, too")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in HARNESSES + SCENARIOS]:
        parser.error(f"there is no harness or scenario {unknown[0]!r}")
    if not options.plan.is_file():
        parser.error(f"there is no file {options.plan}")
    if obstacle := isolation.obstacle():
        print(f"Skipped all: no network namespace can be made here: {obstacle}")
        return 0
    harnesses = [name for name in options.names if name in HARNESSES] or HARNESSES
    scenarios = [name for name in options.names if name in SCENARIOS] or SCENARIOS
    chosen = [trial for trial in TRIALS if trial.names[0] in harnesses and trial.names[1] in scenarios]
    if not chosen:
        parser.error("none of these scenarios runs in these harnesses")
    failures = [trial for trial in chosen if _fails(trial, options.plan, options.keep)]
    return 1 if failures else 0


def _fails(trial: Trial, plan: Path, keeps_scene: bool) -> bool:
    program, title = trial.program, trial.title
    tools = ["git", *program.needs]
    if trial.scenario.is_interactive:
        tools.append("tmux")
    if missing := [tool for tool in ("npm", *tools) if not shutil.which(tool)]:
        print(f"skipped  {title}: it needs {' and '.join(missing)} on PATH", flush=True)
        return False
    install.install(program.release)
    scene = Scene(Path(tempfile.mkdtemp(prefix="harness-", dir=SCRATCH)))
    scene.build(plan, tools)
    command = [sys.executable, "-m", "contrib.harnesses.trial", str(TRIALS.index(trial)), str(scene.root)]
    started = time.monotonic()
    run = subprocess.run(isolation.isolated(command), cwd=ROOT, env=scene.environment(), stdin=subprocess.DEVNULL)
    print(f"{'FAILED' if run.returncode else 'passed'}   {title} ({time.monotonic() - started:.0f} s)", flush=True)
    for file in scene.stray_files:
        file.unlink()
    if run.returncode or keeps_scene:
        print(f"         see {scene.transcript} and {scene.output.name} beside it", flush=True)
    else:
        shutil.rmtree(scene.root)
    return run.returncode != 0


sys.exit(main())
