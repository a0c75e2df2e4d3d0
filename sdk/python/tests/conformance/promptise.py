"""Promptise's own webhook handler, at the gate of the "agent" or of an MCP "server"."""

import os

from langchain_core.tools import StructuredTool
from promptise import ApprovalPolicy, WebhookApprovalHandler, build_agent
from promptise.mcp.server import ApprovalGateMiddleware, MCPServer, TestClient

from conformance import refund


async def run(job):
    handler = WebhookApprovalHandler(
        os.environ["APPROVALD_URL"] + "/v1/compat/promptise",
        headers={"Authorization": "Bearer " + os.environ["APPROVALD_KEY"]},
        poll_interval=0.5,
        allow_private_networks=True,
    )
    timeout = 4 if "expires_in" in job.options else 300
    if job.variant == "server":
        settings = {
            "extra_tools": [behind_a_server(ApprovalGateMiddleware(handler, timeout=timeout))]
        }
    else:
        policy = ApprovalPolicy(tools=["refund"], handler=handler, timeout=timeout)
        settings = {"extra_tools": [refund], "approval": policy}
    agent = await build_agent(model="openai:gpt-4o", **settings)
    try:
        output = await agent.ainvoke({"messages": [{"role": "user", "content": job.prompt}]})
    finally:
        await agent.shutdown()
    return output["messages"][-1].content


def behind_a_server(gate):
    server = MCPServer("billing")
    server.add_middleware(gate)
    server.tool(requires_approval=True)(refund)

    async def call(order_id: str, amount_cents: int) -> str:
        arguments = {"order_id": order_id, "amount_cents": amount_cents}
        return (await TestClient(server).call_tool("refund", arguments))[0].text

    return StructuredTool.from_function(coroutine=call, name="refund", description="Refund.")
