import argparse
import os
import platform
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from contrib.bench import growth, side_by_side
from contrib.bench.tools import install
from tests.support.canvas import launch_chromium

PARTS = {
    "commands": side_by_side.commands,
    "browser": side_by_side.in_the_browser,
    "large": growth.large_plans,
    "comments": growth.many_comments,
    "many": growth.many_reviews,
    "death": growth.dead_agent,
    "life": growth.long_life,
}

parser = argparse.ArgumentParser("python -m contrib.bench", description="Prints a Markdown table.")
parser.add_argument("--only", action="append", choices=PARTS)
parser.add_argument("--rounds", type=int, default=15)
parser.add_argument("--scratch", type=Path, help="keep the installations here between runs")
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
    scratch = (arguments.scratch or Path(temporary)).resolve()
    scratch.mkdir(exist_ok=True)
    install(scratch)
    browser = launch_chromium(playwright)
    machine = f"{os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.machine()}"
    print(f"{machine}, Python {platform.python_version()}, Chromium {browser.version}\n")
    print("| What | plancanvas | lavish-axi | Target |\n|---|---|---|---|")
    for name in arguments.only or PARTS:
        for row in PARTS[name](scratch, arguments.rounds, browser):
            print(f"| {' | '.join(row)} |", flush=True)
