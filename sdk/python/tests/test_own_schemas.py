"""A tool goes on working when the service cannot take its own schema."""

import math
from typing import Annotated

import pydantic
import pytest
from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.memory import InMemorySaver

from approvald import APIError, InvalidEdit, guard, guard_tools, langgraph

from support import APPROVE, HALF, REFUND, edit
from support.graphs import ONE_REFUND, TASK, ScriptedModel, review

unusable = pytest.mark.parametrize(
    "extra",
    [
        {"description": "long " * 20_000},
        {"pattern": "(unclosed"},
        {"$dynamicRef": "https://example.com/amount.json"},
        {"type": "int64"},
        {"maximum": math.inf},
    ],
    ids=["large", "pattern", "reference", "type", "infinity"],
)


def refund_with(extra, ran):
    cents = Annotated[int, pydantic.WithJsonSchema({"type": "integer", **extra})]

    def refund_order(order_id: str, amount_cents: cents):
        """Refund an order."""
        ran.append(amount_cents)

    return refund_order


@unusable
def test_a_guard_still_checks_an_edit(answers, extra):
    ran, script = [], answers(edit(HALF), edit(REFUND | {"amount_cents": "lots"}))
    refund = guard(refund_with(extra, ran), on_ask=script)
    refund(**REFUND)
    with pytest.raises(InvalidEdit):
        refund(**REFUND)
    assert ran == [2100]


@unusable
def test_a_langchain_agent_still_checks_an_edit(answers, config, extra):
    ran, script = [], answers(edit(HALF), edit(REFUND | {"amount_cents": "lots"}))
    tools, model = [refund_with(extra, ran)], ScriptedModel(turns=[ONE_REFUND] * 2)
    agent = create_agent(model, tools, middleware=[review()], checkpointer=InMemorySaver())
    langgraph.run(agent, TASK, config, on_ask=script)
    assert (ran, len(script.seen)) == ([2100], 2)


@pytest.mark.parametrize("fault", [{"required": 5}, {"minProperties": "many"}])
def test_no_edit_is_offered_that_nothing_would_check(answers, fault):
    ran, script = [], answers(APPROVE)
    schema = {"type": "object", "properties": {name: {} for name in REFUND}, **fault}
    tool = StructuredTool.from_function(refund_with({}, ran), args_schema=schema)
    guard_tools([tool], {tool.name: True}, on_ask=script)[0].invoke(REFUND)
    allowed = script.seen[0].raw["review_configs"][0]["allowed_decisions"]
    assert (ran, allowed) == ([4200], ["approve", "reject"])


def test_a_schema_given_to_a_guard_is_never_dropped():
    with pytest.raises(APIError, match="not a usable JSON Schema"):
        guard(refund_with({}, []), args_schema={"type": "int64"})(**REFUND)


def test_a_model_that_contains_itself(answers, refused):
    class Task(pydantic.BaseModel):
        title: str
        parts: list["Task"] = []

    tool = StructuredTool(name="plan", func=lambda **task: task, args_schema=Task)
    script = answers(refused([{"title": 5}, {"parts": [{}]}], {"title": "B"}))
    (plan,) = guard_tools([tool], {"plan": True}, on_ask=script)
    assert plan.invoke({"title": "A"})["title"] == "B"
