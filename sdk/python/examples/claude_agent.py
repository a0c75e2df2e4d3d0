"""A Claude agent whose refunds wait for approval. It reads ANTHROPIC_API_KEY."""

import asyncio
from typing import Any

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, create_sdk_mcp_server, tool

from approvald.claude_agent_sdk import query


@tool("refund", "Refund an order.", {"order_id": str, "amount_cents": int})
async def refund(args: dict[str, Any]) -> dict[str, Any]:
    text = f"refunded {args['order_id']}: {args['amount_cents']}"
    print(text)
    return {"content": [{"type": "text", "text": text}]}


async def main() -> None:
    shop = create_sdk_mcp_server("shop", tools=[refund])
    async for message in query(
        prompt="Refund 4200 cents of order A-1001.",
        options=ClaudeAgentOptions(mcp_servers={"shop": shop}, tools=[], setting_sources=[]),
        interrupt_on={"mcp__shop__refund": True},
    ):
        if isinstance(message, ResultMessage):
            print(message.result)


asyncio.run(main())
