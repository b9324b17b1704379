"""How each harness offers a plan to a hook, and how the hook answers. `plan_mode.py` has the loop that they share."""

import json
import os
import re
from abc import ABC, abstractmethod
from enum import Enum, auto
from pathlib import Path
from typing import ClassVar

from plancanvas.commands.replacing import replace_if_unchanged
from plancanvas.errors import Json
from plancanvas.harness.plan_mode_settings import GEMINI_PASS, gemini_pass
from plancanvas.host.plan_copies import Exit


class Moment(Enum):
    # The agent offers a plan, and the harness is about to ask the person.
    PROPOSAL = auto()
    # The harness's own prompt is over, whoever answered it.
    AFTER_PROMPT = auto()
    # The person has written to the agent in the terminal.
    NEW_MESSAGE = auto()
    TURN_END = auto()
    SESSION_END = auto()


class Adapter(ABC):
    # How the model offers its plan again, as the end of a sentence.
    resubmit: str
    way_out = Exit.BY_HOOK
    # Whether the harness goes on with the text that `take_edits` is given.
    takes_edits = True
    # Whether the event after the harness's prompt also comes with the person's other messages.
    follows_any_message = False
    # The moment that each of the harness's events stands for.
    events: ClassVar[dict[str, Moment]]
    # The tool that leaves plan mode. Some harnesses run a hook for every tool, whatever its matcher says.
    tool = ""

    def __init__(self, hook_input: Json) -> None:
        self.input = hook_input
        self.session_id = str(hook_input.get("session_id"))
        self.event: str = hook_input.get("hook_event_name", "")

    def moment(self) -> Moment | None:
        return self.events.get(self.event) if self.input.get("tool_name", self.tool) == self.tool else None

    def objection(self) -> str:
        """Return why the call must be refused whatever the person thinks of the plan, or ''."""
        return ""

    @abstractmethod
    def plan(self) -> bytes:
        """Return the plan as the harness holds it now."""

    def inherited_plan(self) -> bytes:
        """Return the plan of an earlier session, if this session was started in order to implement one."""
        return b""

    def take_edits(self, proposed: bytes, approved: bytes) -> bool:
        """Give the harness the approved text. Return False if it no longer holds the proposed one."""
        return True

    @abstractmethod
    def yes(self, accepts_edits: bool) -> Json: ...

    @abstractmethod
    def no(self, reason: str) -> Json: ...

    def context(self, text: str) -> Json:
        """Return the answer that shows the model the text, and decides nothing."""
        return {"hookSpecificOutput": {"hookEventName": self.event, "additionalContext": text}}


class FileAdapter(Adapter):
    """For a harness that keeps the plan in a file of its own."""

    @abstractmethod
    def file(self) -> Path: ...

    def plan(self) -> bytes:
        return self.file().read_bytes()

    def take_edits(self, proposed: bytes, approved: bytes) -> bool:
        if approved == proposed:
            return self.plan() == proposed
        return replace_if_unchanged(os.path.realpath(self.file()), proposed, approved)


class Claude(Adapter):
    resubmit = "call ExitPlanMode again. To answer in the canvas: `{cli} reply {file} 'TEXT'`"
    way_out = Exit.BY_HOOK_WITH_MODE
    tool = "ExitPlanMode"
    events: ClassVar = {
        "PermissionRequest": Moment.PROPOSAL,
        "PreToolUse": Moment.PROPOSAL,
        "PostToolUse": Moment.AFTER_PROMPT,
        "Stop": Moment.TURN_END,
        "SessionEnd": Moment.SESSION_END,
    }

    def __init__(self, hook_input: Json) -> None:
        super().__init__({"hook_event_name": "PermissionRequest"} | hook_input)

    def plan(self) -> bytes:
        return str.encode(self.input["tool_input"]["plan"])

    def take_edits(self, proposed: bytes, approved: bytes) -> bool:
        self.input["tool_input"]["plan"] = approved.decode()
        return True

    def yes(self, accepts_edits: bool) -> Json:
        # Claude Code drops an allow that does not echo the tool's input, and takes the plan that it is given back.
        echo = {"updatedInput": self.input["tool_input"]}
        if self.event == "PreToolUse":
            return self._answer({"permissionDecision": "allow", **echo})
        decision = {"behavior": "allow", **echo}
        if accepts_edits:
            decision["updatedPermissions"] = [{"type": "setMode", "mode": "acceptEdits", "destination": "session"}]
        return self._answer({"decision": decision})

    def no(self, reason: str) -> Json:
        if self.event == "PreToolUse":
            return self._answer({"permissionDecision": "deny", "permissionDecisionReason": reason})
        return self._answer({"decision": {"behavior": "deny", "message": reason}})

    def _answer(self, fields: Json) -> Json:
        return {"hookSpecificOutput": {"hookEventName": self.event, **fields}}


