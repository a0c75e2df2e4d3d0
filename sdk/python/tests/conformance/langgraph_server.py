"""A LangChain agent on a LangGraph Server."""

import atexit
import contextlib
import functools
from pathlib import Path

from approvald import langgraph

from support.langgraph_server import serve


@functools.cache
def url():
    stack = contextlib.ExitStack()
    atexit.register(stack.close)
    graphs = ["plain", "retry", "subagent"]
    return stack.enter_context(serve("conformance.langgraph_served", graphs, Path.cwd()))


def server(job):
    return langgraph.Server(
        url(), "retry" if job.retry else "subagent" if job.subagent else "plain"
    )


def opening(job):
    message = {"role": "user", "content": job.prompt}
    return server(job), {"messages": [message]}, {"configurable": {"thread_id": job.thread_id}}


def run(job):
    return langgraph.run(*opening(job), **job.options)["messages"][-1]["content"]


def start(job):
    return langgraph.start(*opening(job), **job.options)


def resume(job, event):
    return langgraph.resume(server(job), event, **job.options)
