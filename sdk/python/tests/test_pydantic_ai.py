"""What is particular to Pydantic AI. The conformance suite has the rest."""

import asyncio
import json
from contextlib import suppress
from importlib import metadata
from typing import Annotated

import pytest
from pydantic import AfterValidator
from pydantic_ai import (
    Agent,
    ApprovalRequired,
    CallDeferred,
    DeferredToolRequests,
    FunctionToolset,
    ModelResponse,
    ModelRetry,
    RunContext,
    TextPart,
    ToolCallPart,
    UsageLimitExceeded,
    UsageLimits,
)
from pydantic_ai.capabilities import AbstractCapability, HandleDeferredToolCalls
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from approvald import ClaimLost, UnsafePause, UnsupportedVersion, pydantic_ai

from support import APPROVE, HALF, PATIENCE, REFUND, edit, outcomes, reject, respond
from support.cancelling import cancel_during

BROKEN = REFUND | {"order_id": "broken"}


def call(args=REFUND, name="refund_order", id="c1"):
    return ToolCallPart(name, args, id)


def scripted(*turns):
    """Each turn is a list of calls. Then the model answers with all that the tools told it."""
    turns = list(turns)

    def reply(messages, _info):
        heard = [str(p.content) for m in messages for p in m.parts if p.part_kind == "tool-return"]
        return ModelResponse(turns.pop(0) if turns else [TextPart(" ".join(["Done.", *heard]))])

    async def stream(messages, info):
        for at, part in enumerate(reply(messages, info).parts):
            if isinstance(part, TextPart):
                yield part.content
            else:
                args = json.dumps(part.args)
                yield {at: DeltaToolCall(part.tool_name, args, tool_call_id=part.tool_call_id)}

    return FunctionModel(reply, stream_function=stream)


def even(cents):
    if cents % 2:
        raise ValueError("must be even")
    return cents


def billing(ran, *turns, error=RuntimeError, **settings):
    agent = Agent(
        scripted(*turns), name="billing", output_type=[str, DeferredToolRequests], **settings
    )

    @agent.tool_plain(requires_approval=True)
    def refund_order(order_id: str, amount_cents: Annotated[int, AfterValidator(even)]) -> str:
        ran.append(amount_cents)
        if order_id == "broken":
            raise error("The bank is down.")
        return "refunded"

    return agent


def to_the_end(agent, run_args, script, is_stored):
    if not is_stored:
        return pydantic_ai.run(agent, "Refund", run_args, on_ask=script)
    given = {"store": {}, "on_ask": script}
    progress = pydantic_ai.start(agent, "Refund", run_args, **given)
    while progress.status == "paused":
        progress = pydantic_ai.resume(agent, progress.approvals[0], run_args, **given)
    return progress.output


either_way = pytest.mark.parametrize("is_stored", [False, True])


@either_way
@pytest.mark.parametrize("error", [RuntimeError, ModelRetry])
def test_a_tool_that_raises_is_reported(answers, error, is_stored):
    ran, script = [], answers(APPROVE)
    with suppress(RuntimeError):
        to_the_end(billing(ran, [call(BROKEN)], error=error), {}, script, is_stored)
    assert (ran, outcomes(script.now())) == ([4200], ["failed"])


@either_way
def test_what_begins_a_run_is_not_given_twice(answers, is_stored):
    ran = []
    earlier = billing(ran).run_sync("Hello")
    for history in (
        {"message_history": earlier.all_messages(), "conversation_id": "new"},
        {"conversation": earlier.conversation},
    ):
        run_args = history | {"run_id": "run-1"}
        result = to_the_end(billing(ran, [call()]), run_args, answers(APPROVE), is_stored)
        assert len({message.conversation_id for message in result.all_messages()[2:]}) == 1
    assert ran == [4200, 4200]


@either_way
@pytest.mark.parametrize("limit", [{"request_limit": 2}, {"tool_calls_limit": 2}])
def test_usage_limits_cover_the_whole_run(answers, limit, is_stored):
    ran = []
    agent = billing(ran, *([call(id=f"c{n}")] for n in range(5)))
    with pytest.raises(UsageLimitExceeded):
        to_the_end(
            agent, {"usage_limits": UsageLimits(**limit)}, answers(*[APPROVE] * 5), is_stored
        )
    assert ran == [4200, 4200]


