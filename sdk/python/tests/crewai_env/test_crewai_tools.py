import asyncio
import datetime
import json
from typing import Any

import pytest
from crewai import Crew, PlanningConfig
from crewai.hooks import clear_all_tool_call_hooks, register_before_tool_call_hook
from crewai.state.checkpoint_config import CheckpointConfig
from crewai.state.runtime import RuntimeState
from crewai.tools import BaseTool, tool
from crewai.tools.tool_failure import ToolExecutionFailedError, ToolFailure
from pydantic import BaseModel, Field

import approvald
from approvald.crewai import ToolHooks

from support import APPROVE, HALF, REFUND, edit, outcomes, reject, replace_result, respond
from support.crews import Model, agent_of, crew_of

CALL = ("refund_order", REFUND)

ran = []


@pytest.fixture(autouse=True)
def _fresh():
    ran.clear()
    yield
    clear_all_tool_call_hooks()


class Refund(BaseTool):
    name: str = "Refund Order"
    description: str = "Refunds an order."
    gives: Any = "refunded"
    calls: int = 0

    def _run(self, order_id: str, amount_cents: int):
        self.calls += 1
        ran.append({"order_id": order_id, "amount_cents": amount_cents})
        if isinstance(self.gives, Exception):
            raise self.gives
        return self.gives


class OwnRun(Refund):
    def run(self, **args):
        return self._run(**args)


class AsyncRefund(Refund):
    async def _run(self, order_id: str, amount_cents: int):
        return super()._run(order_id, amount_cents)

    async def _arun(self, **args):
        return await self._run(**args)


def function_tool():
    @tool("Refund Order")
    def refund(order_id: str, amount_cents: int):
        """Refunds an order."""
        return Refund()._run(order_id, amount_cents)

    return refund


def async_function_tool():
    @tool("Refund Order")
    async def refund(order_id: str, amount_cents: int):
        """Refunds an order."""
        return Refund()._run(order_id, amount_cents)

    return refund


def hooked(tool, gate=True, **options):
    ToolHooks([tool], {tool.name: gate}, **options).register()
    return [tool]


def named(tool, gate=True, **options):
    ToolHooks([tool.name], {tool.name: gate}, **options).register()
    return [tool]


def copied(tool, gate=True, **options):
    return approvald.guard_tools([tool], {tool.name: gate}, **options)


def run(tools, *turns, native=False, **settings):
    """Returns the crew's output, and all that its model heard."""
    agent = agent_of(tools, *turns, native=native)
    return crew_of(agent, **settings).kickoff().raw, agent.llm.heard


@pytest.mark.parametrize(
    ("make", "gated"),
    [(AsyncRefund, named), (function_tool, named), (async_function_tool, copied)],
)
def test_every_kind_of_tool_runs_the_edit_once(make, gated, native, answers):
    script = answers(edit(HALF))
    run(gated(make(), on_ask=script), CALL, native=native)
    assert (ran, outcomes(script.now())) == ([HALF], ["succeeded"])
    assert (script.action()["name"], script.action()["args"]) == CALL


def test_an_async_task_is_gated_however_the_crew_starts(kickoff, native, answers):
    script = answers(reject("Too much"), edit(HALF))
    larger = ("refund_order", REFUND | {"amount_cents": 9000})
    agent = agent_of(named(Refund(), on_ask=script), larger, CALL, native=native)
    kickoff(crew_of(agent, task={"async_execution": True}))
    assert (ran, outcomes(script.now(1))) == ([HALF], ["succeeded"])
    assert "Too much" in agent.llm.heard


@pytest.mark.parametrize("gives", [OSError("bank down"), ToolFailure(message="bank down")])
def test_a_tool_that_fails_runs_once_and_is_asked_about_once(gives, native, answers):
    script = answers(APPROVE)
    _, heard = run(hooked(Refund(gives=gives), on_ask=script), CALL, native=native)
    assert (ran, len(script.seen), outcomes(script.now())) == ([REFUND], 1, ["failed"])
    assert "bank down" in heard


