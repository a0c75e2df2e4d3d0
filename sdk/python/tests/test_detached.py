import asyncio

import pytest

import approvald
from approvald import langgraph

from support import HALF, REFUND, edit, outcomes, tool_call
from support.faults import before_claim
from support.graphs import ONE_REFUND, TASK, agent, asks, parallel

EMPTY = {"log": []}


def test_webhooks_carry_an_agent_from_pause_to_pause(dana, receiver, config):
    ran = []
    graph = agent(ran.append, ONE_REFUND, ONE_REFUND)
    details = {"callback_url": receiver.url, "requested_for": "sam", "labels": {"team": "eu"}}
    first = langgraph.start(graph, TASK, config, **details)
    assert first.status == "paused"
    dana.decide(first.approvals[0], [edit(HALF)])
    event = receiver.event()
    second = langgraph.resume(graph, event)
    assert (second.status, ran) == ("paused", [HALF])
    assert second.approvals[0].raw["requested_for"] == "sam"
    assert second.approvals[0].labels["team"] == "eu"
    assert langgraph.resume(graph, event).status == "ignored"

    dana.decide(second.approvals[0], reply="yes")
    last = asyncio.run(langgraph.aresume(graph, receiver.event()))
    assert (last.status, last.output["messages"][-1].content) == ("done", "Done.")
    assert ran == [HALF, REFUND]
    assert outcomes(dana.get(second.approvals[0])) == ["succeeded"]


def test_a_replayed_webhook_does_not_answer_an_identical_question(
    dana, receiver, config, thread_id
):
    graph = parallel(a=asks("Ship?", "Ship?"))
    started = asyncio.run(langgraph.astart(graph, EMPTY, config, callback_url=receiver.url))
    dana.decide(started.approvals[0], reply="first")
    event = receiver.event()
    (second,) = langgraph.resume(graph, event).approvals
    assert langgraph.resume(graph, event).status == "ignored"
    thread = dana.thread(thread_id)
    assert (len(thread.approvals), thread.open) == (2, [second.id])


def test_it_goes_on_only_when_every_pause_is_answered(dana, config):
    graph = parallel(a=asks("a"), b=asks("b"))
    a, b = langgraph.start(graph, EMPTY, config).approvals
    assert langgraph.resume(graph, dana.decide(a, reply="A")).status == "paused"
    assert not dana.get(a).is_spent
    assert langgraph.resume(graph, dana.decide(b, reply="B").id).output == {"log": ["A", "B"]}


def test_stale_and_foreign_approvals_are_ignored(service, client, dana, config, thread_id):
    graph = parallel(a=asks("a"))
    (old,) = langgraph.start(graph, EMPTY, config).approvals
    dana.decide(old, reply="A")
    graph.invoke({"log": ["a new turn"]}, config)
    other = approvald.Client(key=service.key("agent", "other"))
    for approval in [old, *(c.create(thread_id, **tool_call()) for c in (client, other))]:
        assert langgraph.resume(graph, approval).status == "ignored"
    assert len(dana.thread(thread_id).approvals) == 3


def test_a_breakpoint_is_resumed_by_a_later_call(dana, config):
    graph = parallel(a=lambda state: {"log": [state["amount"]]})
    (stop,) = langgraph.start(graph, {"amount": 1}, config, interrupt_before=["a"]).approvals
    dana.decide(stop, [edit({"amount": 2})])
    assert langgraph.resume(graph, stop, interrupt_before=["a"]).output["log"] == [2]


def test_what_a_rule_allows_is_left_to_its_callback(admin, receiver, config):
    ran = []
    graph = agent(ran.append)
    with admin.policy({"rules": [{"name": "all", "effect": "allow"}]}):
        assert langgraph.start(graph, TASK, config, callback_url=receiver.url).status == "paused"
        assert langgraph.resume(graph, receiver.event()).status == "done"
        other = {"configurable": {"thread_id": receiver.id}}
        assert langgraph.start(graph, TASK, other).status == "done"
    assert ran == [REFUND, REFUND]


def test_a_frozen_claim_is_an_error_so_that_the_webhook_comes_again(admin, dana, config):
    graph, thaws = parallel(a=asks("a")), []
    approval = dana.decide(langgraph.start(graph, EMPTY, config).approvals[0], reply="A")
    client = before_claim(1, lambda _id: thaws.append(admin.freeze("question")))
    with pytest.raises(approvald.NotReady):
        langgraph.resume(graph, approval, client=client)
    thaws[0]()
    assert langgraph.resume(graph, approval).output == {"log": ["A"]}


def test_a_delivery_that_loses_the_claim_to_another_is_ignored(dana, config):
    ran = []
    graph = agent(ran.append)
    approval = dana.decide(langgraph.start(graph, TASK, config).approvals[0], reply="yes")
    client = before_claim(1, lambda _id: langgraph.resume(graph, approval))
    assert (langgraph.resume(graph, approval, client=client).status, ran) == ("ignored", [REFUND])


def test_a_webhook_asks_nothing_when_another_process_is_part_way_through_claiming(
    client, dana, config
):
    graph = parallel(a=asks("a"), b=asks("b"))
    a, b = [
        dana.decide(each, reply="go") for each in langgraph.start(graph, EMPTY, config).approvals
    ]
    client.claim(a)
    with pytest.raises(approvald.ClaimLost):
        langgraph.resume(graph, b)
    assert not dana.get(b).is_spent
    assert dana.thread(a.thread_id).open == []
