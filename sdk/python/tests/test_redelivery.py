"""A resume raises after its claim, and its webhook comes again."""

import asyncio
import contextlib
import threading

import pytest
from langchain.agents.middleware import before_model
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.types import interrupt

import approvald
from approvald import langgraph
from approvald.langgraph import _lease

from support import PATIENCE, REFUND, outcomes
from support.graphs import ONE_REFUND, TASK, agent, asks, chain, failing, review, supervisor


@pytest.fixture
def approved(dana, config):
    def start(graph, input=TASK, **options):
        approvals = langgraph.start(graph, input, config, **options).approvals
        return [dana.decide(approval, reply="yes") for approval in approvals][-1]

    return start


@pytest.mark.parametrize("durability", ["async", "exit"])
@pytest.mark.parametrize("build", [agent, supervisor])
@pytest.mark.parametrize("mode", ["batched", "per_call"])
def test_it_carries_on_after_each_model_error(dana, approved, build, mode, durability):
    ran = []
    graph = build(ran.append, middleware=[review(interrupt_mode=mode)], model={"faults": {1: 2}})
    approval = approved(graph)
    for _ in range(2):
        with pytest.raises(ConnectionError):
            langgraph.resume(graph, approval, durability=durability)
    done = asyncio.run(langgraph.aresume(graph, approval))
    assert (done.status, done.output["messages"][-1].content, ran) == ("done", "Done.", [REFUND])
    assert langgraph.resume(graph, approval).status == "ignored"
    assert list(map(outcomes, dana.thread(approval.thread_id).approvals)) == [["succeeded"]]


def test_it_asks_at_a_subagents_next_pause(dana, approved):
    ran = []
    graph = supervisor(ran.append, ONE_REFUND, ONE_REFUND, model={"faults": {1: 1}})
    first = approved(graph, requested_for="sam")
    with pytest.raises(ConnectionError):
        langgraph.resume(graph, first)
    (second,) = langgraph.resume(graph, first).approvals
    assert (second.dialect, second.raw["requested_for"], ran) == ("langchain", "sam", [REFUND])
    assert langgraph.resume(graph, dana.decide(second, reply="yes")).status == "done"
    assert ran == [REFUND, REFUND]


def test_one_of_two_subagents_fails(approved, caplog):
    ran = []
    graph = supervisor(ran.append, delegations=2, model={"faults": {1: 1}})
    approval = approved(graph)
    with pytest.raises(ConnectionError):
        langgraph.resume(graph, approval)
    # LangGraph can shut its executor down before it has saved the other subagent's result.
    # That call is then asked about again.
    unsaved = "cannot schedule new futures" in caplog.text
    status = langgraph.resume(graph, approval).status
    assert status == "done" or (unsaved and status == "paused")
    assert ran == [REFUND, REFUND]


def test_running_the_thread_again_carries_on_too(answers, config):
    ran = []
    graph = agent(ran.append, model={"faults": {1: 1}})
    with pytest.raises(ConnectionError):
        langgraph.run(graph, TASK, config, on_ask=answers("yes"))
    assert langgraph.run(graph, TASK, config, on_ask=answers())["messages"][-1].content == "Done."
    assert ran == [REFUND]


@pytest.mark.parametrize("where", ["tool", "subagent", "asking node", "next node", "breakpoint"])
def test_approved_work_that_failed_is_asked_about_again(dana, approved, where):
    ran = []
    act = failing(ran.append)
    graph = {
        "tool": agent(act),
        "subagent": supervisor(act),
        "asking node": chain(pay=lambda _state: act(interrupt("Pay?"))),
        "next node": chain(ask=asks("Pay?"), pay=act),
        "breakpoint": chain(pay=act).copy({"interrupt_before_nodes": ["pay"]}),
    }[where]
    approval = approved(graph)
    with pytest.raises(ConnectionError):
        langgraph.resume(graph, approval)
    (again,) = langgraph.resume(graph, approval).approvals
    assert "may have acted already" in again.action_requests[0]["description"]
    assert (langgraph.resume(graph, approval).status, len(ran)) == ("ignored", 1)
    assert (langgraph.resume(graph, dana.decide(again, reply="yes")).status, len(ran)) == (
        "done",
        2,
    )


def test_an_error_while_asking_leaves_the_next_pause_to_the_redelivery(approved):
    graph = chain(a=asks("a"), b=asks("b"))
    approval = approved(graph)
    with pytest.raises(approvald.APIError):
        langgraph.resume(graph, approval, expires_in=-1)
    (second,) = langgraph.resume(graph, approval).approvals
    assert second.action_requests[0]["question"] == "b"


