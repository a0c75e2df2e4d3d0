"""Has a tool of an MCP server send the approved arguments as they are, and only once.

CrewAI's own clients try a call three times, and one of them drops empty lists and objects from it.
"""

from __future__ import annotations

import asyncio
import copy
import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any

from crewai.mcp.client import MCPClient
from crewai.mcp.transports.http import HTTPTransport
from crewai.tools.base_tool import BaseTool
from crewai.tools.mcp_native_tool import MCPNativeTool
from crewai.tools.mcp_tool_wrapper import MCP_TOOL_EXECUTION_TIMEOUT, MCPToolWrapper


def name_on_server(tool: BaseTool) -> str | None:
    """CrewAI puts the server's command or address before it, and may then cut it off."""
    return tool.original_tool_name if isinstance(tool, MCPNativeTool | MCPToolWrapper) else None


def sent_once(tool: BaseTool) -> Callable[..., Any]:
    """What stands in for the tool's `_run`."""
    strict: Any = copy.copy(tool)
    if type(tool) is MCPToolWrapper:  # Its own client reads a result with `isError` as a success.
        strict = _as_native(tool)
    elif isinstance(tool, MCPToolWrapper):
        _replace(strict, "_run_async", tool._execute_tool_with_timeout)
    if isinstance(strict, MCPNativeTool):
        strict._client_factory = functools.partial(_strict_client, strict._client_factory)

    def run(**args: Any) -> Any:
        call = strict._run_async(**args)
        with ThreadPoolExecutor(1) as other:  # This thread may have a running loop.
            return other.submit(copy_context().run, asyncio.run, call).result()

    # One stock `_run` returns errors as results. Over HTTP, the other raises after a success.
    is_stock = getattr(strict._run, "__func__", None) in (MCPToolWrapper._run, MCPNativeTool._run)
    return run if is_stock else strict._run


def _as_native(tool: MCPToolWrapper) -> MCPNativeTool:
    def make_client() -> MCPClient:
        transport = HTTPTransport(tool.mcp_server_params["url"])
        return MCPClient(transport, execution_timeout=MCP_TOOL_EXECUTION_TIMEOUT)

    return MCPNativeTool(make_client, tool.original_tool_name, {}, tool.server_name)


def _strict_client(make_client: Callable[[], Any]) -> Any:
    client = make_client()
    _replace(client, "max_retries", 1)
    _replace(client, "_clean_tool_arguments", dict)
    return client


def _replace(owner: object, name: str, value: object) -> None:
    getattr(owner, name)  # If CrewAI renames it, the call must fail.
    vars(owner)[name] = value
