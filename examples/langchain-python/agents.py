"""Two agents that pause for review. Neither knows about approvald."""

import json
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.messages import AIMessage
from langchain.tools import tool
from langchain_core.language_models import GenericFakeChatModel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import interrupt

Agent = CompiledStateGraph[Any, Any, Any, Any]

TASK = {"messages": [{"role": "user", "content": "Order A-1001 never arrived."}]}

REFUND: dict[str, Any] = {
    "name": "refund_order",
    "args": {"order_id": "A-1001", "amount_cents": 4200},
}
PAGE: dict[str, Any] = {"name": "page_oncall", "args": {"team": "payments"}}


@tool
def refund_order(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    return _report("refund_order", order_id=order_id, amount_cents=amount_cents)


@tool
def page_oncall(team: str) -> str:
    """Wake a team's on-call engineer."""
    return _report("page_oncall", team=team)


def _report(name: str, **args: object) -> str:
    # One write, because approved tools run in parallel threads.
    print(f"ran {name} {json.dumps(args)}\n", end="", flush=True)
    return "done"


class ScriptedModel(GenericFakeChatModel):
    """Stands in for a real model, so that the example needs no API key."""

    def bind_tools(self, *_args: object, **_kwargs: object) -> "ScriptedModel":
        return self


def batch() -> Agent:
    """A LangChain agent whose model calls two gated tools at once."""
    calls = [{**REFUND, "id": "call_0"}, {**PAGE, "id": "call_1"}]
    script = [AIMessage("", tool_calls=calls), AIMessage("That is dealt with.")]
    return create_agent(
        ScriptedModel(messages=iter(script)),
        tools=[refund_order, page_oncall],
        middleware=[HumanInTheLoopMiddleware({"refund_order": True, "page_oncall": True})],
        checkpointer=InMemorySaver(),
    )


def two_pauses() -> Agent:
    """A LangGraph node that pauses twice. An answer to the first can answer the second too."""

    def handle_complaint(state: MessagesState) -> MessagesState:
        # Each resume runs the node from the top, so it acts only after its last pause.
        may_refund = _is_approved(REFUND)
        may_page = _is_approved(PAGE)
        if may_refund:
            refund_order.invoke(REFUND["args"])
        if may_page:
            page_oncall.invoke(PAGE["args"])
        return state

    graph = StateGraph(MessagesState).add_node(handle_complaint).add_edge(START, "handle_complaint")
    return graph.compile(checkpointer=InMemorySaver())


def _is_approved(action: dict[str, Any]) -> bool:
    config = {"action_name": action["name"], "allowed_decisions": ["approve", "reject"]}
    answer = interrupt({"action_requests": [action], "review_configs": [config]})
    return bool(answer["decisions"][0]["type"] == "approve")


def agent_named(name: str = "batch") -> Agent:
    if name == "batch":
        return batch()
    if name == "two-pauses":
        return two_pauses()
    raise SystemExit(f"No agent is named {name}. Choose batch or two-pauses.")
