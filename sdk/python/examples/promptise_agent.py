"""A Promptise agent whose refunds wait for approval. It does not use approvald's SDK.

Needs APPROVALD_URL, APPROVALD_KEY and OPENAI_API_KEY.
"""

import asyncio
import os

from promptise import ApprovalPolicy, WebhookApprovalHandler, build_agent


def refund(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    print(f"refunded {order_id}: {amount_cents}")
    return "The refund is on its way."


async def main() -> None:
    handler = WebhookApprovalHandler(
        os.environ["APPROVALD_URL"] + "/v1/compat/promptise",
        headers={"Authorization": "Bearer " + os.environ["APPROVALD_KEY"]},
        allow_private_networks=True,  # Only for a private or loopback address.
    )
    policy = ApprovalPolicy(tools=["refund"], handler=handler)
    agent = await build_agent(model="openai:gpt-4o", extra_tools=[refund], approval=policy)
    message = {"role": "user", "content": "Refund 42 dollars of order A-1001."}
    result = await agent.ainvoke({"messages": [message]})
    print(result["messages"][-1].content)
    await agent.shutdown()


asyncio.run(main())
