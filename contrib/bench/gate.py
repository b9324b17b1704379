"""What the hook around tool calls costs, as `setup` installs it for Claude Code."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from contrib.bench.side_by_side import Row, near_floor, verdict
from contrib.bench.tools import Ours, alternating, milliseconds
from tests.support import until
from tests.support.reviewer import APPROVE, Reviewer

_PLAN = "# Plan\n\n## Files\n\n- Create `src/cart.py`\n"


def around_tool_calls(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    ours = Ours(scratch, "gate")
    ours.env["CLAUDE_CODE_SESSION_ID"] = "bench"
    subprocess.run(["git", "init", "--quiet", ours.folder], check=True)
    ours.run("setup", "claude")
    settings = json.loads((ours.folder / ".claude/settings.json").read_text())
    command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    edit = {"tool_name": "Write", "tool_input": {"file_path": "src/cart.py"}}
    run = {"tool_name": "Bash", "tool_input": {"command": "make test"}}

    def hook(call: dict) -> str:
        hook_input = json.dumps({"session_id": "bench", "cwd": str(ours.folder)} | call)
        return ours.spawn("/bin/sh", "-c", command).communicate(hook_input)[0]

    def measure(call: dict, is_refused: bool = False) -> tuple[float, float]:
        until(lambda: ("deny" in hook(call)) == is_refused)
        times = alternating(
            6 * rounds, hook=lambda: milliseconds(lambda: hook(call)), floor=lambda: milliseconds(ours.floor)
        )
        return times["hook"], times["floor"]

    def in_play(name: str, call: dict, is_refused: bool = False) -> Row:
        time, floor = measure(call, is_refused)
        return f"Gate, {name}", f"{time:.0f} ms", "", near_floor(time, floor)

    try:
        time, floor = measure(edit)
        wording = f"{{:.2f}}x the floor of {floor:.0f} ms, under 0.25x wanted"
        yield "Gate, no plan in play", f"{time:.1f} ms", "", verdict(time / floor, wording, time < floor / 4)
        plan, text = ours.prepare("plan", _PLAN)
        plan.write_text(text)
        person = Reviewer(ours.open(plan))
        yield in_play("a refused edit", edit, is_refused=True)
        person.send(APPROVE, revision=1)
        ours.run("await", plan)
        yield in_play("an approved edit", edit)
        yield in_play("a shell command", run)
    finally:
        ours.stop()
