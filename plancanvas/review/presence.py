"""What the page may truthfully say about the agent."""

from dataclasses import dataclass

from plancanvas.settings import THINKING_SECONDS, TYPING_SECONDS

_LIFETIMES = {"typing": TYPING_SECONDS, "thinking": THINKING_SECONDS}


@dataclass(frozen=True)
class Signal:
    state: str
    at: float

    def holds(self, now: float) -> bool:
        return now - self.at < _LIFETIMES[self.state]


def presence(*, ended: bool, signal: Signal | None, listening: bool, pending: int, now: float) -> str:
    if ended:
        return "ended"
    if signal and signal.holds(now):
        return signal.state
    if listening:
        return "listening"
    return "queued" if pending else "waiting"


def is_persons_turn(presence: str, unanswered: int, approved: bool) -> bool:
    return presence == "listening" or (presence == "waiting" and not unanswered and not approved)
