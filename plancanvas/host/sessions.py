"""Names an agent's session, which tells agents apart where their process does not. A name is `HARNESS:ID`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

# Each harness gives its commands the id in this variable. OpenCode's is set by our plugin, and Gemini CLI has none.
# Claude Code comes last, since it is the harness from whose shell the others are most often run.
_VARIABLES = {
    "codex": "CODEX_SESSION_ID",
    "opencode": "PLANCANVAS_OPENCODE_SESSION",
    "cursor": "CURSOR_CONVERSATION_ID",
    "copilot": "COPILOT_AGENT_SESSION_ID",
    "claude": "CLAUDE_CODE_SESSION_ID",
}
# In these harnesses one process serves many agents.
SHARED_PROCESS = ("codex", "opencode", "cursor")


def sessions_in(environment: Mapping[str, str]) -> list[str]:
    """Return the sessions that an environment names. It names several if one harness was started from another."""
    return [f"{harness}:{environment[name]}" for harness, name in _VARIABLES.items() if environment.get(name)]


def is_run_by_agent() -> bool:
    return bool(sessions_in(os.environ) or os.environ.get("GEMINI_CLI") or os.environ.get("OPENCODE_PID"))


def has_own_process(session: str) -> bool:
    return session.partition(":")[0] not in SHARED_PROCESS
