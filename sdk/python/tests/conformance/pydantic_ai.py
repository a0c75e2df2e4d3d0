"""Pydantic AI. A subagent is an agent that a tool runs."""

from pydantic_ai import Agent, DeferredToolRequests, ModelRetry

import conformance
from approvald import pydantic_ai

MODEL = "openai:gpt-4o"


def agent_for(job):
    billing = Agent(MODEL, name="billing", output_type=[str, DeferredToolRequests])

    @billing.tool_plain(requires_approval=True, retries=3)
    def refund(order_id: str, amount_cents: int) -> str:
        try:
            return conformance.refund(order_id, amount_cents)
        except RuntimeError as error:
            raise ModelRetry(str(error)) if job.retry else error from None

    desk = Agent(MODEL, name="desk")

    @desk.tool_plain(name="billing")
    async def delegate(task: str) -> str:
        return (await pydantic_ai.arun(billing, task)).output

    return desk if job.subagent else billing


def run(job):
    return pydantic_ai.run(agent_for(job), job.prompt, **job.options).output


def start(job):
    options = {"store": job.store, "thread_id": job.thread_id, **job.options}
    return pydantic_ai.start(agent_for(job), job.prompt, **options)


def resume(job, event):
    return pydantic_ai.resume(agent_for(job), event, store=job.store)
