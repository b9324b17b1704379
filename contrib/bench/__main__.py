import argparse
import os
import platform
import tempfile
from contextlib import nullcontext
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from contrib.bench import gate, growth, isolation, opening, saves, side_by_side
from contrib.bench.tools import install, install_lavish
from tests.support.canvas import launch_chromium

PARTS = {
    "commands": side_by_side.commands,
    "gate": gate.around_tool_calls,
    "browser": side_by_side.in_the_browser,
    "opening": opening.opening,
    "size": opening.by_size,
    "isolation": isolation.beside_slow_plans,
    "folder": saves.in_a_folder,
    "limits": saves.up_to_the_limits,
    "life": saves.long_life,
    "many": growth.many_reviews,
    "death": growth.dead_agent,
    "idle": growth.idle,
}
IN_A_BROWSER = {"browser", "opening", "size", "death", "idle"}

parser = argparse.ArgumentParser("python -m contrib.bench", description="Prints a Markdown table.")
parser.add_argument("--only", action="append", choices=PARTS)
parser.add_argument("--rounds", type=int, default=7)
parser.add_argument("--scratch", type=Path, help="keep the installations here between runs")
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as temporary:
    scratch = (arguments.scratch or Path(temporary)).resolve()
    scratch.mkdir(exist_ok=True)
    install(scratch)
    if arguments.only != ["gate"]:
        install_lavish(scratch)
    machine = f"{os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.machine()}"
    print(f"{machine}, Python {platform.python_version()}\n")
    print("| What | plancanvas | lavish-axi | Target |\n|---|---|---|---|")
    for name in arguments.only or PARTS:
        # Playwright cannot share a thread with another event loop.
        with sync_playwright() if name in IN_A_BROWSER else nullcontext() as playwright:
            for row in PARTS[name](scratch, arguments.rounds, playwright and launch_chromium(playwright)):
                print(f"| {' | '.join(row)} |", flush=True)
