"""What is particular to OpenAI Agents' runs. The conformance suite has the rest."""

import asyncio
import copy
import importlib
from dataclasses import dataclass
from importlib import metadata

import pytest
from agents import (
    Agent,
    AgentsException,
    ModelBehaviorError,
    RunContextWrapper,
    Runner,
    RunState,
    SQLiteSession,
    ToolGuardrailFunctionOutput,
    UserError,
    function_tool,
    tool_input_guardrail,
)

from approvald import UnsafePause, UnsupportedVersion, guard, openai_agents

from support import APPROVE, HALF, REFUND, edit, outcomes, reject
from support.cancelling import cancel_during
from support.openai_model import ScriptedModel, billing, call


def desk(agent, **settings):
    model = ScriptedModel([call("c0", {"input": "Go"}, "billing")])
    return Agent(name="desk", model=model, tools=[agent.as_tool("billing", "Refunds.", **settings)])


def test_a_version_that_ran_unapproved_calls_is_refused(monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda _: "0.10.5")
    with pytest.raises(UnsupportedVersion, match="nobody approved"):
        importlib.reload(openai_agents)


@pytest.mark.parametrize("again", [REFUND, HALF])
def test_an_approved_id_lets_no_later_call_run(answers, again):
    ran = []
    agent = billing(ran, [call("c1", REFUND)], [call("c1", again)])
    if again == REFUND:
        openai_agents.run(agent, "Refund", on_ask=answers(APPROVE))
    else:
        with pytest.raises(ModelBehaviorError, match="reused"):
            openai_agents.run(agent, "Refund", on_ask=answers(APPROVE))
    assert ran == [4200]


def test_a_rejection_holds_against_the_apps_always_approve(answers):
    ran = []
    agent = billing(ran, [call("c1", REFUND), call("c2", HALF)])
    state = Runner.run_sync(agent, "Refund").to_state()
    state.approve(state.get_interruptions()[0], always_approve=True)
    Runner.run_sync(agent, openai_agents.resolve(state, on_ask=answers([APPROVE, reject()])))
    assert ran == [4200]


def test_a_saved_state_is_resolved_with_an_edit_and_runs_once(answers):
    ran, script = [], answers(edit(HALF))

    async def main():
        agent = billing(ran, [call("c1", REFUND)])
        saved = (await Runner.run(agent, "Refund")).to_state().to_string()
        state = await openai_agents.aresolve(
            await RunState.from_string(agent, saved), on_ask=script
        )
        await Runner.run(agent, state)
        await asyncio.gather(Runner.run(agent, state), return_exceptions=True)

    asyncio.run(main())
    assert (ran, outcomes(script.now())) == ([2100], ["succeeded"])


@pytest.mark.parametrize("is_subagent", [False, True])
def test_a_resolved_state_cannot_be_stored_but_its_next_pause_can(answers, is_subagent):
    ran = []
    agent = billing(ran, [call("c1", REFUND)], [call("c2", HALF)])
    agent = desk(agent) if is_subagent else agent
    state = Runner.run_sync(agent, "Refund").to_state()
    openai_agents.resolve(state, on_ask=answers(APPROVE))
    with pytest.raises(UnsafePause, match="store it before"):
        state.to_string()
    with pytest.raises(UnsafePause, match="store it before"):
        copy.deepcopy(state)
    saved = Runner.run_sync(agent, state).to_state().to_string()
    assert ("c2" in saved, ran) == (True, [4200])


@pytest.mark.parametrize("is_subagent", [False, True])
def test_two_runs_of_a_resolved_state_at_once_run_the_call_once(answers, is_subagent):
    async def run_twice():
        await asyncio.gather(*(Runner.run(agent, state) for _ in range(2)), return_exceptions=True)

    ran, script = [], answers(edit(HALF))
    agent = billing(ran, [call("c1", REFUND)])
    agent = desk(agent) if is_subagent else agent
    state = openai_agents.resolve(Runner.run_sync(agent, "Refund").to_state(), on_ask=script)
    asyncio.run(run_twice())
    assert (ran, outcomes(script.now())) == ([2100], ["succeeded"])