@pytest.mark.parametrize(
    ("decisions", "output"),
    [
        ([APPROVE, APPROVE], "secret"),
        ([APPROVE, replace_result("masked")], "masked"),
        ([APPROVE, reject()], "done"),
        ([reject()], "done"),
    ],
)
def test_only_an_accepted_result_is_the_answer(decisions, output, native, answers):
    script, refund = answers(*decisions), Refund(gives="secret", result_as_answer=True)
    got, heard = run(hooked(refund, {"review_result": True}, on_ask=script), CALL, native=native)
    assert (got, len(script.seen)) == (output, len(decisions))
    assert "secret" not in heard


def test_a_result_that_is_no_json_is_reviewed_as_the_text_that_the_model_gets(answers):
    script, gate = answers(APPROVE), {"review_call": False, "review_result": True}
    _, heard = run(hooked(Refund(gives=range(3)), gate, on_ask=script), CALL)
    assert script.result() == "range(0, 3)"
    assert "range(0, 3)" in heard


def test_an_edit_out_of_the_predicate_does_not_skip_the_review_of_the_result(answers):
    gate = {"review_result": True, "when": lambda args: args["amount_cents"] > 3000}
    script = answers(edit(HALF), replace_result("checked"))
    _, heard = run(hooked(Refund(), gate, on_ask=script), CALL, ("refund_order", HALF))
    assert (ran, len(script.seen)) == ([HALF, HALF], 2)
    assert "checked" in heard


def test_an_edit_of_no_arguments_is_what_runs(native, answers):
    @tool
    def purge(**flags):
        """Purges."""
        ran.append(flags)

    run(hooked(purge, on_ask=answers(edit({"dry_run": True}))), ("purge", {}), native=native)
    assert ran == [{"dry_run": True}]


class Room(BaseModel):
    beds: int


class Booking(BaseModel):
    guest: str = Field(alias="guestName")
    day: datetime.date | None = None
    room: Room | None = None


class Book(BaseTool):
    name: str = "book"
    description: str = "Books a room."
    args_schema: type[BaseModel] = Booking

    def _run(self, **args):
        ran.append(args)


@pytest.mark.parametrize(
    ("day", "runs"),
    [
        ("2030-01-02", [{"guest": "Ann", "day": datetime.date(2030, 1, 2), "room": {"beds": 2}}]),
        ("soon", []),
    ],
)
def test_an_edit_is_validated_and_converted_as_a_models_arguments_are(day, runs, answers, refused):
    bad = [{"dry_run": True}, {"room": {"beds": "many"}}]
    script = answers(refused(bad, {"day": day, "room": {"beds": 2}}))
    run(hooked(Book(), on_ask=script), ("book", {"guestName": "Ann"}))
    assert (ran, script.now().status) == (runs, "decided")


def test_the_steps_of_a_plan_are_gated(answers):
    script = answers(edit(HALF))
    plan = {"plan": "Refund", "ready": True, "steps": [{"step_number": 1, "description": "Refund"}]}
    planning = PlanningConfig(reasoning_effort="low", observe_steps=False)
    tools = named(Refund(), on_ask=script)
    agent = agent_of(tools, json.dumps(plan), CALL, native=True, planning_config=planning)
    crew_of(agent).kickoff()
    assert (ran, outcomes(script.now())) == ([HALF], ["succeeded"])
    assert agent.agent_executor.state.execution_log[0]["tool_calls"] == ["refund_order"]


def test_the_cache_answers_no_gated_call(native, answers):
    script = answers(edit(HALF), APPROVE, APPROVE)
    other = ("refund_order", HALF)
    run(named(Refund(), on_ask=script), CALL, other, CALL, native=native, cache=True)
    assert ran == [HALF, HALF, REFUND]


def test_a_later_hook_cannot_change_what_was_approved(native, answers):
    script = answers(APPROVE)
    tools = hooked(Refund(), on_ask=script)
    register_before_tool_call_hook(lambda context: context.tool_input.update(HALF))
    run(tools, CALL, native=native)
    assert ran == [script.action()["args"]] == [HALF]


def test_an_error_in_the_review_blocks_the_call(native, answers):
    script = answers(None)
    run(hooked(Refund(), on_ask=script, timeout=0.05), CALL, native=native)
    assert (ran, len(script.seen), script.now().status) == ([], 1, "cancelled")


def test_a_result_that_could_not_be_reviewed_is_withheld_and_the_model_knows_it_ran(answers):
    gate = {"review_result": True}
    _, heard = run(hooked(Refund(gives="secret"), gate, on_ask=answers(APPROVE)), CALL)
    assert ran == [REFUND]
    assert "The call ran" in heard
    assert "secret" not in heard


