"""A Google ADK agent whose refunds wait for approval.

Needs APPROVALD_URL, APPROVALD_KEY and GOOGLE_API_KEY.
"""

import asyncio

from google.adk.agents import LlmAgent
from google.adk.runners import InMemoryRunner

from approvald import google_adk


def refund(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    print(f"refunded {order_id}: {amount_cents}")
    return "The refund is on its way."


async def main() -> None:
    tools = google_adk.guard_tools([refund], interrupt_on={"refund": True})
    agent = LlmAgent(name="billing", model="gemini-2.5-flash", tools=tools)
    async with InMemoryRunner(agent) as runner:
        events = await runner.run_debug("Refund 42 dollars of order A-1001.", quiet=True)
    print(events[-1].content.parts[0].text)


asyncio.run(main())
