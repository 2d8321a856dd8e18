"""An MCP server whose one tool asks the user for a field, and returns the answer."""

import json
import sys


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


for line in sys.stdin:
    message = json.loads(line)
    method, params = message.get("method"), message.get("params", {})
    if method == "initialize":
        about = {"serverInfo": {"name": "deploy", "version": "1"}, "capabilities": {"tools": {}}}
        send(id=message["id"], result={"protocolVersion": params["protocolVersion"], **about})
    elif method == "tools/list":
        tools = [{"name": "ask", "inputSchema": {"type": "object"}}]
        send(id=message["id"], result={"tools": tools})
    elif method == "tools/call":
        call = message["id"]
        form = {"type": "object", "properties": {params["arguments"]["field"]: {"type": "string"}}}
        question = {"message": "Please say", "requestedSchema": form}
        send(id="question", method="elicitation/create", params=question)
    elif message.get("id") == "question":
        text = json.dumps(message["result"])
        send(id=call, result={"content": [{"type": "text", "text": text}]})
    elif "id" in message:
        send(id=message["id"], error={"code": -32601, "message": "no such method"})
