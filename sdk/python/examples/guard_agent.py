"""A LangChain agent whose refunds wait for approval inside the tool, with no checkpointer."""

from langchain.agents import create_agent
from langchain.tools import tool

import approvald


@tool
def refund(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    print(f"refunded {order_id}: {amount_cents}")
    return "The refund is on its way."


tools = approvald.guard_tools([refund], interrupt_on={"refund": True})
agent = create_agent("openai:gpt-4o", tools)
result = agent.invoke({"messages": [{"role": "user", "content": "Refund $42 of order A-1001."}]})
print(result["messages"][-1].content)
