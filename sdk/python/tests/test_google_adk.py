"""What is particular to ADK. The conformance suite has the rest."""

import asyncio

import pytest
from google.adk.agents import LlmAgent, ParallelAgent, SequentialAgent
from google.adk.apps import App, ResumabilityConfig
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_response import LlmResponse
from google.adk.runners import InMemoryRunner
from google.adk.tools import FunctionTool, ToolContext, google_search
from google.adk.tools.agent_tool import AgentTool
from google.adk.tools.base_toolset import BaseToolset
from google.adk.workflow import RetryConfig
from google.genai import types

import approvald
from approvald import google_adk

from support import APPROVE, HALF, REFUND, edit, outcomes, reject, replace_result

GATED = {"refund": True}


class Model(BaseLlm):
    """A turn is a call, a list of calls or an error. Then it says what it last heard."""

    model: str = "scripted"
    turns: list

    async def generate_content_async(self, llm_request, stream=False):
        turn = self.turns.pop(0) if self.turns else None
        if isinstance(turn, Exception):
            raise turn
        heard = llm_request.contents[-1].parts[0].function_response
        parts = [types.Part(text=str(heard and heard.response))]
        if turn:
            calls = turn if isinstance(turn, list) else [turn]
            parts = [types.Part.from_function_call(name=name, args=args) for name, args in calls]
        yield LlmResponse(content=types.Content(role="model", parts=parts))


class Toolset(BaseToolset):
    def __init__(self, function, **options):
        super().__init__(**options)
        self.tool = FunctionTool(function)

    async def get_tools(self, readonly_context=None):
        return [self.tool]


@pytest.fixture
def ran():
    return []


@pytest.fixture
def refund(ran):
    def refund(order_id: str, amount_cents: int) -> str:
        ran.append({"order_id": order_id, "amount_cents": amount_cents})
        if amount_cents < 0:
            raise RuntimeError("The bank is down.")
        return "refunded"

    return refund


@pytest.fixture
def ids(thread_id):
    return {"user_id": "ann", "session_id": thread_id}


def agent(tools, *turns, name="billing", **settings):
    turns = list(turns) or [("refund", REFUND)]
    return LlmAgent(name=name, model=Model(turns=turns), tools=tools, **settings)


def runner_of(root, is_resumable=True):
    config = ResumabilityConfig(is_resumable=is_resumable)
    runner = InMemoryRunner(app=App(name="shop", root_agent=root, resumability_config=config))
    runner.auto_create_session = True
    return runner


def last_words(events):
    return [event.content.parts[0].text for event in events if event.content][-1]


def run(root):
    return last_words(asyncio.run(runner_of(root).run_debug("Refund it.", quiet=True)))


def test_the_reviewer_sees_what_the_function_would_get(answers, refund, ran):
    def double(tool, args, tool_context):
        args["amount_cents"] *= 2

    script = answers(APPROVE)
    tools = google_adk.guard_tools([refund], GATED, on_ask=script)
    run(agent(tools, ("refund", {**HALF, "dry_run": True}), before_tool_callback=double))
    assert ran == [script.action()["args"]] == [REFUND]
    assert script.seen[0].raw["review_configs"][0]["args_schema"]["additionalProperties"] is False


def test_a_returned_error_is_a_failure_and_a_result_can_be_reviewed(answers):
    receipts = []

    def refund(order_id: str, amount_cents: int) -> dict:
        receipts.append(approvald.current_receipt())
        return {"error": "The card 4242 is closed."}

    script = answers(APPROVE, replace_result({"error": "Closed."}))
    tools = google_adk.guard_tools([refund], {"refund": {"review_result": True}}, on_ask=script)
    assert run(agent(tools)) == "{'error': 'Closed.'}"
    assert outcomes(script.now()) == ["failed"]
    assert all(receipts)


def test_a_toolset_is_guarded_under_its_prefix(answers, refund, ran):
    toolset = Toolset(refund, tool_name_prefix="shop")
    tools = google_adk.guard_tools([toolset], {"shop_refund": True}, on_ask=answers(edit(HALF)))
    run(agent(tools, ("shop_refund", REFUND)))
    with pytest.raises(ValueError, match="shop_refund"):
        run(agent(google_adk.guard_tools([toolset], GATED), ("shop_refund", REFUND)))
    assert ran == [HALF]


def test_so_is_one_that_puts_its_tools_into_the_request(answers, refund, ran):
    class Direct(Toolset):
        async def process_llm_request(self, *, tool_context, llm_request):
            llm_request.append_tools([self.tool])

    class Quiet(FunctionTool):
        async def process_llm_request(self, **_arguments):
            pass

    toolset = Direct(refund)
    toolset.tool = Quiet(refund)
    assert "No" in run(
        agent(google_adk.guard_tools([toolset], GATED, on_ask=answers(reject("No"))))
    )
    assert ran == []


