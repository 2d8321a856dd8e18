"""A scripted model behind the APIs that Codex, Gemini CLI, Qwen Code and Copilot CLI speak."""

import json
from collections.abc import Sequence

from .lab import Json

# A tool's name, and its arguments; a string is the input of a free-form tool.
Step = tuple[str, Json | str]
Response = tuple[int, str, bytes]


class OtherModel:
    """Plays one step for each request that offers tools, then says "done"."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = list(steps)
        self.requests: list[Json] = []

    def saw(self, text: str) -> bool:
        """Whether the host ever sent `text` to the model."""
        return json.dumps(text)[1:-1] in json.dumps(self.requests)

    def respond(self, path: str, body: bytes) -> Response:
        if not body:
            return 404, "application/json", b"{}"
        request = json.loads(body)
        self.requests.append(request)
        step = self.steps.pop(0) if self.steps and request.get("tools") else None
        if path.endswith("/responses"):
            return _responses(f"n{len(self.requests)}", step, request)
        if path.endswith("/chat/completions"):
            return _chat(f"n{len(self.requests)}", step, request)
        return _gemini(step, path)


def _whole(reply: Json) -> Response:
    return 200, "application/json", json.dumps(reply).encode()


def _stream(*events: Json, tail: str = "") -> Response:
    lines = (
        (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
        for event in events
    )
    return 200, "text/event-stream", ("".join(lines) + tail).encode()


def _responses(name: str, step: Step | None, request: Json) -> Response:
    item: Json = {"id": f"item_{name}", "status": "completed"}
    if step is None:
        content = [{"type": "output_text", "text": "done", "annotations": []}]
        item |= {"type": "message", "role": "assistant", "content": content}
    elif isinstance(step[1], str):
        item |= {"type": "custom_tool_call", "call_id": name, "name": step[0], "input": step[1]}
    else:
        arguments = json.dumps(step[1])
        item |= {"type": "function_call", "call_id": name, "name": step[0], "arguments": arguments}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    done: Json = {"id": name, "object": "response", "created_at": 0, "model": request["model"]}
    done |= {"status": "completed", "output": [item], "usage": usage}
    if not request.get("stream"):
        return _whole(done)
    return _stream(
        {"type": "response.created", "response": done | {"status": "in_progress", "output": []}},
        {"type": "response.output_item.added", "output_index": 0, "item": item},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": done},
    )


def _chat(name: str, step: Step | None, request: Json) -> Response:
    message: Json = {"role": "assistant", "content": None if step else "done"}
    if step:
        function = {"name": step[0], "arguments": json.dumps(step[1])}
        message["tool_calls"] = [{"index": 0, "id": name, "type": "function", "function": function}]
    end = {"index": 0, "finish_reason": "tool_calls" if step else "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    base = {"id": name, "object": "chat.completion.chunk", "created": 0, "model": request["model"]}
    if not request.get("stream"):
        choices = [end | {"message": message}]
        return _whole(base | {"object": "chat.completion", "usage": usage, "choices": choices})
    return _stream(
        base | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        base | {"usage": usage, "choices": [end | {"delta": {}}]},
        tail="data: [DONE]\n\n",
    )


def _gemini(step: Step | None, path: str) -> Response:
    part = {"functionCall": {"name": step[0], "args": step[1]}} if step else {"text": "done"}
    reply = {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    }
    if ":countTokens" in path:
        return _whole({"totalTokens": 1})
    return _stream(reply) if ":streamGenerateContent" in path else _whole(reply)
