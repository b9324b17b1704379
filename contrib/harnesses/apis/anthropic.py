"""Anthropic's Messages API."""

import json
from collections.abc import Iterator

from contrib.harnesses.turns import Answer, Prompt, ToolCall, prompt_of
from plancanvas.errors import Json


def read(request: Json) -> Prompt:
    messages = request.get("messages", [])
    is_models = [message["role"] == "assistant" for message in messages]
    return prompt_of(request.get("system"), messages, is_models, request.get("tools", []))


def stream(answer: Answer, call_id: str) -> Iterator[Json]:
    if isinstance(answer, ToolCall):
        block: Json = {"type": "tool_use", "id": call_id, "name": answer.name, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(answer.arguments)}, "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta, reason = {"type": "text_delta", "text": answer}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call_id}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}