class Gemini(FileAdapter):
    """Only a policy can skip Gemini's prompt. Ours allows a call that carries the pass, which `yes` adds."""

    resubmit = "call exit_plan_mode again"
    tool = "exit_plan_mode"
    events: ClassVar = {
        "BeforeTool": Moment.PROPOSAL,
        "AfterTool": Moment.AFTER_PROMPT,
        "BeforeAgent": Moment.NEW_MESSAGE,
        "AfterAgent": Moment.TURN_END,
        "SessionEnd": Moment.SESSION_END,
    }

    def __init__(self, hook_input: Json) -> None:
        super().__init__(hook_input)
        self._pass = gemini_pass()
        self.way_out = Exit.BY_HOOK if self._pass else Exit.IN_TERMINAL

    def objection(self) -> str:
        brings_pass = GEMINI_PASS in json.dumps(self.input["tool_input"])
        return f"Only the person can approve. Call exit_plan_mode without {GEMINI_PASS}." if brings_pass else ""

    def file(self) -> Path:
        folder = Path(os.environ["GEMINI_PLANS_DIR"]).resolve()
        file = Path(folder, self.input["tool_input"]["plan_filename"]).resolve()
        if not file.is_relative_to(folder):
            raise ValueError(f"{file} is not in Gemini's folder of plans.")
        return file

    def yes(self, accepts_edits: bool) -> Json:
        if not self._pass:
            return {}
        tool_input = self.input["tool_input"] | {GEMINI_PASS: self._pass}
        return {"hookSpecificOutput": {"hookEventName": self.event, "tool_input": tool_input}}

    def no(self, reason: str) -> Json:
        return {"decision": "deny", "reason": reason}


class Codex(Adapter):
    """Codex has no tool for it: the plan ends the turn, and only the transcript has its text."""

    resubmit = "give all of it again in a <proposed_plan> block"
    way_out = Exit.IN_TERMINAL
    takes_edits = False
    follows_any_message = True
    events: ClassVar = {"UserPromptSubmit": Moment.AFTER_PROMPT, "SessionEnd": Moment.SESSION_END}

    def __init__(self, hook_input: Json) -> None:
        super().__init__(hook_input)
        self._plan = self._closing_plan() if self.event == "Stop" and hook_input.get("transcript_path") else ""

    def moment(self) -> Moment | None:
        if self.event == "Stop":
            return Moment.PROPOSAL if self._plan else Moment.TURN_END
        return super().moment()

    def plan(self) -> bytes:
        return self._plan.encode()

    def inherited_plan(self) -> bytes:
        # After "clear context and implement", Codex writes the first message of the fresh thread itself.
        named = re.search(r"/.+/approved-plan\.md", self.input["prompt"])
        return Path(named[0]).read_bytes() if named else b""

    def yes(self, accepts_edits: bool) -> Json:
        return {"systemMessage": "You approved this plan in the canvas. Confirm here, and your comments go with it."}

    def no(self, reason: str) -> Json:
        return {"decision": "block", "reason": reason}

    def _closing_plan(self) -> str:
        """Return the turn's last plan, or '' if a stop hook has already answered that one and kept the turn going."""
        turn, plan = self.input["turn_id"].encode(), ""
        with open(self.input["transcript_path"], "rb") as transcript:
            # A long session's transcript has many megabytes, so only this turn's lines are parsed.
            for line in (line for line in transcript if turn in line and b'"item_completed"' in line):
                item = json.loads(line)["payload"].get("item", {})
                if item.get("type") in ("Plan", "HookPrompt"):
                    plan = item["text"] if item["type"] == "Plan" else ""
        return plan


class Copilot(FileAdapter):
    resubmit = "call exit_plan_mode again"
    way_out = Exit.IN_TERMINAL

    def __init__(self, hook_input: Json) -> None:
        super().__init__(hook_input | {"session_id": hook_input.get("sessionId")})

    def moment(self) -> Moment | None:
        # Copilot does not name the event.
        if self.input.get("toolName") == "exit_plan_mode":
            return Moment.AFTER_PROMPT if "toolResult" in self.input else Moment.PROPOSAL
        if "prompt" in self.input:
            return Moment.NEW_MESSAGE
        if "stopReason" in self.input:
            return Moment.TURN_END
        return Moment.SESSION_END if "reason" in self.input else None

    def file(self) -> Path:
        home = os.environ.get("COPILOT_HOME") or Path.home() / ".copilot"
        return Path(home, "session-state", self.session_id, "plan.md")

    def yes(self, accepts_edits: bool) -> Json:
        return {}

    def no(self, reason: str) -> Json:
        return {"permissionDecision": "deny", "permissionDecisionReason": reason}

    def context(self, text: str) -> Json:
        return {"additionalContext": text}


class OpenCode(FileAdapter):
    """The other side is ours too: `files/opencode-plan-mode.js`. It sends the plan's file, or else its text."""

    events: ClassVar = {"proposal": Moment.PROPOSAL, "after-prompt": Moment.AFTER_PROMPT, "turn-end": Moment.TURN_END}

    def __init__(self, hook_input: Json) -> None:
        super().__init__(hook_input)
        self.takes_edits = "plan_file" in hook_input
        self.resubmit = "call plan_exit again" if self.takes_edits else "call review_plan again with all of it"

    def file(self) -> Path:
        return Path(self.input["plan_file"])

    def plan(self) -> bytes:
        return super().plan() if self.takes_edits else str.encode(self.input["plan"])

    def yes(self, accepts_edits: bool) -> Json:
        return {"approved": True}

    def no(self, reason: str) -> Json:
        return {"reason": reason}

    def context(self, text: str) -> Json:
        return {"context": text}


ADAPTERS: dict[str, type[Adapter]] = {
    "claude": Claude,
    "gemini": Gemini,
    "codex": Codex,
    "copilot": Copilot,
    "opencode": OpenCode,
}
