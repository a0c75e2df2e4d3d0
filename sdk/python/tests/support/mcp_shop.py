"""An MCP server on stdio. It appends the arguments of each call to the file that $CALLS names."""

import json
import os

import anyio
from mcp import McpError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server

SCHEMA = {
    "type": "object",
    "properties": {
        "order_id": {"type": "string"},
        "items": {"type": "array", "items": {"type": "string"}},
        "note": {"type": "string"},
    },
    "required": ["order_id"],
}

server = Server("shop")


@server.list_tools()
async def list_tools():
    return [types.Tool(name="refund", description="Refunds an order.", inputSchema=SCHEMA)]


async def refund(request):
    with open(os.environ["CALLS"], "a") as calls:
        print(json.dumps(request.params.arguments), file=calls)
    raise McpError(types.ErrorData(code=types.INTERNAL_ERROR, message="bank down"))


async def main():
    server.request_handlers[types.CallToolRequest] = refund
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


anyio.run(main)
