"""What an approval of a LangChain agent carries, and how a stream hears of it."""

import asyncio

import pytest
from langchain.tools import tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.config import get_stream_writer

from approvald import langgraph

from support import APPROVE, HALF, REFUND, outcomes
from support.graphs import ONE_REFUND, TASK, ScriptedModel, agent, review, supervisor

BAD = [{"amount_cents": "lots"}]


def test_a_subagents_schema_is_not_that_of_a_tool_with_the_same_name(answers, refused, config):
    ran, small = [], {"properties": {"amount_cents": {"maximum": 3000}}}
    gate = {"allowed_decisions": ["edit"], "args_schema": small}
    script = answers(refused([{"amount_cents": 3001}], HALF))
    langgraph.run(supervisor(ran.append, middleware=[review(gate)]), TASK, config, on_ask=script)
    assert ran == [HALF]


def test_an_agent_that_a_tool_builds_has_the_schema_that_its_model_got(
    answers, refused, config, monkeypatch
):
    @tool
    def task() -> str:
        """Hand the work to a new subagent."""
        return agent(ran.append, nested=True).invoke(TASK)["messages"][-1].content

    def bind_tools(model, tools, **_options):
        return model.bind(tools=[convert_to_openai_tool(each) for each in tools])

    monkeypatch.setattr(ScriptedModel, "bind_tools", bind_tools)
    ran, script = [], answers(refused(BAD, HALF))
    langgraph.run(agent(pytest.fail, [("task", {})], tools=[task]), TASK, config, on_ask=script)
    assert ran == [HALF]


def test_a_pause_from_a_run_without_the_adapter_has_no_schema_and_resumes(dana, config):
    ran = []
    graph = agent(ran.append)
    graph.invoke(TASK, config)
    (approval,) = langgraph.start(graph, None, config).approvals
    assert "args_schema" not in approval.raw["review_configs"][0]
    assert langgraph.resume(graph, dana.decide(approval, reply="yes")).status == "done"
    assert (ran, outcomes(dana.get(approval))) == ([REFUND], ["succeeded"])


@pytest.mark.parametrize("name", ["billing", None])
def test_only_a_named_subagents_approval_has_the_label(dana, config, name):
    graph = supervisor(list, name=name, then=[ONE_REFUND], outer={"name": "boss"})
    (inner,) = langgraph.start(graph, TASK, config).approvals
    assert langgraph.start(graph, TASK, config).approvals[0].id == inner.id
    (outer,) = langgraph.resume(graph, dana.decide(inner, reply="yes")).approvals
    assert [each.labels.get("approvald.subagent") for each in (inner, outer)] == [name, None]


@pytest.mark.parametrize(
    ("options", "wrap"),
    [
        ({"stream_mode": "approvals"}, lambda data: data),
        ({"stream_mode": ["approvals"]}, lambda data: ("approvals", data)),
        ({"stream_mode": "approvals", "subgraphs": True}, lambda data: ((), data)),
        ({"stream_mode": ["approvals"], "subgraphs": True}, lambda data: ((), "approvals", data)),
        (
            {"stream_mode": "approvals", "version": "v2"},
            lambda data: {"type": "approvals", "ns": (), "data": data},
        ),
    ],
)
def test_an_approval_is_a_chunk_like_the_graphs_own(answers, config, options, wrap):
    script = answers(APPROVE)
    chunks = list(langgraph.stream(agent(list), TASK, config, on_ask=script, **options))
    assert chunks == [wrap(script.seen[0])]


def test_the_graphs_own_modes_have_only_its_own_chunks(answers, config):
    graph = agent(lambda _args: get_stream_writer()("ran"))
    chunks = langgraph.stream(graph, TASK, config, on_ask=answers(APPROVE), stream_mode="custom")
    assert list(chunks) == ["ran"]


@pytest.mark.parametrize("is_async", [False, True])
def test_a_resume_can_be_streamed(dana, config, thread_id, is_async):
    async def collect(chunks):
        return [chunk async for chunk in chunks]

    def stream(approval, modes):
        if is_async:
            return asyncio.run(
                collect(langgraph.astream_resume(graph, approval, stream_mode=modes))
            )
        return list(langgraph.stream_resume(graph, approval, stream_mode=modes))

    graph = agent(list, ONE_REFUND, ONE_REFUND)
    first = dana.decide(langgraph.start(graph, TASK, config).approvals[0], reply="yes")
    *updates, (mode, asked) = stream(first, ["updates", "approvals"])
    assert any("tools" in update for _, update in updates)
    assert (mode, [asked.id]) == ("approvals", dana.thread(thread_id).open)
    assert stream(first, "updates") == []
    second = dana.decide(asked, reply="yes")
    assert stream(second, "values")[-1]["messages"][-1].content == "Done."
