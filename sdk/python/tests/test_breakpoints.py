import asyncio
import copy
from typing import Annotated, TypedDict
from uuid import uuid4

import pytest
from langgraph.channels import DeltaChannel, Topic
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import get_runtime
from langgraph.types import Command, Send

import approvald
from approvald import langgraph

from support import APPROVE, HALF, edit, outcomes, reject, tool_call
from support.graphs import TASK, State, agent

INPUT = {"log": [], "amount": 10}


def pipeline(schema=State, *, nested=False, **breakpoints):
    """plan, then pay or, for a large amount, escalate."""
    builder = StateGraph(schema)
    for name in ("plan", "pay", "escalate"):
        builder.add_node(name, lambda state, name=name: {"log": [f"{name} {state['amount']}"]})
    builder.add_edge(START, "plan")
    builder.add_conditional_edges("plan", lambda s: "pay" if s["amount"] < 100 else "escalate")
    return builder.compile(checkpointer=None if nested else InMemorySaver(), **breakpoints)


def test_it_is_a_node_keyed_by_its_checkpoint_with_the_state_as_arguments(answers, config):
    graph, script = pipeline(interrupt_before=["pay"]), answers(reject("Not today"))
    with pytest.raises(approvald.Rejected, match="Not today"):
        langgraph.run(graph, INPUT, config, on_ask=script)
    state, action = graph.get_state(config), script.action()
    assert script.seen[0].interrupt_id == state.config["configurable"]["checkpoint_id"]
    assert (action["kind"], action["name"], action["args"]) == ("node", "pay", state.values)
    assert state.values == {"log": ["plan 10"], "amount": 10}
    with pytest.raises(approvald.Rejected):
        langgraph.run(graph, None, config)


@pytest.mark.parametrize(
    ("stop", "decision", "log"),
    [
        ("before pay", APPROVE, ["plan 10", "pay 10"]),
        ("before pay", edit({"amount": 500}), ["plan 10", "pay 500"]),
        ("before pay", edit({"log": ["mended"]}), ["mended", "pay 10"]),
        ("before pay", APPROVE | {"goto": "escalate"}, ["plan 10", "escalate 10"]),
        ("before pay", edit({"amount": 7}) | {"goto": "escalate"}, ["plan 10", "escalate 7"]),
        ("before pay", APPROVE | {"goto": END}, ["plan 10"]),
        ("before pay", edit({"log": ["mended"]}) | {"goto": END}, ["mended"]),
        ("before plan", edit({"amount": 500}), ["plan 500", "escalate 500"]),
        ("after plan", APPROVE, ["plan 10", "pay 10"]),
        ("after plan", edit({"amount": 500, "log": ["x"]}), ["x", "escalate 500"]),
        ("after plan", APPROVE | {"goto": "escalate"}, ["plan 10", "escalate 10"]),
        ("after pay", APPROVE, ["plan 10", "pay 10"]),
        ("after pay", edit({"log": ["mended"]}), ["mended"]),
        ("after pay", APPROVE | {"goto": "escalate"}, ["plan 10", "pay 10", "escalate 10"]),
    ],
)
def test_an_update_and_a_route_take_effect(answers, config, stop, decision, log):
    stage, node = stop.split()
    graph, script = pipeline(**{f"interrupt_{stage}": [node]}), answers(decision)
    output = langgraph.run(graph, INPUT, config, routes={node: ["escalate", END]}, on_ask=script)
    assert output["log"] == graph.get_state(config).values["log"] == log
    assert (script.action()["name"], script.action().get("stage", "before")) == (node, stage)
    assert langgraph.run(graph, None, config, on_ask=script)["log"] == log


def test_a_run_that_saves_only_at_its_exit_has_the_same_breakpoints(answers, config):
    graph = pipeline(interrupt_after=["plan", "escalate"])
    script = answers(edit({"amount": 500}), reject())
    with pytest.raises(approvald.Rejected):
        langgraph.run(graph, INPUT, config, on_ask=script, durability="exit")
    assert [script.action(at)["name"] for at in (0, 1)] == ["plan", "escalate"]


def test_an_edit_that_reroutes_stops_at_the_next_breakpoint(answers, config):
    graph = pipeline(interrupt_after=["plan"], interrupt_before=["escalate"])
    script = answers(edit({"amount": 500}), reject())
    with pytest.raises(approvald.Rejected):
        asyncio.run(langgraph.arun(graph, INPUT, config, on_ask=script))
    assert script.action(1)["name"] == "escalate"
    assert graph.get_state(config).values["log"] == ["plan 10"]


