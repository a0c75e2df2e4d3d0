"""A review waits in a thread, which outlives a run that has timed out or was cancelled."""

import asyncio
import contextvars
import queue

import pytest
from crewai.core.providers import human_input
from crewai.flow import Flow, human_feedback, start
from crewai.hooks import clear_all_tool_call_hooks, register_after_tool_call_hook
from crewai.tools import tool

import approvald
from approvald.crewai import FlowFeedback, HumanInput

from support import APPROVE, PATIENCE
from support.crews import agent_of, crew_of

CALL = ("refund", {})


@pytest.fixture
def results():
    """What the model is told of each call, once that is over."""
    told = queue.Queue()
    register_after_tool_call_hook(lambda context: told.put(context.tool_result))
    yield told
    clear_all_tool_call_hooks()


def tools_of(ran, on_ask):
    @tool
    def refund():
        """Refunds the order."""
        ran.append("refund")

    return approvald.guard_tools([refund], {"refund": True}, on_ask=on_ask)


def cancel_once_asked(begin, then=lambda _approval: None):
    """`begin` takes an `on_ask`, and gives the run. Returns the approval that it asked for."""
    asked = queue.Queue()

    async def main():
        run = asyncio.ensure_future(begin(asked.put))
        approval = await asyncio.to_thread(asked.get, timeout=PATIENCE)
        run.cancel()
        with pytest.raises(asyncio.CancelledError):
            await run
        then(approval)
        return approval

    return asyncio.run(main())


@pytest.mark.parametrize(
    "begin",
    [
        lambda agent: crew_of(agent).akickoff(),
        lambda agent: crew_of(agent).kickoff_async(),
        lambda agent: agent.kickoff_async("Refund it"),
    ],
    ids=["akickoff", "kickoff_async", "agent"],
)
def test_a_cancelled_run_withdraws_its_call(begin, results, dana):
    def approve(approval):
        with pytest.raises(approvald.APIError, match="409"):
            dana.decide(approval, [APPROVE])

    ran = []
    cancel_once_asked(lambda on_ask: begin(agent_of(tools_of(ran, on_ask), CALL)), approve)
    assert "did not run" in results.get(timeout=PATIENCE)
    assert ran == []


def test_an_approval_that_a_freeze_held_back_does_not_run_after_it(results, admin, dana):
    ran, thaws = [], []

    def begin(on_ask):
        def approve(approval):
            dana.decide(approval, [APPROVE])
            thaws.append(admin.freeze("refund"))
            on_ask(approval)

        return crew_of(agent_of(tools_of(ran, approve), CALL)).akickoff()

    cancel_once_asked(begin, lambda _approval: thaws[0]())
    assert "did not run" in results.get(timeout=PATIENCE)
    assert ran == []


def test_nothing_is_left_open_or_asked_after_max_execution_time(results, answers, client):
    ran, script = [], answers(None, APPROVE)
    with pytest.raises(TimeoutError):
        crew_of(agent_of(tools_of(ran, script), CALL, CALL, max_execution_time=1)).kickoff()
    assert "did not run" in results.get(timeout=PATIENCE)
    results.get(timeout=PATIENCE)
    assert ran == []
    # On a busy machine, the time can be up before the first call.
    assert [client.get(approval).status for approval in script.seen] in (["cancelled"], [])


def test_the_review_of_a_tasks_answer_is_withdrawn_too(client, monkeypatch):
    monkeypatch.setattr(human_input, "_provider", contextvars.ContextVar("provider", default=None))

    def begin(on_ask):
        HumanInput(on_ask=on_ask, timeout=PATIENCE).register()
        return crew_of(agent_of([]), task={"human_input": True}).kickoff_async()

    def check(approval):
        assert client.get(approval).status == "cancelled"

    cancel_once_asked(begin, check)


def test_and_so_is_a_flows_question(client):
    def begin(on_ask):
        class Refund(Flow):
            @start()
            @human_feedback("Refund?", provider=FlowFeedback(on_ask=on_ask, timeout=PATIENCE))
            def draft(self):
                return "A-1001"

        return Refund().kickoff_async()

    def check(approval):
        assert client.get(approval).status == "cancelled"

    cancel_once_asked(begin, check)