def test_a_resolved_state_whose_step_broke_off_repeats_no_call(answers):
    @function_tool(needs_approval=True, failure_error_function=None)
    def refund_order(order_id: str, amount_cents: int) -> str:
        ran.append(amount_cents)
        raise ConnectionError(order_id)

    ran = []
    agent = billing([], [call("c1", REFUND)]).clone(tools=[refund_order])
    state = Runner.run_sync(agent, "Refund").to_state()
    openai_agents.resolve(state, on_ask=answers(APPROVE))
    for _ in range(2):
        with pytest.raises(AgentsException):
            Runner.run_sync(agent, state)
    assert ran == [4200]


def test_a_guardrail_sees_the_edit(answers):
    @tool_input_guardrail
    def not_half(data):
        if "2100" in data.context.tool_arguments:
            return ToolGuardrailFunctionOutput.reject_content("Not half.")
        return ToolGuardrailFunctionOutput.allow()

    ran, script = [], answers(edit(HALF))
    agent = billing(ran, [call("c1", REFUND)], tool_input_guardrails=[not_half])
    openai_agents.run(agent, "Refund", on_ask=script)
    assert (ran, outcomes(script.now())) == ([], ["unknown"])
    assert "Not half." in agent.model.seen


def test_an_edit_in_a_session_leaves_it_usable(answers):
    ran, run_args = [], {"session": SQLiteSession("s"), "context": "shop"}
    agent = billing(ran, [call("c1", REFUND)])
    openai_agents.run(agent, "Refund", run_args, on_ask=answers(edit(HALF)))
    openai_agents.run(agent, "Thanks", run_args)
    kinds = [item.get("type") for item in agent.model.inputs[-1]]
    assert (kinds.count("function_call"), kinds.count("function_call_output")) == (1, 1)
    assert ran == [("shop", 2100)]


@pytest.mark.parametrize("how", ["run", "resume", "resolve"])
def test_a_subagent_and_its_parent_are_asked_about_apart(answers, how):
    ran, script = [], answers(edit(HALF), APPROVE)
    agent = desk(billing(ran, [call("c1", REFUND)]))
    agent.tools.insert(0, billing(ran).tools[0])
    agent.model.turns[0].insert(0, call("c1", REFUND | {"amount_cents": 300}))
    if how == "run":
        openai_agents.run(agent, "Refund", on_ask=script)
    elif how == "resolve":
        state = Runner.run_sync(agent, "Refund").to_state()
        Runner.run_sync(agent, openai_agents.resolve(state, on_ask=script))
    else:
        given = {"store": {}, "on_ask": script}
        progress = openai_agents.start(agent, "Refund", **given)
        while progress.approvals:
            progress = openai_agents.resume(agent, progress.approvals[0], **given)
    assert [asked.labels for asked in script.seen] == [{"approvald.subagent": "billing"}, {}]
    assert sorted(ran) == [300, 2100]
    assert outcomes(script.now(0)) + outcomes(script.now(1)) == ["succeeded"] * 2


@pytest.mark.parametrize("is_stored", [False, True])
def test_one_of_two_calls_with_one_id_is_edited_two_agents_deep(answers, is_stored):
    ran, script = [], answers([edit(HALF), APPROVE])
    other = REFUND | {"amount_cents": 300}
    middle = desk(billing(ran, [call("c1", REFUND)], [call("c1", other)]))
    middle.model.turns[0].append(call("c2", {"input": "Go on"}, "billing"))
    model = ScriptedModel([call("c3", {"input": "Go"}, "desk")])
    agent = Agent(name="top", model=model, tools=[middle.as_tool("desk", "Takes calls.")])
    if is_stored:
        store = {}
        asked = openai_agents.start(agent, "Refund", store=store, on_ask=script).approvals[0]
        assert openai_agents.resume(agent, asked, store=store).status == "done"
    else:
        openai_agents.run(agent, "Refund", on_ask=script)
    assert (sorted(ran), outcomes(script.now())) == ([300, 2100], ["succeeded"] * 2)


