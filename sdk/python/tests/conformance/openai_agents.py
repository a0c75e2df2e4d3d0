"""OpenAI Agents, over the Responses API."""

from agents import Agent, OpenAIResponsesModel, function_tool
from openai import AsyncOpenAI

from approvald import openai_agents
from conformance import refund


def agent_for(job):
    # The client that the framework shares belongs to the first thread that used it.
    model = OpenAIResponsesModel("gpt-4o", AsyncOpenAI())
    billing = Agent(name="billing", model=model, tools=[function_tool(refund, needs_approval=True)])
    if job.subagent:
        return Agent(name="desk", model=model, tools=[billing.as_tool("billing", "Refunds.")])
    return billing


def run(job):
    return openai_agents.run(agent_for(job), job.prompt, **job.options).final_output


def start(job):
    options = {"store": job.store, "thread_id": job.thread_id, **job.options}
    return openai_agents.start(agent_for(job), job.prompt, **options)


def resume(job, event):
    return openai_agents.resume(agent_for(job), event, store=job.store)
