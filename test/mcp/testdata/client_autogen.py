"""The MCP client of AutoGen, at its default settings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from autogen_ext.tools.mcp import McpWorkbench, StdioServerParams

from driver import Object, Operations, Report, drive, process


@asynccontextmanager
async def connect(settings: Object, _: Report) -> AsyncIterator[tuple[Object, Operations]]:
    async def call(params: Object) -> Object:
        result = await workbench.call_tool(params["name"], params["arguments"])
        return {"isError": result.is_error, "content": [{"text": result.to_text()}]}

    async with McpWorkbench(StdioServerParams(**process(settings))) as workbench:
        await workbench.list_tools()
        yield {}, {"tools/call": call}


drive(connect)
