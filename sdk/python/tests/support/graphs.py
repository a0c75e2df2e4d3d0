"""Real LangChain agents and LangGraph graphs, with a scripted model."""

import operator
from typing import Annotated, TypedDict

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.tools import tool
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt
from pydantic import Field

from . import REFUND

TASK = {"messages": [{"role": "user", "content": "Order A-1001 never arrived."}]}
ONE_REFUND = [("refund_order", REFUND)]


class ScriptedModel(BaseChatModel):
    """Goes by the conversation alone, so that a new process carries on where another stopped."""

    turns: list
    # By turn, how often it raises before it answers.
    faults: dict = Field(default_factory=dict)
    call_id: str = "call_{turn}_{at}"

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, *_args, **_kwargs):
        return self

    def _generate(self, messages, *_args, **_kwargs):
        turn = sum(message.type == "ai" for message in messages)
        if self.faults.get(turn):
            self.faults[turn] -= 1
            raise ConnectionError("The model is down.")
        calls = self.turns[turn] if turn < len(self.turns) else []
        made = [
            {"name": name, "args": args, "id": self.call_id.format(turn=turn, at=at)}
            for at, (name, args) in enumerate(calls)
        ]
        message = AIMessage("" if calls else "Done.", tool_calls=made)
        return ChatResult(generations=[ChatGeneration(message=message)])


def refund_tool(on_run):
    @tool
    def refund_order(order_id: str, amount_cents: int) -> str:
        """Refund an order."""
        on_run({"order_id": order_id, "amount_cents": amount_cents})
        return "refunded"

    return refund_order


def failing(on_run, times=1):
    """Acts, and then raises, as a call does whose reply is lost."""
    left = [times]

    def act(args):
        on_run(args)
        left[0] -= 1
        if left[0] >= 0:
            raise ConnectionError("The bank is down.")

    return act


def review(gate=True, **options):
    return HumanInTheLoopMiddleware({"refund_order": gate}, **options)


def agent(on_run, *turns, saver=None, tools=(), nested=False, model=(), **options):
    return create_agent(
        ScriptedModel(turns=list(turns or [ONE_REFUND]), **dict(model)),
        tools=[refund_tool(on_run), *tools],
        checkpointer=None if nested else saver or InMemorySaver(),
        **{"middleware": [review()], **options},
    )


def supervisor(on_run, *turns, saver=None, delegations=1, then=(), outer=(), **options):
    """An agent whose tool runs another agent, as deepagents' `task` does."""
    billing = agent(on_run, *turns, nested=True, **{"name": "billing", **options})

    @tool
    def task(text: str) -> str:
        """Hand the work to a subagent."""
        return billing.invoke(TASK)["messages"][-1].content

    calls = [("task", {"text": "Refund"})] * delegations
    return agent(on_run, calls, *then, saver=saver, tools=[task], **dict(outer))


class State(TypedDict, total=False):
    log: Annotated[list, operator.add]
    amount: int


def parallel(saver=None, **nodes):
    builder = StateGraph(State)
    for name, node in nodes.items():
        builder.add_node(name, node).add_edge(START, name)
    return builder.compile(checkpointer=saver or InMemorySaver())


def chain(saver=None, *, retry_policy=None, **nodes):
    builder, last = StateGraph(State), START
    for name, node in nodes.items():
        builder.add_node(name, node, retry_policy=retry_policy).add_edge(last, name)
        last = name
    return builder.compile(checkpointer=saver or InMemorySaver())


def asks(*values):
    return lambda _state: {"log": [interrupt(value) for value in values]}