def test_a_handoff_is_named(answers):
    ran, script = [], answers(APPROVE)
    target = billing(ran, [call("c1", REFUND)])
    model = ScriptedModel([call("c0", {}, "transfer_to_billing")])
    agent = Agent(name="desk", model=model, handoffs=[target])
    assert openai_agents.run(agent, "Refund", on_ask=script).last_agent is target
    assert (ran, script.seen[0].labels) == ([4200], {"approvald.subagent": "billing"})


def test_a_stream_goes_through_each_pause_and_ends_with_the_result(answers):
    ran, script = [], answers(edit(HALF), reject("No more."))
    agent = billing(ran, [call("c1", REFUND)], [call("c2", REFUND)])

    async def main():
        return [event async for event in openai_agents.astream(agent, "Refund", on_ask=script)]

    *events, result = asyncio.run(main())
    assert "tool_output" in [getattr(event, "name", None) for event in events]
    assert (result.final_output, ran, outcomes(script.now())) == ("Done.", [2100], ["succeeded"])


def test_a_call_that_waits_takes_no_callback():
    with pytest.raises(TypeError, match="start and resume"):
        openai_agents.run(billing([]), "Refund", callback_url="http://127.0.0.1/")


@dataclass
class Shop:
    password: str


def test_a_stored_subagent_gets_its_context_again_and_it_is_not_stored(answers):
    ran, store, run_args = [], {}, {"context": Shop("hunter2")}
    agent = desk(billing(ran, [call("c1", REFUND)]), needs_approval=True)
    script = answers(APPROVE, edit(HALF))
    asked = openai_agents.start(agent, "Refund", run_args, store=store, on_ask=script).approvals[0]
    assert "hunter2" not in str(store)
    with pytest.raises(UserError, match="context"):  # Before the claim, so nothing is lost.
        openai_agents.resume(agent, asked, store=store)
    asked = openai_agents.resume(agent, asked, run_args, store=store, on_ask=script).approvals[0]
    assert openai_agents.resume(agent, asked, run_args, store=store).status == "done"
    assert (ran, store) == ([(run_args["context"], 2100)], {})


def test_a_stored_step_that_broke_off_is_not_repeated(answers):
    ran, store, script = [], {}, answers([APPROVE, reject("Once.")])
    turn = [call("c1", REFUND | {"order_id": "broken"}), call("c2", HALF)]
    agent = billing(ran, turn, ConnectionError(), failure_error_function=None)
    asked = openai_agents.start(agent, "Refund", store=store, on_ask=script).approvals[0]
    for error in (UserError, ConnectionError):
        with pytest.raises(error):
            openai_agents.resume(agent, asked, store=store)
    assert openai_agents.resume(agent, asked, store=store).status == "done"
    assert (ran, outcomes(script.now())) == ([4200], ["failed", "not_approved"])
    assert ("may have run" in agent.model.seen, "Once." in agent.model.seen) == (True, True)


@pytest.mark.parametrize("during", ["tool", "model"])
def test_a_resume_that_is_cancelled_is_carried_on(answers, during):
    ran, store, script = [], {}, answers(APPROVE)
    agent = billing(ran, [call("c1", REFUND)])
    asked = openai_agents.start(agent, "Refund", store=store, on_ask=script).approvals[0]
    holder, name = (agent.tools[0], "on_invoke_tool")
    if during == "model":
        holder, name = agent.model, "get_response"
    with pytest.raises(asyncio.CancelledError):
        cancel_during(holder, name, openai_agents.aresume(agent, asked, store=store))
    assert openai_agents.resume(agent, asked, store=store).status == "done"
    assert ran == ([4200] if during == "model" else [])
    assert ("refunded" if ran else "may have run") in agent.model.seen


def test_the_guard_works_beneath_function_tool(answers):
    ran, script = [], answers(edit(HALF))

    @function_tool
    @guard(injected=["context"], on_ask=script)
    async def refund_order(context: RunContextWrapper, order_id: str, amount_cents: int) -> str:
        ran.append(amount_cents)
        return "refunded"

    agent = Agent(name="billing", model=ScriptedModel([call("c1", REFUND)]), tools=[refund_order])
    Runner.run_sync(agent, "Refund")
    assert (ran, outcomes(script.now())) == ([2100], ["succeeded"])