def test_a_version_that_would_pass_the_limit_on_calls_is_refused(answers, monkeypatch):
    ran, run_args = [], {"usage_limits": UsageLimits(tool_calls_limit=2)}
    monkeypatch.setattr(metadata, "version", lambda _: "2.78.0")
    with pytest.raises(UnsupportedVersion, match="tool_calls_limit"):
        pydantic_ai.run(billing(ran, [call()]), "Refund", run_args, on_ask=answers())
    assert ran == []


@either_way
def test_a_second_review_is_refused(answers, is_stored):
    agent = billing([], [call()], capabilities=[pydantic_ai.Review(on_ask=answers())])
    with pytest.raises(TypeError, match="has a Review"):
        to_the_end(agent, {}, answers(), is_stored)


def test_a_call_that_waits_takes_no_callback():
    with pytest.raises(TypeError, match="start and resume"):
        pydantic_ai.run(billing([]), "Refund", callback_url="http://127.0.0.1/")


@either_way
def test_a_capability_that_retries_gets_one_run(answers, is_stored):
    class Retry(AbstractCapability):
        async def wrap_tool_execute(self, ctx, *, call, tool_def, args, handler):
            with suppress(RuntimeError):
                return await handler(args)
            return await handler(args)

    ran = []
    agent = billing(ran, [call(BROKEN)], capabilities=[Retry()])
    assert "did not run again" in to_the_end(agent, {}, answers(APPROVE), is_stored).output
    assert ran == [4200]


@either_way
def test_an_edit_meets_the_tools_own_validators(answers, is_stored):
    ran, script = [], answers(edit(REFUND | {"amount_cents": 1}))
    to_the_end(billing(ran, [call()]), {}, script, is_stored)
    assert (ran, outcomes(script.now())) == ([], ["unknown"])
    assert "amount_cents" in script.seen[0].raw["review_configs"][0]["args_schema"]["properties"]


@either_way
def test_calls_that_defer_themselves(answers, is_stored):
    ran, script = [], answers([APPROVE, respond("Leipzig"), reject("Nobody knows.")])
    agent = billing(ran, [call({}, "wipe"), call({}, "locate", "c2"), call({}, "locate", "c3")])

    @agent.tool
    def wipe(ctx: RunContext) -> None:
        if not ctx.tool_call_approved:
            raise ApprovalRequired({"why": "It is the last copy."})
        ran.append("wiped")

    @agent.tool_plain
    def locate() -> str:
        raise CallDeferred

    output = to_the_end(agent, {}, script, is_stored).output
    assert (ran, "Leipzig" in output, "Nobody knows." in output) == (["wiped"], True, True)
    assert "last copy" in script.action()["description"]


def test_a_stream_waits_for_the_review(answers):
    ran, script = [], answers(edit(HALF), APPROVE)
    settings = {"capabilities": [pydantic_ai.Review(on_ask=script)]}

    async def main():
        async with billing(ran, [call()], **settings).run_stream("Refund") as stream:
            first = await stream.get_output()
        async with billing(ran, [call()], **settings).run_stream_events("Refund") as events:
            return first, [event async for event in events][-1].result.output

    assert (asyncio.run(main()), ran) == (("Done. refunded",) * 2, [2100, 4200])
    assert script.seen[0].thread_id != script.seen[1].thread_id


def test_a_subagent_asks_as_its_resumed_parent_did(answers):
    ran, store, script = [], {}, answers(APPROVE, APPROVE)
    inner = billing(ran, [call(HALF)])
    agent = billing(ran, [call()], [call({}, "delegate")])

    @agent.tool_plain
    async def delegate() -> str:
        return (await pydantic_ai.arun(inner, "Go", timeout=PATIENCE)).output

    first = pydantic_ai.start(agent, "Refund", store=store, requested_for="sam", on_ask=script)
    assert (
        pydantic_ai.resume(agent, first.approvals[0], store=store, on_ask=script).status == "done"
    )
    parent, child = script.seen
    assert (child.raw["requested_for"], child.thread_id) == ("sam", parent.thread_id)
    assert (child.labels, ran) == ({"approvald.subagent": "billing"}, [4200, 2100])


