"""Promptise's own handler and gates. The conformance suite has the rest."""

import asyncio
import os

import httpx
import pytest
from langchain_core.tools import tool
from promptise import ApprovalPolicy, WebhookApprovalHandler
from promptise.approval import wrap_tools_with_approval
from promptise.mcp import server as mcp
from pydantic import ValidationError

import approvald

from support import HALF, REFUND, edit, outcomes

ran = []


def refund(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    ran.append({"order_id": order_id, "amount_cents": amount_cents})
    return "refunded"


@pytest.fixture
def gated(service, client):
    """Calls `refund` through the agent's gate, and gives the approval to a script."""
    ran.clear()
    url = f"{service.url}/v1/compat/promptise"

    async def call(script, args=REFUND, **settings):
        async def review(response):
            if response.request.method == "POST":
                await response.aread()
                script(client.get(response.json()["approval_id"]))

        async with httpx.AsyncClient(event_hooks={"response": [review]}) as http:
            handler = WebhookApprovalHandler(
                url,
                headers={"Authorization": f"Bearer {os.environ['APPROVALD_KEY']}"},
                poll_url=url,
                poll_interval=0.5,
                http_client=http,
                allow_private_networks=True,
            )
            policy = ApprovalPolicy(tools=["refund"], handler=handler, **settings)
            (wrapped,) = wrap_tools_with_approval([tool(refund)], policy, agent_id="billing")
            return await wrapped.ainvoke(args)

    return lambda *args, **settings: asyncio.run(call(*args, **settings))


def test_an_edit_keeps_what_arrived_redacted(gated, answers, dana):
    def halve(approval):
        dana.decide(approval, [edit({**approval.action_requests[0]["args"], "amount_cents": 2100})])

    script = answers(halve)
    gated(script, {**REFUND, "order_id": "ann@example.com"}, metadata={"shop": "north"})
    assert ran == [{**HALF, "order_id": "ann@example.com"}]
    assert "ann@" not in script.action()["args"]["order_id"]
    assert script.seen[0].labels == {"agent_id": "billing"}
    assert script.seen[0].raw["metadata"]["shop"] == "north"


def test_promptise_itself_stops_an_edit_of_the_wrong_type(gated, answers):
    with pytest.raises(ValidationError):
        gated(answers(edit({**REFUND, "amount_cents": "lots"})))
    assert ran == []


def test_the_guard_gives_a_servers_tool_edits_and_outcomes(answers):
    ran.clear()
    script, server = answers(edit(HALF)), mcp.MCPServer("billing")

    @server.tool()
    @approvald.guard(on_ask=script, on_refusal="return")
    async def refund_order(order_id: str, amount_cents: int) -> str:
        """Refund an order."""
        return refund(order_id, amount_cents)

    asyncio.run(mcp.TestClient(server).call_tool("refund_order", REFUND))
    assert (ran, outcomes(script.now())) == ([HALF], ["succeeded"])
