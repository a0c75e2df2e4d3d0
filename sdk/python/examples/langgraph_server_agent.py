"""An agent on a LangGraph Server, here the in-memory one, whose refunds wait for approval.

Needs APPROVALD_URL, APPROVALD_KEY and OPENAI_API_KEY.
"""

import socket
import threading
from uuid import uuid4

import httpx
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langgraph_api.cli import run_server

from approvald import langgraph


def refund(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    print(f"refunded {order_id}: {amount_cents}")
    return "The refund is on its way."


# The server's side. A deployment names `agent` in its langgraph.json.
review = HumanInTheLoopMiddleware({"refund": True})
agent = langgraph.protect(create_agent("openai:gpt-4o", tools=[refund], middleware=[review]))
with socket.create_server(("127.0.0.1", 0)) as free:
    port = free.getsockname()[1]
settings = {"port": port, "graphs": {"billing": "__main__:agent"}, "disable_persistence": True}
threading.Thread(target=run_server, kwargs=settings, daemon=True).start()
billing = langgraph.Server(f"http://127.0.0.1:{port}", "billing")
httpx.Client(transport=httpx.HTTPTransport(retries=8)).get(f"{billing.url}/ok")  # Until it is up.

# The caller's side.
task = {"messages": [{"role": "user", "content": "Refund 42 dollars of order A-1001."}]}
result = langgraph.run(billing, task, {"configurable": {"thread_id": str(uuid4())}})
print(result["messages"][-1]["content"])
