"""One harness through one review. It is the first process in the namespaces, so all others end with it.

Prints why the trial failed, if it did.
"""

import json
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

from contrib.harnesses import install, isolation
from contrib.harnesses.model import ScriptedModel
from contrib.harnesses.person import ROUNDS, Person
from contrib.harnesses.programs.base import Program
from contrib.harnesses.programs.claude import Claude, SandboxedClaude
from contrib.harnesses.programs.codex import Codex, CodexOverMcp
from contrib.harnesses.programs.gemini import Gemini, GeminiOverMcp
from contrib.harnesses.programs.opencode import OpenCode
from contrib.harnesses.scene import Scene
from contrib.harnesses.script import have_plan_reviewed
from contrib.harnesses.turns import Derailed

PROGRAMS: list[type[Program]] = [Claude, SandboxedClaude, Codex, CodexOverMcp, Gemini, GeminiOverMcp, OpenCode]
PATIENCE_SECONDS = 240


def run_trial(program: Program) -> None:
    scene, person = program.scene, Person(program.scene)
    model = ScriptedModel(program.api, partial(have_plan_reviewed, program, person), scene.transcript)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    subprocess.run(["git", "init"], cwd=scene.project, capture_output=True, check=True)
    environment = scene.environment() | program.configure(model.url)
    executable = str(install.executable(program.release))

    def output_of(*command: str) -> str:
        done = subprocess.run(command, cwd=scene.project, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise Derailed(f"`{' '.join(command)}` failed: {done.stdout}{done.stderr}")
        return done.stdout

    set_up = json.loads(output_of("plancanvas", "setup", program.release.name, *program.setup_flags))
    if arguments := program.follow_advice(set_up.get("ifSandboxed", {}).get(program.release.name, "")):
        output_of(executable, *arguments)

    with scene.output.open("w") as output:
        command = [executable, *program.arguments()]
        harness = subprocess.Popen(command, cwd=scene.project, env=environment, stdout=output, stderr=output)
    _see_through(harness, model, person)

    output_of("plancanvas", "check", str(scene.plan))
    if (files := output_of("git", "status", "--porcelain")) != f"?? {scene.plan.name}\n":
        raise Derailed(f"The review left files in the repository:\n{files}")


def _see_through(harness: subprocess.Popen[bytes], model: ScriptedModel, person: Person) -> None:
    give_up = time.monotonic() + PATIENCE_SECONDS
    while harness.poll() is None and not (model.failure or person.failure):
        if time.monotonic() > give_up:
            raise Derailed(f"The harness had not finished after {PATIENCE_SECONDS} seconds.")
        time.sleep(0.1)
    if failure := model.failure or person.failure:
        raise failure
    if harness.returncode or not model.has_finished or person.rounds != ROUNDS:
        raise Derailed(f"The harness exited with {harness.returncode} in round {person.rounds}.")


if __name__ == "__main__":
    isolation.settle_in()
    try:
        run_trial(PROGRAMS[int(sys.argv[1])](Scene(Path(sys.argv[2]))))
    except Derailed as reason:
        sys.exit(str(reason))
