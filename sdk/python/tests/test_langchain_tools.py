import asyncio
import datetime

import pydantic
import pydantic.v1
import pytest
from deepagents import create_deep_agent
from langchain.agents import create_agent
from langchain.tools import BaseTool, ToolRuntime, tool
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import StructuredTool, Tool

import approvald
from approvald import guard, guard_tools

from support import APPROVE, HALF, REFUND, edit, outcomes, reject
from support.graphs import ONE_REFUND, TASK, ScriptedModel, refund_tool

both_ways = pytest.mark.parametrize(
    "invoke",
    [lambda r, *args: r.invoke(*args), lambda r, *args: asyncio.run(r.ainvoke(*args))],
    ids=["sync", "async"],
)


def test_the_tool_decorator_works_on_a_guarded_function(answers):
    @tool
    @guard(on_ask=answers(edit(HALF)))
    def refund_order(order_id: str, amount_cents: int) -> int:
        """Refund an order."""
        return amount_cents

    assert list(refund_order.args) == list(REFUND)
    assert refund_order.invoke(REFUND) == 2100
    with pytest.raises(TypeError, match="beneath"):
        guard(refund_order)


@both_ways
def test_an_agent_with_injected_context(answers, config, thread_id, invoke):
    @tool
    def refund_order(order_id: str, amount_cents: int, runtime: ToolRuntime, c: RunnableConfig):
        """Refund an order."""
        return f"{runtime.tool_call_id} refunded {amount_cents}"

    script = answers(edit(HALF), reject("Once is enough"))
    tools = guard_tools([refund_order], {"refund_order": True}, on_ask=script)
    agent = create_agent(ScriptedModel(turns=[ONE_REFUND] * 2), tools)
    said = [m.content for m in invoke(agent, TASK, config)["messages"] if m.type == "tool"]
    assert said == ["call_0_0 refunded 2100", "[Not approved] The tool did not run. Once is enough"]
    assert (script.action()["args"], script.seen[0].thread_id) == (REFUND, thread_id)
    assert "runtime (ToolRuntime)" in script.action()["description"]


@both_ways
def test_other_kinds_of_tool_ask_once_for_each_call(answers, invoke):
    class Shout(BaseTool):
        name: str = "shout"
        description: str = "Shout."

        def _run(self, text: str, run_manager=None):
            return text.upper()

    class AsyncShout(Shout):
        async def _arun(self, text: str, run_manager=None):
            return self._run(text)

    for original in [Shout(), AsyncShout(), Tool("shout", lambda text: text.upper(), "Shout.")]:
        script = answers(edit({"text": "bye"}))
        (guarded,) = guard_tools([original], {"shout": True}, on_ask=script)
        assert invoke(guarded, "hi") == "BYE"
        assert invoke(original, "hi") == "HI"


class Refund(pydantic.BaseModel):
    order_id: str = pydantic.Field(alias="orderId")
    amount_cents: pydantic.PositiveInt
    due: datetime.date | None = None
    note: str = None

    @pydantic.field_validator("order_id")
    @classmethod
    def is_ours(cls, order_id):
        assert order_id.upper().startswith("A-")
        return order_id.upper()


class OldRefund(pydantic.v1.BaseModel):
    order_id: str
    amount_cents: pydantic.v1.PositiveInt


def guarded_refund(ran, args_schema, script):
    original = StructuredTool(
        name="refund", args_schema=args_schema, func=lambda **args: ran.append(args)
    )
    return guard_tools([original], {"refund": True}, on_ask=script)[0]


@pytest.mark.parametrize(
    "args_schema", [Refund, OldRefund, OldRefund.schema()], ids=["v2", "v1", "json"]
)
def test_the_service_holds_an_edit_to_the_tools_own_schema(answers, refused, args_schema):
    ran = []
    script = answers(refused([{"amount_cents": -1}, {"amount_cents": "lots"}], {"amount_cents": 1}))
    guarded_refund(ran, args_schema, script).invoke(REFUND | {"orderId": "A-1001"})
    assert [args["amount_cents"] for args in ran] == [1]


def test_an_edit_is_converted_as_the_models_arguments_are(answers, refused):
    ran, script = [], answers(refused([{"is_admin": True}], {"due": "2030-01-02"}))
    guarded_refund(ran, Refund, script).invoke({"orderId": "A-1001", "amount_cents": 4200})
    assert ran == [REFUND | {"due": datetime.date(2030, 1, 2), "note": None}]


@pytest.mark.parametrize("order_id", ["B-1001", "a-1002"], ids=["refused", "rewritten"])
def test_an_edit_must_pass_the_tools_validators_unchanged(answers, refused, order_id):
    ran, script = [], answers(refused([], {"order_id": order_id}))
    with pytest.raises(approvald.InvalidEdit):
        guarded_refund(ran, Refund, script).invoke({"orderId": "A-1001", "amount_cents": 4200})
    assert (ran, outcomes(script.now())) == ([], ["unknown"])


def test_a_single_input_is_checked_under_the_functions_name_for_it(answers, refused):
    class Search(pydantic.BaseModel):
        query: str = pydantic.Field(max_length=3)

    script = answers(refused([{"text": "long"}], {"text": "bye"}))
    original = Tool("shout", lambda text: text.upper(), "Shout.", args_schema=Search)
    assert guard_tools([original], {"shout": True}, on_ask=script)[0].invoke("hi") == "BYE"


def test_a_subclass_has_no_way_round_the_review(answers):
    ran = []

    class OwnAsync(StructuredTool):
        async def _arun(self, **args):
            ran.append(args)

    class OwnInvoke(StructuredTool):
        def invoke(self, args, config=None):
            ran.append(args)

    def guarded(kind):
        original = kind.from_function(refund_tool(ran.append).func, coroutine=asyncio.sleep)
        return guard_tools([original], {"refund_order": True}, on_ask=answers("no"))[0]

    assert "[Not approved]" in asyncio.run(guarded(OwnAsync).ainvoke(REFUND))
    with pytest.raises(TypeError, match="its own `invoke`"):
        guarded(OwnInvoke)
    assert ran == []


@both_ways
def test_only_a_subagents_approval_names_it(answers, invoke):
    script = answers(APPROVE, APPROVE)
    tools = guard_tools(
        [refund_tool(lambda _: None)], {"refund_order": True}, on_ask=script, labels={"a": "b"}
    )
    billing = {"name": "billing", "description": "Refunds.", "system_prompt": "", "tools": tools}
    delegate = [("task", {"subagent_type": "billing", "description": "Refund it."})]
    billing["model"] = ScriptedModel(turns=[ONE_REFUND])
    model = ScriptedModel(turns=[ONE_REFUND, delegate])
    invoke(create_deep_agent(model, tools, subagents=[billing], name="desk"), TASK)
    labels = [approval.labels for approval in script.seen]
    assert labels == [{"a": "b"}, {"a": "b", "approvald.subagent": "billing"}]
