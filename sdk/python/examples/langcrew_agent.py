"""A LangCrew crew whose refunds wait for approval.

Needs APPROVALD_URL, APPROVALD_KEY and OPENAI_API_KEY.
"""

import uuid

from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langcrew import Agent, Crew
from langcrew.hitl import HITLConfig

from approvald import langcrew


@tool
def refund(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    print(f"refunded {order_id}: {amount_cents}")
    return "The refund is on its way."


model = ChatOpenAI(model="gpt-4o")
agent = Agent(name="billing", prompt="You handle refunds.", llm=model, tools=[refund])
crew = Crew([agent], hitl=HITLConfig(interrupt_before_tools=["refund"]), memory=True)

inputs = {"messages": [("user", "Refund 42 dollars of order A-1001.")]}
result = langcrew.run(crew, inputs, {"configurable": {"thread_id": str(uuid.uuid4())}})
print(result["messages"][-1].content)
