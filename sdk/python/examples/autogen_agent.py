"""An AutoGen agent whose refunds wait for approval.

Needs APPROVALD_URL, APPROVALD_KEY and OPENAI_API_KEY.
"""

import asyncio

from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.openai import OpenAIChatCompletionClient

from approvald import autogen


def refund(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    print(f"refunded {order_id}: {amount_cents}")
    return "The refund is on its way."


async def main() -> None:
    model = OpenAIChatCompletionClient(model="gpt-4o")
    tools = autogen.guard_tools([refund], interrupt_on={"refund": True})
    agent = AssistantAgent("billing", model, tools=tools, max_tool_iterations=5)
    result = await agent.run(task="Refund 42 dollars of order A-1001.")
    print(result.messages[-1].to_text())
    await model.close()


asyncio.run(main())
