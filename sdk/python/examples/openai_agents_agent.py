"""An OpenAI Agents agent whose refunds wait for a reviewer.

Set APPROVALD_URL, APPROVALD_KEY and OPENAI_API_KEY, run it, and decide in the inbox.
"""

from agents import Agent, function_tool

from approvald import openai_agents


@function_tool(needs_approval=True)
def refund(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    print(f"refunded {order_id}: {amount_cents}")
    return "The refund is on its way."


agent = Agent(name="billing", instructions="You handle refunds.", tools=[refund])

result = openai_agents.run(
    agent,
    "Refund order A-1001, 42 dollars.",
    on_ask=lambda approval: print(f"waiting for {approval.id}"),
)
print(result.final_output)