def test_what_cannot_be_guarded_is_refused(refund, ran, ids):
    with pytest.raises(TypeError, match="provider"):
        google_adk.guard_tools([google_search], {"google_search": True})
    with pytest.raises(ValueError, match="is_resumable"):
        google_adk.start(runner_of(agent([refund]), is_resumable=False), "Go.", ids)
    unguarded = runner_of(agent([FunctionTool(refund, require_confirmation=True)]))
    with pytest.raises(approvald.UnsafePause, match="guard_tools"):
        google_adk.start(unguarded, "Go.", ids)
    assert google_adk.start(unguarded, "Never mind.", ids).status == "done"
    for_ann = runner_of(agent(google_adk.guard_tools([refund], GATED, requested_for="ann")))
    with pytest.raises(TypeError, match="requested_for"):
        google_adk.start(for_ann, "Go.", ids)
    assert ran == []


@pytest.mark.parametrize("is_detached", [False, True])
def test_a_tool_that_asks_as_it_runs_gets_the_edited_payload(answers, ids, is_detached):
    def take_leave(days: int, tool_context: ToolContext) -> str:
        if not tool_context.tool_confirmation:
            tool_context.request_confirmation(hint="How many?", payload={"granted": 0})
            return "asked"
        return f"{tool_context.tool_confirmation.payload['granted']} of {days}"

    script = answers(edit({"days": 9, "$payload": {"granted": 4}}))
    root = agent(google_adk.guard_tools([take_leave], on_ask=script), ("take_leave", {"days": 9}))
    if is_detached:
        runner = runner_of(root)
        (approval,) = google_adk.start(runner, "Go.", ids, on_ask=script).approvals
        said = last_words(google_adk.resume(runner, approval).output)
    else:
        said = run(root)
    assert (said, script.action()["description"]) == ("{'result': '4 of 9'}", "How many?")


def test_a_confirmation_from_the_apps_own_client_runs_nothing(answers, refund, ran, ids):
    script = answers(reject("No"))
    tools = [FunctionTool(refund, require_confirmation=True)]
    runner = runner_of(agent(google_adk.guard_tools(tools, on_ask=script)))
    paused = google_adk.start(runner, "Go.", ids)
    (asked,) = next(event for event in paused.output if event.long_running_tool_ids).content.parts
    call = asked.function_call
    yes = types.FunctionResponse(id=call.id, name=call.name, response={"confirmed": True})
    message = types.Content(role="user", parts=[types.Part(function_response=yes)])
    assert "No" in last_words(runner.run(**ids, new_message=message))
    assert ran == []
    assert google_adk.resume(runner, paused.approvals[0]).status == "ignored"


def test_a_retried_agent_does_not_spend_a_stored_answer_twice(dana, refund, ran, ids):
    failing = {**REFUND, "amount_cents": -1}
    tools, retries = google_adk.guard_tools([refund], GATED), RetryConfig(initial_delay=0)
    runner = runner_of(agent(tools, ("refund", failing), retry_config=retries))
    (approval,) = google_adk.start(runner, "Go.", ids).approvals
    dana.decide(approval, [APPROVE])
    assert "no approval left" in last_words(google_adk.resume(runner, approval).output)
    assert (ran, outcomes(dana.get(approval))) == ([failing], ["failed"])


def test_a_delivery_that_loses_the_claim_carries_on_after_the_winner_fails(
    dana, refund, ran, ids, rival, apart
):
    tools = google_adk.guard_tools([refund], GATED)
    runner = runner_of(agent(tools, ("refund", REFUND), ConnectionError()))
    approval = dana.decide(google_adk.start(runner, "Go.", ids).approvals[0], [APPROVE])
    rival(lambda: google_adk.resume(runner, approval))
    assert (google_adk.resume(runner, approval).status, ran) == ("done", [REFUND])


def test_a_redelivery_does_not_repeat_a_tool_that_raised(dana, refund, ran, ids):
    failing = {**REFUND, "amount_cents": -1}
    runner = runner_of(agent(google_adk.guard_tools([refund], GATED), ("refund", failing)))
    (approval,) = google_adk.start(runner, "Go.", ids).approvals
    dana.decide(approval, [APPROVE])
    with pytest.raises(RuntimeError, match="bank"):
        google_adk.resume(runner, approval)
    assert "may have run" in last_words(google_adk.resume(runner, approval).output)
    assert ran == [failing]


