"""Has a tool of an MCP server send the approved arguments as they are, and only once.

CrewAI's own clients try a call three times, and one of them drops empty lists and objects from it.
"""

from __future__ import annotations

import asyncio
import copy
from collections.abc import Callable
from typing import Any

from crewai.tools.base_tool import BaseTool
from crewai.tools.mcp_native_tool import MCPNativeTool
from crewai.tools.mcp_tool_wrapper import MCPToolWrapper


def name_on_server(tool: BaseTool) -> str | None:
    """CrewAI puts the server's command or address before it, and may then cut it off."""
    return tool.original_tool_name if isinstance(tool, MCPNativeTool | MCPToolWrapper) else None


def sent_once(tool: BaseTool) -> Callable[..., Any]:
    """What stands in for the tool's `_run`."""
    strict: Any = copy.copy(tool)
    if isinstance(tool, MCPToolWrapper):
        attempt = tool._execute_tool_with_timeout
        if getattr(tool._run, "__func__", None) is MCPToolWrapper._run:
            return lambda **args: asyncio.run(attempt(**args))  # `_run` returns errors as results.
        _replace(strict, "_run_async", attempt)
    else:
        make_client = strict._client_factory

        def strict_client() -> Any:
            client = make_client()
            _replace(client, "max_retries", 1)
            _replace(client, "_clean_tool_arguments", dict)
            return client

        strict._client_factory = strict_client
    run: Callable[..., Any] = strict._run
    return run


def _replace(owner: object, name: str, value: object) -> None:
    getattr(owner, name)  # If CrewAI renames it, the call must fail.
    vars(owner)[name] = value


def without_nulls(value: Any) -> Any:
    """CrewAI fills in None for each optional argument that the model left out."""
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value