def test_a_delivery_is_not_ignored_while_an_earlier_one_may_still_fail(
    approved, background, monkeypatch
):
    monkeypatch.setattr(_lease, "BEAT_SECONDS", 0.01)
    entered, leave, calls = threading.Event(), threading.Event(), []

    @before_model
    def hold(_state, _runtime):
        calls.append("model")
        if len(calls) == 2:
            entered.set()
            leave.wait(PATIENCE)
            raise ConnectionError

    graph = agent(list, middleware=[hold, review()])
    approval = approved(graph)
    slow = background(langgraph.resume, graph, approval)
    assert entered.wait(PATIENCE)
    with pytest.raises(approvald.ClaimLost, match="has not finished"):
        langgraph.resume(graph, approval)
    monkeypatch.setattr(_lease, "SILENT_BEATS", 6000)
    waiting = background(langgraph.resume, graph, approval)
    leave.set()
    assert isinstance(slow.exception(PATIENCE), ConnectionError)
    assert waiting.result(PATIENCE).status == "done"


def test_a_delivery_that_loses_the_claim_carries_on_after_the_winner_fails(approved, rival, apart):
    ran = []
    graph = agent(ran.append, model={"faults": {1: 1}})
    approval = approved(graph)
    rival(lambda: langgraph.resume(graph, approval))
    assert (langgraph.resume(graph, approval).status, ran) == ("done", [REFUND])


def test_two_processes_take_turns_to_carry_on(approved, background, apart, tmp_path, monkeypatch):
    class Meeting(SqliteSaver):
        def put_writes(self, *args):
            if self in late:  # Each has read the note before either writes.
                late.remove(self)
                both.wait(PATIENCE)
            super().put_writes(*args)

    monkeypatch.setattr(_lease, "BEAT_SECONDS", 0.05)
    monkeypatch.setattr(_lease, "SILENT_BEATS", 1200)
    ran, late, both, path = [], [], threading.Barrier(2), str(tmp_path / "saved")
    with Meeting.from_conn_string(path) as one, Meeting.from_conn_string(path) as other:
        graph = agent(ran.append, saver=one, model={"faults": {1: 2}})
        approval = approved(graph)
        with pytest.raises(ConnectionError):
            langgraph.resume(graph, approval)
        late += [one, other]
        graphs = [graph.copy({"checkpointer": saver}) for saver in late]
        calls = [background(langgraph.resume, each, approval) for each in graphs]
        ends = [str(call.exception(PATIENCE) or call.result().status) for call in calls]
        assert sorted(ends) == ["The model is down.", "done"]
    assert ran == [REFUND]


@pytest.mark.parametrize("is_async", [False, True])
def test_another_process_leaves_a_slow_tool_alone(
    dana, approved, apart, tmp_path, monkeypatch, is_async
):
    async def resume():
        async with AsyncSqliteSaver.from_conn_string(path) as own:
            return await langgraph.aresume(agent(deliver_again, saver=own), approval)

    def deliver_again(_args):
        with pytest.raises(approvald.ClaimLost) as raised:
            langgraph.resume(graph, approval)
        again.append("has not finished" in str(raised.value))

    monkeypatch.setattr(_lease, "BEAT_SECONDS", 0.02)
    monkeypatch.setattr(_lease, "SILENT_BEATS", 100)
    again, path = [], str(tmp_path / "saved")
    with SqliteSaver.from_conn_string(path) as saver:
        graph = agent(deliver_again, saver=saver)
        approval = approved(graph)
        done = asyncio.run(resume()) if is_async else langgraph.resume(graph, approval)
        assert (done.status, again) == ("done", [True])
        assert langgraph.resume(graph, approval).status == "ignored"
    assert len(dana.thread(approval.thread_id).approvals) == 1


def test_new_input_leaves_nothing_for_the_redelivery(approved, config):
    graph = agent(list, model={"faults": {1: 1}})
    approval = approved(graph)
    with pytest.raises(ConnectionError):
        langgraph.resume(graph, approval)
    assert langgraph.start(graph, {"messages": [("user", "Hello")]}, config).status == "done"
    assert langgraph.resume(graph, approval).status == "ignored"


@pytest.mark.parametrize("is_async", [False, True])
def test_a_stream_whose_reader_leaves_does_not_strand_the_thread(dana, approved, is_async):
    async def read_to_the_tool():
        async with contextlib.aclosing(langgraph.astream_resume(graph, approval)) as chunks:
            async for chunk in chunks:
                if "tools" in chunk:
                    return

    ran = []
    graph = agent(ran.append)
    approval = approved(graph)
    if is_async:
        asyncio.run(read_to_the_tool())
    else:
        with contextlib.closing(langgraph.stream_resume(graph, approval)) as chunks:
            next(chunk for chunk in chunks if "tools" in chunk)
    assert outcomes(dana.get(approval)) == ["succeeded"]
    (again,) = langgraph.resume(graph, approval).approvals
    assert langgraph.resume(graph, dana.decide(again, reply="yes")).status == "done"
    assert ran == [REFUND]
