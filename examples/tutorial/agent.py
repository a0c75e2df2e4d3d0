"""The tutorial's agent. Its refunds wait for approval, and it needs no model API key."""

from uuid import uuid4

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver

from approvald import langgraph


def refund(order_id: str, dollars: int) -> str:
    """Refund an order."""
    print(f"Tool: refunding ${dollars} of order {order_id}")
    return f"Refunded ${dollars}."


class ScriptedModel(BaseChatModel):
    """Stands in for a model. It calls refund, and then repeats the last line that it is told."""

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, *_: object, **__: object) -> "ScriptedModel":
        return self

    def _generate(self, messages: list[BaseMessage], *_: object, **__: object) -> ChatResult:
        if isinstance(messages[-1], ToolMessage):
            reply = AIMessage(messages[-1].text.splitlines()[-1])
        else:
            args = {"order_id": "A-1001", "dollars": 420}
            reply = AIMessage("", tool_calls=[{"id": "call_1", "name": "refund", "args": args}])
        return ChatResult(generations=[ChatGeneration(message=reply)])


agent = create_agent(
    ScriptedModel(),
    tools=[refund],
    middleware=[HumanInTheLoopMiddleware({"refund": True})],  # Pause before each refund.
    checkpointer=InMemorySaver(),
)

result = langgraph.run(  # In place of agent.invoke.
    agent,
    {"messages": [("user", "Please refund the $42 shipping fee on order A-1001.")]},
    {"configurable": {"thread_id": str(uuid4())}},
    on_ask=lambda approval: print("Waiting for a decision on", approval.id),
)
print("Agent:", result["messages"][-1].text)
