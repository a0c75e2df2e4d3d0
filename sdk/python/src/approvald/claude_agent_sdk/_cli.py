"""Asks a running Claude Code what the SDK has no public call for."""

from __future__ import annotations

import re
import secrets
from typing import Any

from claude_agent_sdk import ClaudeSDKClient


async def list_hooks(client: ClaudeSDKClient) -> Any:
    channel: Any = client._query
    return await channel._send_control_request({"subtype": "get_hooks_listing"})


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


def _spelt(name: str) -> str:
    return re.sub(r"[^a-zA-Z0-9_-]", "_", name)
