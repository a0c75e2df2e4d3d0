"""The MCP client of OpenAI Agents, at its default settings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from agents import set_tracing_disabled
from agents.mcp import MCPServerStreamableHttp
from driver import Object, Operations, Report, drive, headers


@asynccontextmanager
async def connect(settings: Object, _: Report) -> AsyncIterator[tuple[Object, Operations]]:
    server = MCPServerStreamableHttp({"url": settings["url"], "headers": headers(settings)})
    async with server:
        await server.list_tools()
        yield {}, {"tools/call": lambda p: server.call_tool(p["name"], p["arguments"])}


set_tracing_disabled(True)
drive(connect)
