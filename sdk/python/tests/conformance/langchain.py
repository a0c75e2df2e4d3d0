"""LangChain's HumanInTheLoopMiddleware. The variant is its mode, or `deep` for deepagents."""

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, ToolRetryMiddleware
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite import SqliteSaver

from approvald import langgraph
from conformance import refund
from conformance.langchain_guard import delegate_to


def build(variant, *, retry=False, subagent=False, saver=None):
    model, tools, gates = (
        ChatOpenAI(model="gpt-4o", max_retries=0),
        [tool(refund)],
        {"refund": True},
    )
    retries = [ToolRetryMiddleware(initial_delay=0)] if retry else []
    if variant == "deep":
        from deepagents import create_deep_agent

        billing = {"tools": tools, "middleware": retries, "interrupt_on": gates}
        named = {"name": "billing", "description": "Refunds orders.", "system_prompt": "Refund."}
        parts = {"subagents": [billing | named]} if subagent else billing
        return create_deep_agent(model, checkpointer=saver, **parts)
    middleware = [*retries, HumanInTheLoopMiddleware(gates, interrupt_mode=variant)]
    if not subagent:
        return create_agent(model, tools, middleware=middleware, checkpointer=saver)
    billing = create_agent(model, tools, middleware=middleware, name="billing")
    return create_agent(model, [delegate_to(billing)], checkpointer=saver)


def opening(job):
    return {"messages": [("user", job.prompt)]}, {"configurable": {"thread_id": job.thread_id}}


def call(function, job, *args):
    with SqliteSaver.from_conn_string(str(job.directory / "threads.db")) as saver:
        agent = build(job.variant, retry=job.retry, subagent=job.subagent, saver=saver)
        return function(agent, *args, **job.options)


def run(job):
    return call(langgraph.run, job, *opening(job))["messages"][-1].content


def start(job):
    return call(langgraph.start, job, *opening(job))


def resume(job, event):
    return call(langgraph.resume, job, event)
