"""Google ADK. The variant "confirmation" uses ADK's own flag, and an AgentTool as the subagent."""

from google.adk.agents import LlmAgent
from google.adk.apps import App, ResumabilityConfig
from google.adk.plugins import ReflectAndRetryToolPlugin
from google.adk.runners import Runner
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.adk.tools import FunctionTool
from google.adk.tools.agent_tool import AgentTool
from google.adk.workflow import RetryConfig
from google.genai import types

from approvald import google_adk
from conformance import EVERY_DECISION, refund

MODEL = "gemini-2.5-flash"


def runner_for(job, **options):
    if job.variant == "confirmation":
        gates = {"refund": {"allowed_decisions": EVERY_DECISION, "when": lambda _args: False}}
        tools = [FunctionTool(refund, require_confirmation=True)]
    else:
        gates, tools = {"refund": {"allowed_decisions": EVERY_DECISION}}, [refund]
    agent = LlmAgent(
        name="billing", model=MODEL, tools=google_adk.guard_tools(tools, gates, **options)
    )
    plugins = []
    if job.retry and job.variant == "confirmation":
        agent.retry_config = RetryConfig(initial_delay=0)
    elif job.retry:
        plugins = [ReflectAndRetryToolPlugin()]
    if job.subagent and job.variant == "confirmation":
        agent = LlmAgent(name="desk", model=MODEL, tools=[AgentTool(agent)])
    elif job.subagent:
        agent = LlmAgent(name="desk", model=MODEL, sub_agents=[agent])
    resumable = ResumabilityConfig(is_resumable=True)
    app = App(name="shop", root_agent=agent, plugins=plugins, resumability_config=resumable)
    sessions = SqliteSessionService(str(job.directory / "sessions.db"))
    return Runner(app=app, session_service=sessions, auto_create_session=True)


async def run(job):
    message = types.Content(role="user", parts=[types.Part(text=job.prompt)])
    async with runner_for(job, **job.options) as runner:
        events = runner.run_async(user_id="ann", session_id=job.thread_id, new_message=message)
        return [event.content async for event in events if event.content][-1].parts[0].text


def start(job):
    ids = {"user_id": "ann", "session_id": job.thread_id}
    return google_adk.start(runner_for(job), job.prompt, ids, **job.options)


def resume(job, event):
    return google_adk.resume(runner_for(job), event, **job.options)