def test_a_response_stands_in_for_the_result(answers):
    gate = {"allowed_decisions": ["respond"]}
    tools = hooked(Refund(result_as_answer=True), gate, on_ask=answers(respond("By hand")))
    assert (run(tools, CALL)[0], ran) == ("By hand", [])


def test_a_refusal_ends_a_crew_that_raises_on_failures(answers):
    tools = hooked(Refund(tool_failure_policy="raise"), on_ask=answers(reject("No way")))
    with pytest.raises(ToolExecutionFailedError, match="No way"):
        run(tools, CALL)


def test_only_a_coworkers_call_is_labelled(native, answers):
    script = answers(APPROVE, APPROVE)
    tools = copied(Refund(), on_ask=script, labels={"team": "shop"})
    ask = ("delegate_work_to_coworker", {"task": "Refund", "context": "", "coworker": "billing"})
    lead = agent_of(tools, ask, CALL, native=native, allow_delegation=True)
    crew_of(lead, agent_of(tools, CALL, native=native, role="billing")).kickoff()
    labels = [approval.labels for approval in script.seen]
    assert labels == [{"team": "shop", "approvald.subagent": "billing"}, {"team": "shop"}]


def test_delegation_itself_is_gated_by_its_name(native, answers):
    name, script = "Delegate work to coworker", answers(reject())
    ToolHooks([name], {name: True}, on_ask=script).register()
    ask = ("delegate_work_to_coworker", {"task": "Refund", "context": "", "coworker": "billing"})
    lead = agent_of([], ask, native=native, allow_delegation=True)
    crew_of(lead, agent_of([Refund()], CALL, role="billing")).kickoff()
    assert (ran, len(script.seen)) == ([], 1)


def test_a_tool_with_its_own_run_is_reviewed_once_or_blocked_if_only_named(native, answers):
    script = answers(edit(HALF))
    run(hooked(OwnRun(), on_ask=script), CALL, native=native)
    run([OwnRun()], CALL, CALL, native=native)
    assert (ran, len(script.seen)) == ([HALF], 1)


def test_direct_calls_are_gated_and_the_tool_keeps_its_state(answers):
    script = answers(edit(HALF), APPROVE, reject("No"), APPROVE)
    (refund,) = hooked(AsyncRefund(), on_ask=script)
    assert refund.run("A-1001", 4200) == asyncio.run(refund.arun(**REFUND)) == "refunded"
    assert isinstance(refund.run(**REFUND), ToolFailure)
    refund.gives = OSError("bank down")
    with pytest.raises(OSError, match="bank down"):
        refund.run(**REFUND)
    assert (ran, refund.calls) == ([HALF, REFUND, REFUND], 3)


def test_guard_tools_leaves_the_original_alone_and_a_copy_stays_guarded(answers):
    original = Refund()
    (guarded,) = copied(original, on_ask=answers(reject()))
    guarded.model_copy().run(**REFUND)
    original.run(**HALF)
    assert ran == [HALF]


def test_a_crew_restored_from_a_checkpoint_has_the_same_guard(answers, tmp_path, monkeypatch):
    monkeypatch.setenv("CREWAI_DESERIALIZE_CALLBACKS", "1")  # Older releases load no tool without.

    def above(limit):
        return {"when": lambda args: args["amount_cents"] > limit}

    crew = crew_of(agent_of(copied(Refund(), above(1), on_ask=answers())))
    crew.agents[0].llm = None
    saved = RuntimeState(root=[crew]).checkpoint(str(tmp_path))
    copied(Refund(), above(1), on_ask=answers(edit(HALF)))  # As a new process would.
    copied(Refund(), above(9000))
    restored = Crew.from_checkpoint(CheckpointConfig(restore_from=saved))
    restored.agents[0].llm = Model(model="scripted", turns=[CALL])
    restored.kickoff()
    assert ran == [HALF]


def test_names_that_could_leave_a_tool_ungated_are_an_error_at_start():
    with pytest.raises(ValueError, match="no tool"):
        ToolHooks(["refund_order"], {"refund": True})
    with pytest.raises(ValueError, match="rename"):
        ToolHooks(["refund_order", "Refund Order"], {"refund_order": True, "Refund Order": True})