@pytest.mark.parametrize(
    ("workflow", "then"), [(SequentialAgent, ConnectionError()), (ParallelAgent, None)]
)
def test_a_workflows_agents_pause_and_carry_on(dana, refund, ran, ids, workflow, then):
    tools = google_adk.guard_tools([refund], GATED)
    first = agent(tools, ("refund", REFUND), then, name="first")
    second = agent(tools, ("refund", HALF), name="second")
    runner = runner_of(workflow(name="both", sub_agents=[first, second]))
    progress, named = google_adk.start(runner, "Go.", ids), []
    while progress.status == "paused":
        (approval,) = progress.approvals
        named.append(approval.labels["approvald.subagent"])
        dana.decide(approval, [APPROVE] * len(approval.action_requests))
        try:
            progress = google_adk.resume(runner, approval)
        except ConnectionError:
            progress = google_adk.resume(runner, approval)
    assert (progress.status, ", ".join(named)) == ("done", "first, second")
    assert sorted(ran, key=str) == [HALF, REFUND]


def test_an_agent_tools_agent_waits_since_it_cannot_pause(answers, refund, ran, ids):
    script, billing = answers(APPROVE), agent(google_adk.guard_tools([refund], GATED))
    desk = agent([AgentTool(billing)], ("billing", {"request": "Refund it."}), name="desk")
    progress = google_adk.start(runner_of(desk), "Go.", ids, on_ask=script, requested_for="ann")
    assert (progress.status, ran) == ("done", [REFUND])
    assert (script.seen[0].thread_id, script.seen[0].raw["requested_for"]) == (
        ids["session_id"],
        "ann",
    )


def test_a_session_is_picked_up_or_moves_on(client, dana, refund, ran, ids, monkeypatch):
    runner = runner_of(agent(google_adk.guard_tools([refund], GATED)))
    (first,) = google_adk.start(runner, "Go.", ids).approvals
    assert [again.id for again in google_adk.start(runner, None, ids).approvals] == [first.id]
    client.claim(dana.decide(first, [APPROVE]))  # As by a process that then died.
    monkeypatch.setattr("approvald._deliveries.WAIT_SECONDS", 0)
    with pytest.raises(approvald.ClaimLost, match="has not finished"):
        google_adk.resume(runner, first)
    (second,) = google_adk.start(runner, None, ids).approvals
    assert google_adk.start(runner, "Never mind.", ids).status == "done"
    assert (client.get(second).status, ran) == ("cancelled", [])


@pytest.mark.parametrize("mode", [None, "single_turn"])
def test_a_parents_call_is_never_asked_under_its_subagents_name(dana, refund, ran, ids, mode):
    tools = google_adk.guard_tools([refund], GATED)
    billing = agent(tools, ("refund", HALF), mode=mode)
    delegate = ("transfer_to_agent", {"agent_name": "billing"})
    if mode:
        delegate = ("billing", {"request": "Refund it."})
    desk = agent(tools, [("refund", REFUND), delegate], name="desk", sub_agents=[billing])
    runner, asked = runner_of(desk), {}
    first = progress = google_adk.start(runner, "Go.", ids)
    while progress.status == "paused":
        (approval,) = progress.approvals
        (action,) = approval.action_requests
        asked[approval.labels.get("approvald.subagent")] = action["args"]
        progress = google_adk.resume(runner, dana.decide(approval, [APPROVE]))
    assert asked == ({None: REFUND, "billing": HALF} if mode else {"billing": HALF})
    assert sorted(ran, key=str) == sorted(asked.values(), key=str)
    assert mode or "together with a transfer" in str(first.output)


def test_the_review_of_a_subagents_result_names_it(answers, refund):
    script, gate = answers(APPROVE), {"review_call": False, "review_result": True}
    billing = agent(google_adk.guard_tools([refund], {"refund": gate}, on_ask=script))
    run(SequentialAgent(name="desk", sub_agents=[billing]))
    assert script.seen[0].labels == {"approvald.subagent": "billing"}


def test_a_paused_call_does_not_run_where_its_tool_has_no_guard(dana, refund, ran, ids):
    billing = agent(google_adk.guard_tools([refund], GATED))
    runner = runner_of(billing)
    (approval,) = google_adk.start(runner, "Go.", ids).approvals
    billing.tools = [refund]  # As in a webhook's handler that builds the agent in its own way.
    said = last_words(google_adk.resume(runner, dana.decide(approval, [reject("No")])).output)
    assert (ran, "did not run" in said) == ([], True)


def test_a_generator_is_reviewed_before_its_body_runs(answers, ran):
    async def refund(order_id: str, amount_cents: int):
        ran.append(amount_cents)
        yield "refunded"

    script = answers(edit(HALF))
    run(agent(google_adk.guard_tools([refund], GATED, on_ask=script)))
    assert (ran, outcomes(script.now())) == ([2100], ["succeeded"])
