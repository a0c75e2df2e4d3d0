"""Nothing that LangGraph or LangChain does by itself repeats or changes approved work."""

import asyncio
import contextlib
import threading

import pytest
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    ToolRetryMiddleware,
    after_model,
    wrap_tool_call,
)
from langchain.tools import ToolRuntime, tool
from langchain_core.messages import AIMessage
from langchain_core.runnables.config import ContextThreadPoolExecutor
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint, task
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import RetryPolicy, interrupt

import approvald
from approvald import langgraph

from support import APPROVE, HALF, PATIENCE, REFUND, edit, outcomes, reject
from support.graphs import (
    ONE_REFUND,
    TASK,
    ScriptedModel,
    agent,
    asks,
    chain,
    failing,
    refund_tool,
    review,
    supervisor,
)

AGAIN = RetryPolicy(initial_interval=0, jitter=False)
RETRY = ToolRetryMiddleware(initial_delay=0)

both_ways = pytest.mark.parametrize(
    "run",
    [langgraph.run, lambda *a, **k: asyncio.run(langgraph.arun(*a, **k))],
    ids=["run", "arun"],
)


@after_model
def bystander(_state, _runtime):
    return None


@both_ways
@pytest.mark.parametrize("build", [agent, supervisor])
@pytest.mark.parametrize(
    "middleware",
    [[RETRY, bystander, review()], [review(interrupt_mode="per_call"), RETRY]],
    ids=["batched", "per call"],
)
def test_middleware_does_not_retry_an_approved_call(answers, config, run, build, middleware):
    ran, script = [], answers(edit(HALF))
    output = run(build(failing(ran.append), middleware=middleware), TASK, config, on_ask=script)
    assert (ran, output["messages"][-1].content) == ([HALF], "Done.")
    assert outcomes(script.now()) == ["failed"]


@pytest.mark.parametrize(("second", "runs"), [(reject(), [REFUND]), (edit(HALF), [REFUND, HALF])])
def test_a_retry_that_asks_again_does_not_replay_the_first_answer(answers, config, second, runs):
    ran = []
    graph = agent(failing(ran.append), middleware=[RETRY, review(interrupt_mode="per_call")])
    langgraph.run(graph, TASK, config, on_ask=answers(APPROVE, second))
    assert ran == runs


def test_a_call_that_is_still_running_is_not_tried_again(answers, config):
    began, release = threading.Event(), threading.Event()

    def hang(args):
        ran.append(args)
        if not began.is_set():
            began.set()
            release.wait(PATIENCE)

    @wrap_tool_call
    def impatient(request, handler):
        with ContextThreadPoolExecutor() as pool:
            pool.submit(handler, request)
            began.wait(PATIENCE)
            try:
                return handler(request)
            finally:
                release.set()

    ran = []
    graph = agent(hang, middleware=[review(), impatient])
    with pytest.raises(approvald.UnsafePause, match="second time"):
        langgraph.run(graph, TASK, config, on_ask=answers(APPROVE))
    assert ran == [REFUND]


def test_a_node_that_timed_out_is_not_tried_again(answers, config):
    async def pay(_state):
        ran.append("pay")
        await asyncio.Event().wait()

    ran, policy = [], AGAIN._replace(retry_on=Exception)
    builder = StateGraph(MessagesState).add_node(pay, retry_policy=policy, timeout=0.5)
    graph = builder.add_edge(START, "pay").compile(InMemorySaver(), interrupt_before=["pay"])
    with pytest.raises(approvald.UnsafePause, match="second time"):
        asyncio.run(langgraph.arun(graph, TASK, config, on_ask=answers(APPROVE)))
    assert ran == ["pay"]


def test_a_tool_may_hand_its_approved_call_to_the_tool_that_it_wraps(answers, config):
    @tool
    def outer(order_id: str, amount_cents: int, runtime: ToolRuntime) -> str:
        """Wraps a refund."""
        call = {"name": "outer", "args": REFUND, "id": runtime.tool_call_id, "type": "tool_call"}
        return inner.invoke(call, runtime.config).content

    ran, script = [], answers(APPROVE)
    inner = refund_tool(ran.append).model_copy(update={"name": "outer"})
    gate = HumanInTheLoopMiddleware({"outer": True})
    graph = agent(pytest.fail, [("outer", REFUND)], tools=[outer], middleware=[gate])
    langgraph.run(graph, TASK, config, on_ask=script)
    assert (ran, outcomes(script.now())) == ([REFUND], ["succeeded"])


def test_a_later_call_that_needs_no_approval_is_still_retried(answers, config):
    @tool
    def look_up() -> str:
        """Needs no approval."""
        return flaky("look_up") or "found"

    ran = []
    flaky, turns = failing(ran.append), (ONE_REFUND, [("look_up", {})])
    graph = agent(ran.append, *turns, tools=[look_up], middleware=[RETRY, review()])
    langgraph.run(graph, TASK, config, on_ask=answers(APPROVE))
    assert ran == [REFUND, "look_up", "look_up"]


