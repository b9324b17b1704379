"""Google's Gemini API."""

from collections.abc import Iterator

from contrib.harnesses.turns import Answer, Prompt, prompt_of
from plancanvas.errors import Json


def read(request: Json) -> Prompt:
    contents = request.get("contents", [])
    is_models = [content.get("role") == "model" for content in contents]
    tools = [tool for group in request.get("tools", []) for tool in group.get("functionDeclarations", [])]
    return prompt_of(request.get("systemInstruction"), contents, is_models, tools)


def stream(answer: Answer, call_id: str) -> Iterator[Json]:
    part: Json
    if isinstance(answer, str):
        part = {"text": answer}
    else:
        part = {"functionCall": {"id": call_id, "name": answer.name, "args": answer.arguments}}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
