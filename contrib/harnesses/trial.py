"""One harness through one scenario. This is the first process in the namespaces, so all others end with it.

Prints why the trial failed, if it did.
"""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

from contrib.harnesses import install, isolation
from contrib.harnesses.catalogue import all_trials
from contrib.harnesses.model import ScriptedModel
from contrib.harnesses.scenario import Scenario
from contrib.harnesses.scene import Scene
from contrib.harnesses.terminal import Terminal
from contrib.harnesses.turns import Derailed

PATIENCE_SECONDS = 240


def run_trial(scenario: Scenario) -> None:
    program, scene = scenario.program, scenario.scene
    model = ScriptedModel(program.api, scenario.script, scene.transcript)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    scenario.output_of("git", "init")
    program.environment |= program.configure(model.url)
    executable = str(install.executable(program.release))

    flags = [*program.setup_flags, *scenario.setup_flags]
    set_up = json.loads(scenario.output_of("plancanvas", "setup", program.release.name, *flags))
    if arguments := program.follow_advice(set_up.get("ifSandboxed", {}).get(program.release.name, "")):
        scenario.output_of(executable, *arguments)
    scenario.prepare()

    run = _run_in_terminal if scenario.is_interactive else _run_once
    run(scenario, executable, model)
    scenario.check()


def _run_once(scenario: Scenario, executable: str, model: ScriptedModel) -> None:
    program, scene = scenario.program, scenario.scene
    with scene.output.open("w") as output:
        command = [executable, *program.arguments()]
        harness = subprocess.Popen(command, cwd=scene.project, env=program.environment, stdout=output, stderr=output)
    person = _in_background(lambda: scenario.play_person(Terminal(scene)))
    _wait_until(lambda: harness.poll() is not None, model, person)
    if harness.returncode or not model.has_finished:
        raise Derailed(f"The harness exited with {harness.returncode} before the script's end.")
    _wait_until(person.done, model, person)


def _run_in_terminal(scenario: Scenario, executable: str, model: ScriptedModel) -> None:
    program, terminal = scenario.program, Terminal(scenario.scene)
    terminal.start([executable, *program.terminal_arguments(scenario.starts_in_plan_mode)], program.environment)
    try:
        program.get_ready(terminal, scenario.starts_in_plan_mode)
        terminal.submit("Plan the work." if scenario.starts_in_plan_mode else program.request)
        person = _in_background(lambda: scenario.play_person(terminal))
        _wait_until(lambda: model.has_finished and person.done(), model, person)
    finally:
        scenario.scene.output.write_text(terminal.screen(), "utf-8")


def _in_background(part: Callable[[], None]) -> Future[None]:
    """Uses a daemon thread, since an executor's would keep a failed trial from exiting."""
    outcome: Future[None] = Future()

    def play() -> None:
        try:
            part()
        except Exception as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(None)

    threading.Thread(target=play, daemon=True).start()
    return outcome


def _wait_until(is_over: Callable[[], bool], model: ScriptedModel, person: Future[None]) -> None:
    give_up = time.monotonic() + PATIENCE_SECONDS
    while True:
        was_over = is_over()
        if model.failure:
            raise model.failure
        if person.done():
            person.result()
        if was_over:
            return
        if time.monotonic() > give_up:
            raise Derailed(f"The trial had not finished after {PATIENCE_SECONDS} seconds.")
        time.sleep(0.1)


if __name__ == "__main__":
    isolation.settle_in()
    trial = all_trials()[int(sys.argv[1])]
    try:
        run_trial(trial.scenario(trial.program(Scene(Path(sys.argv[2])))))
    except Derailed as reason:
        sys.exit(str(reason))
