"""Each harness's own plan mode: changes are requested, and the next plan is approved with an edit and a comment."""

import hashlib
import json
import threading
import time
from collections.abc import Callable
from pathlib import Path

from contrib.harnesses.programs.base import write_json
from contrib.harnesses.programs.claude import Claude
from contrib.harnesses.programs.codex import Codex
from contrib.harnesses.programs.copilot import Copilot
from contrib.harnesses.programs.gemini import Gemini
from contrib.harnesses.programs.opencode import OpenCode
from contrib.harnesses.scenario import Scenario
from contrib.harnesses.terminal import Terminal
from contrib.harnesses.turns import Derailed, Prompt, Steps, ToolCall, found_in
from plancanvas.errors import Json
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, Reviewer, comment

FIRST = "# Plan\n\nDrop the table.\n"
SECOND = "# Plan\n\nArchive the table.\n"
EDITED = "# Plan\n\nArchive the ledger.\n"
_PATIENCE_SECONDS = 90
# For each harness that keeps the plan in a file: where it tells the model of that file, and the call that offers it.
_FILES = {
    "claude": (r"(/\S+/\.claude/plans/\S+?\.md)", ToolCall("ExitPlanMode", {})),
    "gemini": (r"(\.\./gemini-home/\S+/plans)\b", ToolCall("exit_plan_mode", {"plan_filename": "work.md"})),
    "opencode": (r"(/\S+/\.opencode/plans/\S+?\.md)", ToolCall("plan_exit", {})),
    "copilot": (r"(/[\w/.-]+/session-state/[0-9a-f-]+)", ToolCall("exit_plan_mode", {"summary": "One step"})),
}
_FILE_NAMES = {"gemini": "work.md", "copilot": "plan.md"}


class ExperimentalOpenCode(OpenCode):
    manner = "with its experimental plan mode"

    def configure(self, model_url: str) -> dict[str, str]:
        return super().configure(model_url) | {"OPENCODE_EXPERIMENTAL_PLAN_MODE": "1"}


class ForgetfulCodex(Codex):
    manner = "implementing in a fresh thread"


# Where no hook can say yes: the harness's own prompt, and the keys that confirm it.
_CONFIRMATIONS = {
    Codex: ("Implement this plan", ["Enter"]),
    ForgetfulCodex: ("Implement this plan", ["Down", "Enter"]),
    Copilot: ("Plan Ready for Review", ["Down", "Enter"]),
}


class PlanMode(Scenario):
    title = "its own plan mode, in its interactive interface"
    programs = (Claude, Codex, ForgetfulCodex, Gemini, OpenCode, ExperimentalOpenCode, Copilot)
    setup_flags = ("--plan-mode",)
    is_interactive = True
    starts_in_plan_mode = True

    def prepare(self) -> None:
        self._file: Path | None = None
        self._has_revised = threading.Event()
        # The person's browser only notes where it was sent.
        self._opened_urls, browser = self.scene.root / "opened-urls", self.scene.root / "bin/browser"
        browser.write_text(f'#!/bin/sh\necho "$1" >> {self._opened_urls}\n')
        browser.chmod(0o755)
        self.program.environment["BROWSER"] = str(browser)
        if isinstance(self.program, Claude):
            # Started in plan mode, it would first offer its auto mode.
            answers = self.scene.home / ".claude.json"
            write_json(answers, json.loads(answers.read_text("utf-8")) | {"hasSeenAutoDefaultNudge": True})

    def script(self, first: Prompt) -> Steps[None]:
        name = self.program.release.name
        if name != "codex" and "review_plan" not in first.tools:
            named = found_in(first.everything, _FILES[name][0])
            self._file = Path(self.scene.project, named, _FILE_NAMES.get(name, "")).resolve()
        refusal = yield from self._offer(FIRST)
        found_in(refusal.news, r"(has not approved this plan.*On line 3.*Never drop data)")
        self._has_revised.set()
        answer = yield from self._offer(SECOND)
        if "review_plan" in first.tools:
            found_in(answer.news, "(End your turn now)")
            answer = yield "The plan is approved."
        found_in(answer.everything, r"(Name it audit_old)")
        if self._file is None:
            found_in(answer.everything, r"(\n\+Archive the ledger\.)")
        elif self._file.read_text("utf-8") != EDITED:
            raise Derailed(f"The harness's own plan lacks the person's edit: {self._file.read_text('utf-8')}")
        # Out of plan mode, Gemini asks before each edit.
        if name == "gemini":
            found_in(answer.news, "(Plan approved)")
            return
        shown = yield from self.program.write(self.scene.project / "work.txt", "done")
        if not (self.scene.project / "work.txt").exists():
            raise Derailed(f"The agent could not start work: {shown}")

    def play_person(self, terminal: Terminal) -> None:
        self._await_review_of(FIRST)
        page = self._open_page()
        page.send(comment("Never drop data", 3), REQUEST_CHANGES)
        self._has_revised.wait(_PATIENCE_SECONDS)
        self._await_review_of(SECOND)
        edit = comment("", 3, uid="edit", suggestion={"old": "table", "new": "ledger"})
        terms = {"edits": ["edit"], "editedSha256": hashlib.sha256(EDITED.encode()).hexdigest()}
        page.send(edit, comment("Name it audit_old", 1), APPROVE | terms, revision=2)
        if type(self.program) in _CONFIRMATIONS:
            question, keys = _CONFIRMATIONS[type(self.program)]
            terminal.wait_for(question)
            terminal.press(*keys)
        terminal.wait_for(r"Done\.")
        _until("the work was closed", lambda: self._ask("status")["sessions"][0]["stage"] == "done")

    def check(self) -> None:
        if self._ask("pending")["status"] != "clear":
            raise Derailed(f"Some of the person's words were not delivered: {self._ask('pending')}")

    def _offer(self, plan: str) -> Steps[Prompt]:
        if self.program.release.name == "codex":
            return (yield f"<proposed_plan>\n{plan}</proposed_plan>")
        if self._file is None:
            return (yield ToolCall("review_plan", {"plan": plan}))
        yield from self.program.write(self._file, plan)
        return (yield _FILES[self.program.release.name][1])

    def _await_review_of(self, plan: str) -> None:
        def is_waiting() -> bool:
            reviews = self._ask("status").get("sessions", [])
            if not reviews or reviews[0]["presence"] != "listening":
                return False
            return Path(reviews[0]["file"]).read_text("utf-8").strip() == plan.strip()

        _until(f"the hook waited on {plan!r}", is_waiting)

    def _open_page(self) -> Reviewer:
        """Trades the ticket in the URL that the browser was given for the secret, as the page does."""
        address, _, ticket = self._opened_urls.read_text("utf-8").split()[0].partition("#ticket=")
        token = Reviewer(address).request("/api/ticket", json.dumps({"ticket": ticket})).json["token"]
        return Reviewer(f"{address}#token={token}")

    def _ask(self, *words: str) -> Json:
        return dict(json.loads(self.output_of("plancanvas", *words)))


def _until(description: str, has_happened: Callable[[], bool]) -> None:
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while not has_happened():
        if time.monotonic() > give_up:
            raise Derailed(f"The person gave up waiting until {description}.")
        time.sleep(0.5)
