"""An MCP server on stdio. Its tool `pay` appends its arguments to the file that is named."""

import json
import sys

for request in map(json.loads, sys.stdin):
    reply = {"error": {"code": -32601, "message": "unknown"}}
    if request["method"] == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "bank", "version": "1"}}
        reply = {"result": {"protocolVersion": request["params"]["protocolVersion"], **about}}
    elif request["method"] == "tools/list":
        reply = {"result": {"tools": [{"name": "pay", "inputSchema": {"type": "object"}}]}}
    elif request["method"] == "tools/call":
        with open(sys.argv[1], "a") as paid:
            json.dump(request["params"]["arguments"], paid)
        reply = {"result": {"content": []}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