def test_a_subagent_with_no_timeout_does_not_hold_up_start(answers):
    ran = []
    agent = billing(ran, [call({}, "delegate")])

    @agent.tool_plain
    async def delegate() -> str:
        return (await pydantic_ai.arun(billing(ran, [call()]), "Go")).output

    with pytest.raises(UnsafePause, match="give it a timeout"):
        pydantic_ai.start(agent, "Refund", store={}, on_ask=answers())
    assert ran == []


@pytest.mark.parametrize("during", ["tool", "model"])
def test_a_resume_that_is_cancelled_is_carried_on(answers, during):
    ran, store = [], {}
    agent = billing(ran, [call()])
    asked = pydantic_ai.start(agent, "Refund", store=store, on_ask=answers(APPROVE)).approvals[0]
    point = (agent.model, "request") if during == "model" else (FunctionToolset, "call_tool")
    with pytest.raises(asyncio.CancelledError):
        cancel_during(*point, pydantic_ai.aresume(agent, asked, store=store))
    assert pydantic_ai.resume(agent, asked, store=store).status == "done"
    assert ran == ([4200] if during == "model" else [])


@either_way
def test_an_approved_tool_that_defers_its_result(answers, is_stored):
    ran, script = [], answers(APPROVE, respond("Shipped."))
    agent = billing(ran, [call({}, "ship")])

    @agent.tool_plain(requires_approval=True)
    def ship() -> str:
        ran.append("shipping")
        raise CallDeferred

    assert to_the_end(agent, {}, script, is_stored).output == "Done. Shipped."
    assert (ran, outcomes(script.now())) == (["shipping"], ["succeeded"])


def test_a_tool_that_timed_out_is_not_said_to_have_failed(answers):
    script = answers(APPROVE)
    agent = billing([], [call({}, "ship")])

    @agent.tool_plain(requires_approval=True, timeout=0.01)
    async def ship() -> None:
        await asyncio.Event().wait()

    pydantic_ai.run(agent, "Ship", on_ask=script)
    assert outcomes(script.now()) == ["unknown"]


def test_nothing_else_approves_for_the_reviewer(answers):
    ran, review = [], pydantic_ai.Review(on_ask=answers())
    lenient = HandleDeferredToolCalls(lambda _, requests: requests.build_results(approve_all=True))
    with pytest.raises(UnsafePause, match="not by a reviewer"):
        billing(ran, [call()], capabilities=[lenient, review]).run_sync("Refund")
    # The framework's UI adapters take both of these from the browser.
    paused = billing(ran, [call()]).run_sync("Refund")
    with pytest.raises(UnsafePause, match="not by a reviewer"):
        billing(ran, capabilities=[review]).run_sync(
            message_history=paused.all_messages(),
            deferred_tool_results=paused.output.build_results(approve_all=True),
        )
    assert ran == []


def test_a_stored_run_goes_on_past_a_tool_that_raised(answers):
    ran, store = [], {}
    agent = billing(ran, [call(BROKEN)])
    asked = pydantic_ai.start(agent, "Refund", store=store, on_ask=answers(APPROVE)).approvals[0]
    with pytest.raises(RuntimeError, match="bank"):
        pydantic_ai.resume(agent, asked, store=store)
    assert (pydantic_ai.resume(agent, asked, store=store).status, ran) == ("done", [4200])


@pytest.mark.parametrize("is_own_run", [True, False])
def test_resolved_requests_serve_one_run(answers, is_own_run):
    ran, script = [], answers([edit(HALF), reject("Once.")])
    agent = billing(ran, [call(), call(id="c2")])
    paused = agent.run_sync("Refund")
    results = pydantic_ai.resolve(paused.output, on_ask=script)
    again = {"message_history": paused.all_messages(), "deferred_tool_results": results}
    done = agent.run_sync(**again) if is_own_run else pydantic_ai.run(agent, None, again)
    with pytest.raises(ClaimLost):
        agent.run_sync(**again)
    assert (ran, "Once." in done.output) == ([2100], True)
    assert outcomes(script.now())[0] == ("unknown" if is_own_run else "succeeded")
