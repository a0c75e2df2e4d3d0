"""Against the real LangGraph Server. The conformance suite has the agents under `protect`."""

import asyncio
import json
import threading

import httpx
import pytest

import approvald
from approvald import langgraph
from approvald.langgraph import Server

from support import APPROVE, HALF, PATIENCE, REFUND, edit, outcomes, reject
from support.graphs import TASK
from support.langgraph_server import serve

GRAPHS = ["billing", "delegating", "raising", "twins", "questions", "stopping", "requeued"]
GRAPHS += ["faltering", "requeued_bare", "requeued_batch"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def url(home):
    with serve("support.served", GRAPHS, home) as url:
        yield url


@pytest.fixture
def ran(home, thread_id):
    path = home / Server.thread_uuid(thread_id)
    return lambda: list(map(json.loads, path.read_text().splitlines())) if path.exists() else []


@pytest.mark.parametrize("thread_id", ["order-1001"])
def test_a_thread_is_resumed_from_webhooks(url, ran, dana, receiver, config):
    billing = Server(url, "billing")
    (first,) = langgraph.start(billing, TASK, config, callback_url=receiver.url).approvals
    again = langgraph.start(billing, TASK, config).approvals[0]
    assert (again.id, again.thread_id) == (first.id, "order-1001")
    dana.decide(first, [edit(HALF)])
    event = receiver.event()
    (second,) = langgraph.resume(billing, event).approvals
    assert langgraph.resume(billing, event).status == "ignored"
    dana.decide(second, [reject("Once is enough")])
    done = asyncio.run(langgraph.aresume(billing, receiver.event()))
    assert "Once is enough" in done.output["messages"][-2]["content"]
    assert (ran(), outcomes(dana.get(first))) == ([HALF], ["succeeded"])


def test_a_subagent_carries_on_after_a_model_error(url, ran, dana, config):
    graph = Server(url, "delegating")
    (first,) = langgraph.start(graph, TASK, config).approvals
    assert langgraph.start(graph, TASK, config).approvals[0].id == first.id
    with pytest.raises(approvald.RunFailed):
        langgraph.resume(graph, dana.decide(first, reply="yes"))
    (second,) = langgraph.resume(graph, first).approvals
    assert [each.labels["approvald.subagent"] for each in (first, second)] == ["billing"] * 2
    assert (ran(), outcomes(dana.get(first))) == ([REFUND], ["succeeded"])
    assert langgraph.resume(graph, dana.decide(second, reply="no")).status == "done"


def test_a_subagents_tool_that_raised_is_asked_about_again(url, ran, dana, config):
    graph = Server(url, "raising")
    (first,) = langgraph.start(graph, TASK, config).approvals
    with pytest.raises(approvald.RunFailed):
        langgraph.resume(graph, dana.decide(first, reply="yes"))
    (again,) = langgraph.resume(graph, first).approvals
    assert (again.dialect, ran(), outcomes(dana.get(first))) == ("breakpoint", [REFUND], ["failed"])


def test_calls_that_share_an_id_cannot_be_edited(url, config):
    (asked,) = langgraph.start(Server(url, "twins"), TASK, config).approvals
    assert all("edit" not in each["allowed_decisions"] for each in asked.raw["review_configs"])


def test_parallel_and_repeated_questions(url, ran, answers, config):
    script = answers("A", "B", "C")
    assert langgraph.run(Server(url, "questions"), {}, config, on_ask=script)["log"] == ["B", "C"]
    assert ran() == ["A"]


def test_an_answer_that_arrives_twice_does_not_answer_the_next_question(
    url, answers, config, monkeypatch
):
    def send_twice(*args, **request):
        if b'"resume"' in (request.get("content") or b""):
            send(*args, **request)
        return send(*args, **request)

    send, graph = httpx.Client.request, Server(url, "questions")
    monkeypatch.setattr(httpx.Client, "request", send_twice)
    with pytest.raises(approvald.RunFailed, match="UnknownInterrupt"):
        langgraph.run(graph, {}, config, on_ask=answers("A", "B"))
    assert len(langgraph.start(graph, None, config).approvals) == 1


def test_a_breakpoint_and_a_run_that_fails(url, ran, answers, config):
    graph, script = Server(url, "stopping"), answers(APPROVE, APPROVE)
    with pytest.raises(approvald.RunFailed, match="ConnectionError"):
        langgraph.run(graph, {"log": ["a"]}, config, on_ask=script)
    assert script.seen[0].raw["review_configs"][0]["allowed_decisions"] == ["approve", "reject"]
    assert langgraph.run(graph, None, config, on_ask=script) == {"log": ["a"]}
    assert ran() == ["pay", "pay"]
    assert [outcomes(script.now(at)) for at in (0, 1)] == [["failed"], ["succeeded"]]


def test_a_run_that_the_server_begins_again_does_not_use_its_answer_again(
    url, ran, answers, config
):
    with pytest.raises(approvald.RunFailed, match="UnsafePause"):
        langgraph.run(Server(url, "requeued"), {}, config, on_ask=answers("go"))
    assert ran() == ["go"]


def test_a_batch_is_safe_from_that_without_protect(url, ran, answers, config):
    with pytest.raises(approvald.RunFailed, match="UnknownInterrupt"):
        langgraph.run(
            Server(url, "requeued_batch"), TASK, config, durability="exit", on_ask=answers("yes")
        )
    assert ran() == [REFUND]


def test_without_protect_such_a_run_is_noticed(url, ran, answers, config):
    with pytest.raises(approvald.UnsafePause, match="ran pay again"):
        langgraph.run(Server(url, "requeued_bare"), {}, config, on_ask=answers("go"))
    assert len(ran()) > 1


def test_only_one_of_two_processes_carries_on(url, dana, config, background, apart, monkeypatch):
    def meet(client, method, url, **request):
        if str(url).endswith("/threads"):  # Each has read the note before either takes the lock.
            both.wait(PATIENCE)
        return send(client, method, url, **request)

    graph, send, both = Server(url, "faltering"), httpx.Client.request, threading.Barrier(2)
    approval = dana.decide(langgraph.start(graph, TASK, config).approvals[0], reply="yes")
    with pytest.raises(approvald.RunFailed):
        langgraph.resume(graph, approval)
    monkeypatch.setattr(httpx.Client, "request", meet)
    calls = [background(langgraph.resume, graph, approval) for _ in range(2)]
    assert sorted(call.result(PATIENCE).status for call in calls) == ["done", "ignored"]
