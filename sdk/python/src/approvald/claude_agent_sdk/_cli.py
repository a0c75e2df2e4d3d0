"""Asks a running Claude Code what the SDK has no public call for."""

from __future__ import annotations

import re
import secrets
from typing import Any

from claude_agent_sdk import CanUseTool, ClaudeSDKClient


def answer_prompts(client: ClaudeSDKClient, can_use_tool: CanUseTool) -> None:
    """Given as an option, it has the SDK warn that allow rules skip it, which the hook prevents."""
    channel: Any = client._query
    channel.can_use_tool = can_use_tool


async def list_hooks(client: ClaudeSDKClient) -> Any:
    return await _request(client, "get_hooks_listing")


async def list_plugins(client: ClaudeSDKClient) -> Any:
    """Nothing else names them before a resumed session makes its deferred call."""
    return (await _request(client, "reload_plugins", hold_on_cache_impact=True))["plugins"]


async def list_skills_and_agents(client: ClaudeSDKClient) -> Any:
    usage = await _request(client, "get_context_usage", detail="summary")
    return usage["agents"] + usage.get("skills", {}).get("skillFrontmatter", [])


async def schema_of(client: ClaudeSDKClient, name: str) -> Any:
    """Only an in-process server gives its schemas. The rest stay inside Claude Code."""
    channel: Any = client._query
    for server in channel.sdk_mcp_servers:
        prefix = f"mcp__{_spelt(server)}__"
        if name.startswith(prefix):
            request = {"jsonrpc": "2.0", "id": secrets.token_hex(8), "method": "tools/list"}
            reply = await channel._handle_sdk_mcp_request(server, request)
            for tool in reply.get("result", {}).get("tools", []):
                if prefix + _spelt(tool["name"]) == name:
                    return tool["inputSchema"]
    return None


async def _request(client: ClaudeSDKClient, subtype: str, **fields: Any) -> Any:
    channel: Any = client._query
    return await channel._send_control_request({"subtype": subtype, **fields})


def _spelt(name: str) -> str:
    return re.sub(r"[^a-zA-Z0-9_-]", "_", name)