def test_new_input_with_the_same_run_id_does_not_pass_a_breakpoint(config):
    graph, config = pipeline(interrupt_before=["pay"]), config | {"metadata": {"run_id": "job-1"}}
    langgraph.start(graph, INPUT, config)
    (asked,) = langgraph.start(graph, {"amount": 20}, config).approvals
    assert asked.action_requests[0]["args"]["log"] == ["plan 10", "plan 20"]


def test_each_breakpoint_at_one_checkpoint_has_its_own_approval(answers, config):
    script = answers(*[APPROVE] * 4)
    stops = {"interrupt_before": "*", "interrupt_after": "*"}
    assert langgraph.run(pipeline(), INPUT, config, on_ask=script, **stops)["log"][-1] == "pay 10"
    asked = [(a["name"], a.get("stage")) for a in map(script.action, range(4))]
    assert asked == [("plan", None), ("plan", "after"), ("pay", None), ("pay", "after")]


def test_a_breakpoint_in_a_subgraph_shows_that_graphs_state(answers, config):
    inner = pipeline(nested=True, interrupt_before=["plan", "pay"])
    builder = StateGraph(State).add_node("inner", inner).add_edge(START, "inner")
    script = answers(APPROVE, APPROVE)
    output = langgraph.run(builder.compile(InMemorySaver()), INPUT, config, on_ask=script)
    assert output["log"] == ["plan 10", "pay 10"]
    assert (script.action(1)["name"], script.action(1)["args"]["log"]) == ("inner/pay", ["plan 10"])
    assert outcomes(script.now(1)) == ["succeeded"]


def test_hidden_keys_are_named_and_cannot_be_edited(answers, refused, config):
    graph = pipeline(interrupt_before=["pay"])
    script = answers(refused([{"log": ["x"]}, {"other": 1}], {"amount": 3}))
    output = langgraph.run(graph, INPUT, config, state_keys=["amount"], on_ask=script)
    assert output["log"] == ["plan 10", "pay 3"]
    assert script.action()["args"] == {"amount": 10}
    assert "not shown here: log" in script.action()["description"]


def test_a_key_that_could_only_be_added_to_cannot_be_edited(answers, refused, config):
    class Notes(State):
        notes: Annotated[list, Topic(str, accumulate=True)]

    builder = StateGraph(Notes).add_node("act", lambda _state: None).add_edge(START, "act")
    graph = builder.compile(InMemorySaver(), interrupt_before=["act"])
    script = answers(refused([{"notes": ["b"]}], {"amount": 3}))
    output = langgraph.run(graph, {"notes": ["a"]}, config, on_ask=script)
    assert (output["notes"], output["amount"]) == (["a"], 3)


@pytest.mark.parametrize("stop", ["before pay", "after plan", "rerouted plan"])
def test_an_edit_replaces_a_delta_channel(answers, config, stop):
    def extend(log, writes):
        return [*log, *(line for write in writes for line in write)]

    class Deltas(TypedDict):
        log: Annotated[list, DeltaChannel(extend)]
        amount: int

    stage, node = stop.split()
    amount, last = (500, "escalate") if stage == "rerouted" else (10, "pay")
    graph = pipeline(Deltas, **{"interrupt_before" if node == "pay" else "interrupt_after": [node]})
    (asked,) = langgraph.start(graph, INPUT, config).approvals
    answers(edit({"log": ["mended"], "amount": amount}))(asked)
    output = langgraph.resume(graph, asked).output
    assert output["log"] == graph.get_state(config).values["log"] == ["mended", f"{last} {amount}"]


def planner(goto, route, **stops):
    """`plan` names its own target, and has a conditional edge too."""
    builder = StateGraph(State, context_schema=dict).add_edge(START, "plan")
    builder.add_node("plan", lambda _state: Command(goto=goto))
    for name in ("pay", "audit", "escalate"):
        builder.add_node(name, lambda _state, name=name: {"log": [name]})
    return builder.add_conditional_edges("plan", route).compile(InMemorySaver(), **stops)


def by_amount(state):
    return "audit" if state["amount"] < 100 else "escalate"


