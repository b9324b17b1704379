"""`contrib.harnesses` starts no harness outside its namespaces. The trials themselves are `make harnesses`."""

import json
import sys

import pytest

from contrib.harnesses import isolation
from contrib.harnesses.catalogue import all_trials
from tests.support import PATIENCE_SECONDS, ROOT

LOOK_AROUND = """
import json, socket, subprocess
from contrib.harnesses import isolation
isolation.settle_in()
with socket.create_server(("127.0.0.1", 0)) as server:
    socket.create_connection(server.getsockname()).close()
capabilities = subprocess.check_output(["grep", "CapEff", "/proc/self/status"]).split()[1]
print(json.dumps([[name for _, name in socket.if_nameindex()], int(capabilities, 16)]))
"""


def run(agent, command, **options):
    process = agent.spawn(command, cwd=ROOT, **options)
    output = "".join(process.communicate(timeout=PATIENCE_SECONDS))
    return process.returncode, output


def test_without_namespaces_it_skips_and_says_why(agent):
    code, output = run(agent, [sys.executable, "-m", "contrib.harnesses"], env={"PATH": "/nowhere"})
    assert (code, "Skipped all" in output, "`unshare`" in output) == (0, True, True)


def test_a_trial_refuses_to_start_outside_them(agent):
    code, output = run(agent, [sys.executable, "-m", "contrib.harnesses.trial", "0", agent.folder])
    assert (code, "only in the namespaces" in output) == (1, True)
    assert list(agent.folder.iterdir()) == []


def test_inside_them_there_is_only_loopback_and_no_capability(agent):
    if obstacle := isolation.obstacle():
        pytest.skip(obstacle)
    _, output = run(agent, isolation.isolated([sys.executable, "-c", LOOK_AROUND]))
    assert json.loads(output) == [["lo"], 0]


def test_every_module_of_scenarios_has_a_trial():
    modules = {file.stem for file in (ROOT / "contrib/harnesses/scenarios").glob("[!_]*.py")}
    assert {trial.names[1] for trial in all_trials()} == modules
