"""What is particular to LangCrew. The conformance suite has the rest."""

import asyncio
from typing import Annotated

import pytest
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langcrew import Agent, Crew, Task
from langcrew.hitl import HITLConfig
from langgraph.prebuilt import InjectedState
from langgraph.types import interrupt

import approvald
from approvald import langcrew, langgraph

from support import APPROVE, HALF, REFUND, edit, reject, replace_result

INPUT = {"messages": [("user", "Refund it.")]}
NAMES = ["refund"]
BEFORE = HITLConfig(interrupt_before_tools=NAMES)
BOTH = HITLConfig(interrupt_before_tools=NAMES, interrupt_after_tools=NAMES)


class Model(GenericFakeChatModel):
    def bind_tools(self, tools, **_options):
        return self


@pytest.fixture
def ran():
    return []


@pytest.fixture
def refund(ran):
    @tool
    def refund(order_id: str, amount_cents: int, state: Annotated[dict, InjectedState]) -> str:
        """Refund an order."""
        ran.append({"order_id": order_id, "amount_cents": amount_cents})
        if amount_cents < 0:
            raise RuntimeError("The bank is down.")
        return "refunded"

    return refund


def agent(tools, calls=1, args=REFUND):
    call = {"name": tools[0].name, "args": args}
    replies = [AIMessage("", tool_calls=[{**call, "id": f"call_{n}"}]) for n in range(calls)]
    model = Model(messages=iter([*replies, "Done."]))
    return Agent(name="billing", prompt="Refund.", llm=model, tools=tools)


def crew(tools, hitl=None, **script):
    return Crew([agent(tools, **script)], hitl=hitl, memory=True)


def results(output):
    return [message.content for message in output["messages"] if message.type == "tool"]


def test_a_call_that_raised_is_asked_about_again(answers, refund, ran, config):
    failing = {**REFUND, "amount_cents": -1}
    script, ours = answers(edit(failing), reject("No")), crew([refund], BEFORE, calls=2)
    with pytest.raises(RuntimeError, match="bank"):
        langcrew.run(ours, INPUT, config, on_ask=script)
    langcrew.run(ours, {"messages": [("user", "Again.")]}, config, on_ask=script)
    assert (ran, script.action(1)["args"]) == ([failing], REFUND)


def test_both_reviews_of_one_call_are_honoured(answers, refund, ran, config):
    script = answers(edit(HALF), replace_result("REVIEWED"))
    running = langcrew.arun(crew([refund], BOTH), INPUT, config, on_ask=script, requested_for="ann")
    assert (results(asyncio.run(running)), ran) == (["REVIEWED"], [HALF])
    assert script.seen[1].raw["requested_for"] == "ann"


def test_our_guard_honours_them_however_the_crew_is_run(answers, refund, ran, config):
    script = answers(edit(HALF), reject("Private"))
    tools = langcrew.guard_tools([refund], before=NAMES, after=NAMES, on_ask=script)
    (result,) = results(crew(tools).invoke(INPUT, config))
    assert (result.startswith("[Result withheld]"), ran) == (True, [HALF])


def test_the_bare_wrapper_takes_the_dialects_answer_but_no_second_one(answers, ran, config):
    @tool
    def refund(order_id: str, amount_cents: int) -> None:
        """Refund an order."""
        ran.append(amount_cents)

    compiled = crew([refund], BOTH).get_sync_compiled_graph()
    with compiled as graph, pytest.raises(approvald.UnsafePause):
        langgraph.run(graph, INPUT, config, on_ask=answers(edit(HALF)))
    assert ran == [2100]


def test_a_pause_of_the_bare_wrapper_is_resumed(dana, ran, config):
    @tool
    def refund(order_id: str, amount_cents: int) -> None:
        """Refund an order."""
        ran.append(amount_cents)

    ours = crew([refund], BEFORE)
    with ours.get_sync_compiled_graph() as graph:
        (approval,) = langgraph.start(graph, INPUT, config).approvals
    dana.decide(approval, [edit(HALF)])
    assert (langcrew.resume(ours, approval).status, ran) == ("done", [2100])


def test_a_task_and_a_question_pause_too(dana, config):
    @tool
    def ask_user() -> str:
        """Ask the user."""
        return interrupt({"type": "user_input", "question": "How?", "options": ["card", "cash"]})

    billing = agent([ask_user], args={})
    task = Task(name="pay", description="Pay.", expected_output="A word.", agent=billing)
    ours = Crew([billing], [task], hitl=HITLConfig(interrupt_before_tasks=["pay"]), memory=True)

    async def play():
        (before,) = (await langcrew.astart(ours, INPUT, config)).approvals
        (question,) = (await langcrew.aresume(ours, dana.decide(before, [APPROVE]))).approvals
        return await langcrew.aresume(ours, dana.decide(question, reply="cash"))

    assert results(asyncio.run(play()).output) == ["cash"]


def test_what_would_be_repeated_after_a_restart_cannot_start(refund, ran, config):
    billing = agent([refund])
    about = {"description": "Pay.", "expected_output": "A word.", "agent": billing}
    tasks = [Task(name="plan", handoff_to=["pay"], **about), Task(name="pay", **about)]
    for unsafe in (crew([refund], BOTH), Crew([billing], tasks, hitl=BEFORE, memory=True)):
        with pytest.raises(approvald.UnsafePause):
            langcrew.start(unsafe, INPUT, config)
    assert ran == []


def test_a_named_tool_of_an_agent_that_the_crew_does_not_list_does_not_run(refund, ran, config):
    task = Task(description="Pay.", expected_output="A word.", agent=agent([refund]))
    with pytest.raises(approvald.UnsafePause, match="has not wrapped"):
        langcrew.run(Crew([agent([refund])], [task], hitl=BEFORE, memory=True), INPUT, config)
    assert ran == []
