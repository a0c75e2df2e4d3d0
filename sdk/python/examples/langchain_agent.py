"""A LangChain agent whose refunds wait for approval.

Needs APPROVALD_URL, APPROVALD_KEY and OPENAI_API_KEY.
"""

from uuid import uuid4

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langgraph.checkpoint.memory import InMemorySaver

from approvald import langgraph


def refund(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    print(f"refunded {order_id}: {amount_cents}")
    return "The refund is on its way."


agent = create_agent(
    "openai:gpt-4o",
    tools=[refund],
    middleware=[HumanInTheLoopMiddleware({"refund": True})],
    checkpointer=InMemorySaver(),
)
task = {"messages": [("user", "Refund 42 dollars of order A-1001.")]}
result = langgraph.run(agent, task, {"configurable": {"thread_id": str(uuid4())}})
print(result["messages"][-1].content)
