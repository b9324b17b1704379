"""OpenAI's Responses API."""

import json
from collections.abc import Iterator

from contrib.harnesses.turns import Answer, Prompt, prompt_of
from plancanvas.errors import Json


def read(request: Json) -> Prompt:
    items = request.get("input", [])
    is_models = [item.get("role") == "assistant" or item.get("type") == "function_call" for item in items]
    return prompt_of(request.get("instructions"), items, is_models, request.get("tools", []))


def stream(answer: Answer, call_id: str) -> Iterator[Json]:
    item: Json
    if isinstance(answer, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    else:
        arguments = json.dumps(answer.arguments)
        item = {"type": "function_call", "call_id": call_id, "name": answer.name, "arguments": arguments}
        item |= {"namespace": answer.namespace} if answer.namespace else {}
    response = {"id": f"resp_{call_id}"}
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": response}
