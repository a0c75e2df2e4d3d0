"""A CrewAI crew whose refunds wait for a reviewer.

Set APPROVALD_URL, APPROVALD_KEY and OPENAI_API_KEY, and run it.
"""

from crewai import Agent, Crew, Task
from crewai.tools import tool

import approvald


@tool
def refund(order_id: str, amount_cents: int) -> str:
    """Refund an order."""
    done = f"refunded {order_id}: {amount_cents}"
    print(done)
    return done


agent = Agent(
    role="Support agent",
    goal="Settle customers' requests",
    backstory="You work for an online shop.",
    llm="gpt-4o",
    tools=approvald.guard_tools([refund], interrupt_on={"refund": True}),
)
task = Task(description="Refund order A-1001, 4200 cents.", expected_output="A line", agent=agent)
print(Crew(agents=[agent], tasks=[task]).kickoff())
