"""Crews with a scripted model."""

import json
from typing import Any

from crewai import Agent, BaseLLM, Crew, Task


class Model(BaseLLM):
    """Each turn is a final answer, an error or (tool, args). After the last, it says "done"."""

    turns: Any = None
    native: bool = False
    heard: Any = None

    def supports_function_calling(self):
        return self.native

    def call(self, messages, *_args, **_kwargs):
        self.heard = "\n".join(str(message["content"]) for message in messages)
        turn = self.turns.pop(0) if self.turns else "done"
        if isinstance(turn, Exception):
            raise turn
        if isinstance(turn, str):
            return turn if self.native else f"Thought: ready\nFinal Answer: {turn}"
        name, args = turn[0], json.dumps(turn[1])
        if self.native:
            return [{"id": "call", "function": {"name": name, "arguments": args}}]
        return f"Thought: act\nAction: {name}\nAction Input: {args}"

    async def acall(self, *args, **kwargs):
        return self.call(*args, **kwargs)


def agent_of(tools, *turns, native=False, role="support", **settings):
    model = Model(model="scripted", turns=list(turns), native=native)
    return Agent(role=role, goal="Help", backstory="Kind", llm=model, tools=tools, **settings)


def crew_of(agent, *coworkers, task=None, **settings):
    work = Task(description="Refund it", expected_output="A line", agent=agent, **task or {})
    return Crew(agents=[agent, *coworkers], tasks=[work], **settings)
