"""A Pydantic AI agent whose refunds wait for a reviewer.

Set APPROVALD_URL, APPROVALD_KEY and OPENAI_API_KEY, run it, and decide in the inbox.
"""

from pydantic_ai import Agent

from approvald.pydantic_ai import Review

review = Review(on_ask=lambda approval: print(f"waiting for {approval.id}"))
agent = Agent("openai:gpt-4o", instructions="You handle refunds.", capabilities=[review])


@agent.tool_plain(requires_approval=True)
def refund(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    print(f"refunded {order_id}: {amount_cents}")
    return "The refund is on its way."


print(agent.run_sync("Refund order A-1001, 42 dollars.").output)
