"""`guard_tools` on a LangChain agent."""

from langchain.agents import create_agent
from langchain.agents.middleware import ToolRetryMiddleware
from langchain_core.tools import tool

import approvald
from conformance import EVERY_DECISION, refund

MODEL = "openai:gpt-4o"


def run(job):
    gates = {"refund": {"allowed_decisions": EVERY_DECISION}}
    tools = approvald.guard_tools([tool(refund)], gates, **job.options)
    middleware = [ToolRetryMiddleware(initial_delay=0)] if job.retry else []
    agent = create_agent(MODEL, tools, middleware=middleware, name="billing")
    if job.subagent:
        agent = create_agent(MODEL, [delegate_to(agent)])
    return ask(agent, job.prompt, {"configurable": {"thread_id": job.thread_id}})


def ask(agent, prompt, config=None):
    return agent.invoke({"messages": [("user", prompt)]}, config)["messages"][-1].content


def delegate_to(agent):
    @tool
    def billing(task: str) -> str:
        """Hand a task to the billing agent."""
        return ask(agent, task)

    return billing