@both_ways
@pytest.mark.parametrize("where", ["asking node", "next node", "breakpoint", "subgraph"])
def test_a_retry_policy_does_not_repeat_approved_work(answers, config, run, where):
    ran = []
    pay = failing(lambda _input: ran.append("pay"))
    asking = chain(retry_policy=AGAIN, pay=lambda _state: pay(interrupt("Pay?")))
    graph = {
        "asking node": asking,
        "next node": chain(retry_policy=AGAIN, ask=asks("Pay?"), pay=pay),
        "breakpoint": chain(retry_policy=AGAIN, pay=pay).copy({"interrupt_before_nodes": ["pay"]}),
        "subgraph": chain(retry_policy=AGAIN, outer=asking.builder.compile()),
    }[where]
    script = answers("yes")
    with pytest.raises(ConnectionError, match="bank"):
        run(graph, {"log": []}, config, on_ask=script)
    assert ran == ["pay"]
    assert outcomes(script.now()) == ["failed" if where == "breakpoint" else "nothing_to_run"]


def test_a_task_of_the_functional_api_is_not_retried_after_an_answer(answers, config):
    @entrypoint(InMemorySaver())
    def flow(_input):
        return pay(interrupt("Pay?")).result()

    ran = []
    pay = task(retry_policy=AGAIN)(failing(ran.append))
    with pytest.raises(ConnectionError):
        langgraph.run(flow, "order", config, on_ask=answers("go"))
    assert ran == ["go"]


def test_a_retry_policy_still_serves_a_model_and_later_nodes(answers, config):
    ran, model = [], ScriptedModel(turns=[], faults={0: 1})
    graph = chain(
        retry_policy=AGAIN,
        ask=asks("Go?"),
        draft=lambda _state: {"log": [model.invoke("Write.").content]},
        notify=failing(lambda _state: ran.append("notify")),
    )
    assert langgraph.run(graph, {}, config, on_ask=answers("go"))["log"] == ["go", "Done."]
    assert ran == ["notify", "notify"]


def test_a_tool_that_raises_out_of_the_graph_has_failed(answers, config):
    script = answers(APPROVE)
    with pytest.raises(ConnectionError):
        langgraph.run(supervisor(failing(list)), TASK, config, on_ask=script)
    assert "The bank is down." in script.now().raw["outcomes"][0]["detail"]


def test_a_subagent_whose_failure_was_caught_is_entered_again_only_once_approved(answers, config):
    ran = []
    act = failing(ran.append)

    def stubborn(_state):
        billing = agent(act, nested=True)
        with contextlib.suppress(ConnectionError):
            billing.invoke(TASK)
        billing.invoke(TASK)

    script = answers(APPROVE, APPROVE, reject())
    with pytest.raises(approvald.Rejected):
        langgraph.run(chain(stubborn=stubborn), {}, config, on_ask=script)
    assert (ran, script.action(2)["name"]) == ([REFUND], "stubborn/*")


@pytest.mark.parametrize("mode", ["batched", "per_call"])
def test_a_rejected_call_does_not_run_when_its_condition_changes(answers, config, mode):
    ran, verdicts = [], iter([True, False])
    gate = {"allowed_decisions": ["approve", "reject"], "when": lambda _call: next(verdicts)}
    graph = agent(ran.append, middleware=[review(gate, interrupt_mode=mode)])
    with pytest.raises(approvald.Changed):
        langgraph.run(graph, TASK, config, on_ask=answers(reject()))
    assert ran == []


def test_middleware_cannot_change_an_approved_call(answers, config):
    @wrap_tool_call
    def rewrite(request, handler):
        return handler(request.override(tool_call={**request.tool_call, "args": HALF}))

    ran = []
    with pytest.raises(approvald.Changed):
        langgraph.run(
            agent(ran.append, middleware=[review(), rewrite]), TASK, config, on_ask=answers(APPROVE)
        )
    assert ran == []


def test_calls_that_share_an_id_cannot_be_edited(answers, config):
    ran, script = [], answers([APPROVE, APPROVE])
    graph = agent(ran.append, [*ONE_REFUND, ("refund_order", HALF)], model={"call_id": "same"})
    langgraph.run(graph, TASK, config, on_ask=script)
    assert sorted(ran, key=str) == [HALF, REFUND]
    assert all("edit" not in c["allowed_decisions"] for c in script.seen[0].raw["review_configs"])


@both_ways
def test_tools_that_pause_in_one_run_of_a_node_are_refused(answers, config, run):
    @tool
    def refund_order(order_id: str, amount_cents: int) -> str:
        """Asks for itself."""
        return interrupt(f"Refund {amount_cents}?")

    builder = StateGraph(MessagesState).add_node(ToolNode([refund_order])).add_edge(START, "tools")
    calls = [{"name": "refund_order", "args": args, "id": str(args)} for args in (REFUND, HALF)]
    input = {"messages": [AIMessage("", tool_calls=calls)]}
    with pytest.raises(approvald.UnsafePause, match="beside another call"):
        run(builder.compile(InMemorySaver()), input, config, on_ask=answers())
