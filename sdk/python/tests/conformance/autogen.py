"""Guarded tools on AutoGen's AssistantAgent."""

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.tools import AgentTool
from autogen_ext.models.openai import OpenAIChatCompletionClient

from approvald import autogen
from conformance import EVERY_DECISION, refund


async def run(job):
    model = OpenAIChatCompletionClient(model="gpt-4o")
    gates = {"refund": {"allowed_decisions": EVERY_DECISION}}
    tools = autogen.guard_tools([refund], gates, thread_id=job.thread_id, **job.options)
    agent = AssistantAgent("billing", model, tools=tools, max_tool_iterations=5)
    if job.subagent:
        agent = AssistantAgent("desk", model, tools=[AgentTool(agent)], max_tool_iterations=5)
    try:
        return (await agent.run(task=job.prompt)).messages[-1].content
    finally:
        await model.close()
