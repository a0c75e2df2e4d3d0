"""A LangGraph graph that stops for approval before its tools node.

Needs APPROVALD_URL, APPROVALD_KEY and OPENAI_API_KEY.
"""

from uuid import uuid4

from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from approvald import langgraph


def refund(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    print(f"refunded {order_id}: {amount_cents}")
    return "The refund is on its way."


model = ChatOpenAI(model="gpt-4o").bind_tools([refund])
builder = StateGraph(MessagesState)
builder.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
builder.add_node("tools", ToolNode([refund]))
builder.add_edge(START, "model").add_edge("tools", "model")
builder.add_conditional_edges("model", tools_condition)
graph = builder.compile(InMemorySaver(), interrupt_before=["tools"])

task = {"messages": [("user", "Refund 42 dollars of order A-1001.")]}
result = langgraph.run(graph, task, {"configurable": {"thread_id": str(uuid4())}})
print(result["messages"][-1].content)
