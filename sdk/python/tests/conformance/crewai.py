"""A crew with native tool calling and `guard_tools`, or with text tool calling and `ToolHooks`."""

from typing import Any

import openai
from crewai import LLM, Agent, BaseLLM, Crew, Task
from crewai.hooks import clear_all_tool_call_hooks
from crewai.tools import tool

import approvald
from approvald.crewai import ToolHooks
from conformance import EVERY_DECISION, refund

client = openai.OpenAI()


class TextModel(BaseLLM):
    """A custom model. It writes the suite's calls out as text, which holds one at a time."""

    waiting: Any = ()

    def supports_function_calling(self):
        return False

    def call(self, messages, *_args, **_kwargs):
        if not self.waiting:
            # The suite plays its script only to a request that offers a tool.
            tools = [{"type": "function", "function": {"name": "refund"}}]
            reply = client.chat.completions.create(model=self.model, messages=messages, tools=tools)
            message = reply.choices[0].message
            if not message.tool_calls:
                return f"Final Answer: {message.content}"
            self.waiting = message.tool_calls
        call = self.waiting.pop(0).function
        return f"Action: {call.name}\nAction Input: {call.arguments}"


def run(job):
    tools, gates = [tool(refund)], {"refund": {"allowed_decisions": EVERY_DECISION}}
    clear_all_tool_call_hooks()
    if job.variant == "text":
        ToolHooks(tools, gates, **job.options).register()
    else:
        tools = approvald.guard_tools(tools, gates, **job.options)

    def agent(role, **settings):
        llm = TextModel(model="gpt-4o") if job.variant == "text" else LLM(model="gpt-4o")
        return Agent(role=role, goal="Help", backstory="Kind", llm=llm, **settings)

    agents = [agent("billing", tools=tools)]
    if job.subagent:
        agents.insert(0, agent("support", allow_delegation=True))
    task = Task(description=job.prompt, expected_output="One line", agent=agents[0])
    return Crew(agents=agents, tasks=[task]).kickoff().raw