@pytest.mark.parametrize("stops", [{"interrupt_after": ["plan"]}, {"interrupt_before": ["pay"]}])
@pytest.mark.parametrize("goto", ["pay", Send("pay", {"cents": 5})], ids=["goto", "send"])
@pytest.mark.parametrize("amount", [11, 500])
def test_an_edit_keeps_what_a_command_named(answers, config, stops, goto, amount):
    script = answers(edit({"amount": amount}), APPROVE)  # New next nodes are shown before they run.
    output = langgraph.run(planner([goto], by_amount, **stops), INPUT, config, on_ask=script)
    is_rerouted = amount == 500 and ("interrupt_after" in stops or goto != "pay")
    assert sorted(output["log"]) == ["escalate" if is_rerouted else "audit", "pay"]
    assert output["amount"] == amount


@pytest.mark.parametrize(
    ("goto", "route", "log"),
    [
        ("audit", by_amount, ["audit", "escalate"]),
        ("pay", lambda _state: Send("audit", {"id": uuid4()}), ["audit", "pay"]),
        ((), lambda state: "pay" if get_runtime().context["most"] > state["amount"] else END, []),
    ],
    ids=["both name one node", "a fresh input", "the context"],
)
def test_an_edit_tells_a_commands_targets_from_the_edges(answers, config, goto, route, log):
    graph, script = planner(goto, route, interrupt_after=["plan"]), answers(edit({"amount": 500}))
    run = langgraph.arun(graph, INPUT, config, context={"most": 100}, on_ask=script)
    assert sorted(asyncio.run(run)["log"]) == log


def test_edges_that_lead_elsewhere_each_time_keep_the_nodes_that_were_shown(answers, config):
    routes = iter(["audit", "escalate"])
    graph = planner("pay", lambda _state: next(routes), interrupt_after=["plan"])
    output = langgraph.run(graph, INPUT, config, on_ask=answers(edit({"amount": 500})))
    assert sorted(output["log"]) == ["audit", "pay"]


def test_a_key_that_a_command_sent_on_cannot_be_edited(answers, refused, config):
    graph = planner(Send("pay", {"amount": 10}), by_amount, interrupt_after=["plan"])
    script = answers(refused([{"amount": 2}], {"log": ["noted"]}))
    assert sorted(langgraph.run(graph, INPUT, config, on_ask=script)["log"]) == [
        "audit",
        "noted",
        "pay",
    ]


def test_an_open_breakpoint_that_has_no_schema_is_picked_up(client, answers, config, thread_id):
    graph = pipeline(interrupt_before=["pay"])
    (asked,) = langgraph.start(graph, INPUT, config).approvals
    request = tool_call("pay") | {"interrupt_id": asked.interrupt_id}
    older = client.create(thread_id, **request | {"action_requests": asked.action_requests})
    script = answers(edit({"amount": 3}))
    assert langgraph.run(graph, None, config, on_ask=script)["log"][-1] == "pay 3"
    assert script.seen[0].id == older.id != asked.id


def test_messages_can_be_edited_before_the_tools_node(dana, answers, config):
    def halve(approval):
        messages = copy.deepcopy(approval.action_requests[0]["args"]["messages"])
        messages[-1]["tool_calls"][0]["args"] = HALF
        dana.decide(approval, [edit({"messages": messages})])

    ran, script = [], answers(APPROVE, halve)
    output = langgraph.run(
        agent(ran.append, interrupt_before=["tools"]), TASK, config, on_ask=script
    )
    assert ran == [HALF]
    assert [message.type for message in output["messages"]] == ["human", "ai", "tool", "ai"]
    assert outcomes(script.now(0)) == ["unknown"]  # What ran is not what that one approved.


def test_no_edit_is_offered_where_it_could_not_reach_the_node(answers, config):
    builder = StateGraph(State).add_edge(START, "plan")
    builder.add_node("plan", lambda _state: Command(goto=Send("pay", {"amount": 5})))
    builder.add_node("pay", lambda state: {"log": [state["amount"]]})
    graph, script = builder.compile(InMemorySaver(), interrupt_before=["pay"]), answers(APPROVE)
    assert langgraph.run(graph, INPUT, config, on_ask=script)["log"] == [5]
    assert script.seen[0].raw["review_configs"][0]["allowed_decisions"] == ["approve", "reject"]
    assert '{"amount":5}' in script.action()["description"]
