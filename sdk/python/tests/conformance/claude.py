"""The Claude Agent SDK, with the tool on an in-process MCP server."""

from claude_agent_sdk import (
    AgentDefinition,
    ClaudeAgentOptions,
    ResultMessage,
    create_sdk_mcp_server,
    tool,
)

from approvald import claude_agent_sdk as adapter
from conformance import EVERY_DECISION, refund


@tool("refund", "Refund an order.", {"order_id": str, "amount_cents": int})
async def refund_tool(args):
    return {"content": [{"type": "text", "text": refund(**args)}]}


def agent(job):
    options = ClaudeAgentOptions(
        mcp_servers={"shop": create_sdk_mcp_server("shop", tools=[refund_tool])},
        tools=["Agent"],
        allowed_tools=["Agent", "mcp__shop__refund"],
        agents={"billing": AgentDefinition("Refunds orders.", "Refund the orders.")},
        permission_mode="default",
        setting_sources=[],
    )
    gates = {"mcp__shop__refund": {"allowed_decisions": EVERY_DECISION}}
    return {"options": options, "interrupt_on": gates, "thread_id": job.thread_id, **job.options}


async def run(job):
    messages = adapter.query(prompt=job.prompt, **agent(job))
    return [message async for message in messages if isinstance(message, ResultMessage)][-1].result


def start(job):
    return adapter.start(job.prompt, store=job.store, **agent(job))


async def resume(job, event):
    return await adapter.aresume(event, store=job.store, **agent(job))
