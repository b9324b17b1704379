"""What passes between a harness and the scripted model, whatever API carries it."""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeVar

from plancanvas.errors import Json


class Derailed(Exception):
    """The loop did not go as it should. The message says where."""


@dataclass(frozen=True)
class Prompt:
    # All that the harness shows the model, and the part of it that follows the model's last turn.
    everything: str
    news: str
    # The harness's tools, with their descriptions.
    tools: dict[str, str]


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Json
    namespace: str = ""


# A string ends the turn.
Answer = ToolCall | str
Outcome = TypeVar("Outcome")
Steps = Generator[Answer, Prompt, Outcome]


class Api(Protocol):
    def read(self, request: Json) -> Prompt: ...

    def stream(self, answer: Answer, call_id: str) -> Iterator[Json]: ...


def found_in(shown: str, pattern: str) -> str:
    """The pattern's group."""
    if found := re.search(pattern, shown, re.S):
        return found[1]
    raise Derailed(f"The model looked for {pattern} in: {shown[-500:]}")


def text_in(value: object) -> str:
    """The prose in a part of a request, without the names and ids around it."""
    if isinstance(value, dict):
        prose = ("text", "content", "output", "error", "parts", "functionResponse", "response")
        return text_in([value[key] for key in prose if key in value])
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_in, value)))
    return value if isinstance(value, str) else ""


def prompt_of(system: object, messages: list[Json], is_models: list[bool], tools: list[Json]) -> Prompt:
    spoke_last = max((index for index, is_own in enumerate(is_models) if is_own), default=-1)
    described = {tool.get("name", ""): tool.get("description", "") for tool in tools}
    return Prompt(text_in([system, messages]), text_in(messages[spoke_last + 1 :]), described)
