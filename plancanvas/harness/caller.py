"""Tells which agent a hook runs for, and whether a plan is that agent's."""

from __future__ import annotations

import os

from plancanvas.errors import Json
from plancanvas.fast_namedtuple import NamedTuple
from plancanvas.harness.dialects import dialect_of
from plancanvas.host.sessions import SHARED_PROCESS


class Caller(NamedTuple):
    harness: str
    # The session's bare id, or ''. A subagent has its parent's, except in Copilot.
    session: str
    # Gemini CLI does not mark a subagent's calls.
    is_subagent: bool = False

    def has_session(self, session: str) -> bool:
        return bool(self.session) and session.partition(":")[2] == self.session

    def owns(self, agent: tuple[int, float] | None, session: str) -> bool:
        """Return whether a review with this process and session is the caller's, or its parent's."""
        if self.has_session(session):
            return True
        if self.harness in SHARED_PROCESS:
            return False
        # Claude Code's /clear starts a new session in the same process.
        return bool(agent and agent[0] == harness_pid())


def caller_of(hook_input: Json, named: str | None) -> Caller:
    harness = dialect_of(hook_input, named)
    session = next(filter(None, map(hook_input.get, ("conversation_id", "sessionId", "session_id"))), "")
    # Copilot CLI also runs a project's hooks for Claude Code, and then sends nearly what Claude Code would.
    if harness == "claude" and os.environ.get("COPILOT_CLI") and os.environ.get("CLAUDE_CODE_SESSION_ID") != session:
        harness = "copilot"
    parent_marks = ("parentAgentId", "parent_agent_id") if harness == "copilot" else ("agent_id",)
    return Caller(harness, session, any(map(hook_input.get, parent_marks)))


def harness_pid() -> int:
    """Return the pid of the harness that runs this hook, or 0."""
    given = os.environ.get("PLANCANVAS_AGENT_PID", "")
    if given.isdecimal():
        return int(given)
    # psutil takes longer to import than a whole hook may take, so it is the last resort.
    from plancanvas.host.processes import agent_behind

    agent = agent_behind(os.getpid())
    return agent.pid if agent else 0


def is_pid_in_use(pid: int) -> bool:
    try:
        os.kill(pid, 0)  # Signal 0 sends nothing.
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    return True
