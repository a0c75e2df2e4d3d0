"""LangCrew, with its own HITLConfig, or in the variant "guard" with `guard_tools`."""

from contextlib import contextmanager

from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langcrew import Agent, Crew
from langcrew.hitl import HITLConfig
from langgraph.checkpoint.sqlite import SqliteSaver

from approvald import langcrew
from conformance import refund


@contextmanager
def crew_for(job):
    model, tools, hitl = ChatOpenAI(model="gpt-4o"), [tool(refund)], None
    if job.variant == "guard":
        tools = langcrew.guard_tools(tools, before=["refund"], **job.options)
    else:
        hitl = HITLConfig(interrupt_before_tools=["refund"])
    agents = [Agent(name="billing", prompt="Refund.", llm=model, tools=tools)]
    if job.subagent:
        agents.insert(0, Agent(name="desk", prompt="Help.", llm=model, handoff_to=["billing"]))
    with SqliteSaver.from_conn_string(str(job.directory / "threads.db")) as saver:
        yield Crew(agents, hitl=hitl, checkpointer=saver)


def turn(job):
    return {"messages": [("user", job.prompt)]}, {"configurable": {"thread_id": job.thread_id}}


def run(job):
    with crew_for(job) as crew:
        return langcrew.run(crew, *turn(job), **job.options)["messages"][-1].content


def start(job):
    with crew_for(job) as crew:
        return langcrew.start(crew, *turn(job), **job.options)


def resume(job, event):
    with crew_for(job) as crew:
        return langcrew.resume(crew, event, **job.options)
