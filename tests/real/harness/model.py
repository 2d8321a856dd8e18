"""A scripted stand-in for the Messages API. Each turn answers the host's next request."""

import json
import threading
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .lab import Json


@dataclass(frozen=True)
class Turn:
    """One model answer: text, tool calls, or (status != 200) an API error."""

    text: str = ""
    calls: Sequence[tuple[str, Json]] = ()
    status: int = 200
    delay: float = 0.0  # seconds of "thinking", spent after `before`
    before: Callable[[], object] | None = None  # e.g. edit a file mid-session


def say(text: str) -> Turn:
    """The model answers in words, which ends its turn."""
    return Turn(text=text)


def call(tool: str, /, **tool_input: Any) -> Turn:
    """The model calls one tool."""
    return Turn(calls=[(tool, tool_input)])


@dataclass(frozen=True)
class ToolResult:
    """What the model was told about one of its calls."""

    tool: str
    input: Json
    text: str
    is_error: bool


@dataclass
class Exchange:
    """One request from the host, reduced to what is new since the model last spoke."""

    agent: str  # "main", a key of `subagents`, or "side" (titles, classifiers, ...)
    at: float  # time.monotonic() on arrival
    tool_results: list[ToolResult]
    context: list[str]  # prompts, hook context, reminders
    request: Json = field(repr=False)


def _blocks(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _text(content: str | list[Json]) -> str:
    return "\n".join(b.get("text", f"<{b['type']}>") for b in _blocks(content))


def _sse(message: Json) -> bytes:
    """Encode a finished message as a server-sent event stream."""
    start: Json = {**message, "content": [], "stop_reason": None}
    events: list[Json] = [{"type": "message_start", "message": start}]
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty = {**block, "text": ""}
            delta = {"type": "text_delta", "text": block["text"]}
        else:
            empty = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        events += [
            {"type": "content_block_start", "index": index, "content_block": empty},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    end = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    events += [
        {"type": "message_delta", "delta": end, "usage": message["usage"]},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode()


class MockModel:
    """Hands out scripted turns and records requests. Says "done" once a script ends.

    `subagents` maps words in the prompt of another conversation (an Agent call, or a prompt or
    agent hook) to its turns. Other requests that offer no tools are the host's own errands.
    """

    def __init__(
        self, turns: Sequence[Turn], subagents: Mapping[str, Sequence[Turn]] | None = None
    ) -> None:
        self.scripts = {key: list(script) for key, script in (subagents or {}).items()}
        self.scripts["main"] = list(turns)
        self.exchanges: list[Exchange] = []
        self._calls: dict[str, tuple[str, Json]] = {}
        self._lock = threading.Lock()

    def _record(self, request: Json) -> Turn:
        messages = request["messages"]
        telling = messages[:1] if request.get("tools") else messages
        opening = "".join(_text(message["content"]) for message in telling)
        agent = next((k for k in self.scripts if k != "main" and k in opening), "main")
        if agent == "main" and not request.get("tools"):
            agent = "side"
        spoke = max((i for i, m in enumerate(messages) if m["role"] == "assistant"), default=-1)
        exchange = Exchange(agent, time.monotonic(), [], [], request)
        for block in (b for m in messages[spoke + 1 :] for b in _blocks(m["content"])):
            if block["type"] == "tool_result":
                tool, tool_input = self._calls.get(block["tool_use_id"], ("?", {}))
                text = _text(block.get("content", ""))
                failed = bool(block.get("is_error"))
                exchange.tool_results.append(ToolResult(tool, tool_input, text, failed))
            elif block["type"] == "text":
                exchange.context.append(block["text"])
        self.exchanges.append(exchange)
        script = self.scripts.get(agent)
        return script.pop(0) if script else say("done")

    def _answer(self, request: Json) -> tuple[int, Json]:
        with self._lock:
            turn = self._record(request)
        if turn.before:
            turn.before()
        time.sleep(turn.delay)
        if turn.status != 200:
            error = {"type": "invalid_request_error", "message": turn.text or "scripted error"}
            return turn.status, {"type": "error", "error": error}
        content: list[Json] = [{"type": "text", "text": turn.text}] if turn.text else []
        for tool, tool_input in turn.calls:
            use_id = f"toolu_{uuid.uuid4().hex[:24]}"
            self._calls[use_id] = (tool, tool_input)
            content.append({"type": "tool_use", "id": use_id, "name": tool, "input": tool_input})
        return 200, {
            "id": f"msg_{uuid.uuid4().hex[:24]}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": content,
            "stop_reason": "tool_use" if turn.calls else "end_turn",
            "stop_sequence": None,
            "usage": {"input_tokens": 10, "output_tokens": 10},
        }

    def respond(self, path: str, body: bytes) -> tuple[int, str, bytes]:
        """Answer one HTTP request; pass this to `serve`."""
        if path.partition("?")[0] != "/v1/messages":
            return 404, "application/json", b"{}"
        request = json.loads(body)
        status, reply = self._answer(request)
        if status == 200 and request.get("stream"):
            return status, "text/event-stream", _sse(reply)
        return status, "application/json", json.dumps(reply).encode()

    @property
    def results(self) -> list[ToolResult]:
        """The outcome of each of the main agent's calls, in order."""
        return [r for e in self.exchanges if e.agent == "main" for r in e.tool_results]

    @property
    def context(self) -> str:
        """All other text that the main agent was sent: prompts, hook context, reminders."""
        return "\n".join(c for e in self.exchanges if e.agent == "main" for c in e.context)

    def saw(self, text: str) -> bool:
        """Whether `text` left the host in any request at all."""
        needle = json.dumps(text)[1:-1]
        return any(needle in json.dumps(e.request) for e in self.exchanges)
