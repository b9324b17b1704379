"""What keeps the hot commands fast: they import little, and read a plain command line without argparse."""

import os
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plancanvas.cli.arguments import COMMANDS, join_options_to_values, parser_for, read_plain_arguments
from tests.support.reviewer import APPROVE, chat

# All that any hot command may import from outside the package. Add to it only after `python -X importtime`.
CHEAP = "__future__, codecs, errno, fcntl, itertools, json, math, shlex, signal, socket, encodings.utf_8_sig"
STORE = f"{CHEAP}, sqlite3"
# Each command line, the other modules that it may import, and how many of the package's own.
HOT_COMMANDS = [
    ("status", CHEAP, 22),
    ("open plan.md --no-open", CHEAP, 29),
    ("await plan.md --compact --reply Done", CHEAP, 25),
    ("reply plan.md Done", CHEAP, 22),
    ("hook stop --harness claude", CHEAP, 21),
    ("hook before-tool --harness claude", CHEAP, 27),
    ("hook session-start --harness claude", STORE, 21),
    ("pending", STORE, 19),
    ("check plan.md", f"{STORE}, contextlib, hashlib, zlib", 47),
]


def imported_by(agent, command):
    process = agent.spawn(command, env={"PYTHONPROFILEIMPORTTIME": "1", "PLANCANVAS_AGENT_PID": str(os.getpid())})
    _, report = process.communicate("{}")
    assert process.returncode == 0
    return {line.rpartition("|")[2].strip() for line in report.splitlines() if line.startswith("import time:")}


def test_hot_commands_import_only_what_they_are_allowed(agent):
    plan, person = agent.open()
    for line, allowed, most_own_modules in HOT_COMMANDS:
        if line.startswith("await"):
            person.send(chat("Hello"))
        elif line.startswith("hook session-start"):
            person.send(APPROVE, revision=1)
            agent.items(plan)
            agent.run("end", plan, "--done")
        imported = imported_by(agent, [*agent.command, *line.split()])
        own = {name for name in imported if name.partition(".")[0] == "plancanvas"}
        assert imported - own <= imported_by(agent, [sys.executable, "-c", f"import {allowed}"]), line
        assert 10 < len(own) <= most_own_modules, (line, sorted(own))


@st.composite
def command_lines(draw):
    name = draw(st.sampled_from(list(COMMANDS)))
    specs = dict(COMMANDS[name][2])
    options = [argument for argument in specs if argument.startswith("-")]
    choices = [choice for spec in specs.values() for choice in spec.get("choices", ())]
    others = ["plan.md", "-", "", "--", "-n is gone", "a=b", "--unknown", "-1"]
    joined = [f"{option}={value}" for option in options[:3] for value in ("", "x")]
    return name, draw(st.lists(st.sampled_from([*options, *choices, *others, *joined, "plan.md"]), max_size=4))


@settings(max_examples=400, derandomize=True, deadline=None)
@given(command_lines())
def test_a_plain_command_line_is_read_as_argparse_reads_it(command_line):
    name, words = command_line
    words = join_options_to_values(name, words)
    arguments = read_plain_arguments(name, words)
    if arguments is not None:
        assert arguments == vars(parser_for("plancanvas", name).parse_intermixed_args(words))


@pytest.mark.parametrize("line", ["await", "await a b", "await a --compact=1", "await a --reply", "hook go", "end -h"])
def test_mistakes_and_help_are_left_to_argparse(line):
    name, *words = line.split()
    assert read_plain_arguments(name, join_options_to_values(name, words)) is None
