"""The graphs that the tests' LangGraph Server loads. A tool notes its runs in its thread's file."""

import json
from pathlib import Path

from langgraph.config import get_config
from langgraph.types import interrupt
from langgraph_runtime_inmem.retry import RetryableException

from approvald.langgraph import protect

from . import HALF
from .graphs import ONE_REFUND, agent, asks, chain, failing, parallel, supervisor


def note(args):
    with Path(get_config()["configurable"]["thread_id"]).open("a") as file:
        print(json.dumps(args), file=file)


def bare(graph):
    """The server has its own checkpointer."""
    return graph.copy({"checkpointer": None})


def break_the_worker(args):
    note(args)
    raise RetryableException


def ask_and_break(_state):
    break_the_worker(interrupt("Pay?"))


billing = bare(agent(note, ONE_REFUND, ONE_REFUND))
delegating = bare(supervisor(note, ONE_REFUND, ONE_REFUND, model={"faults": {1: 1}}))
faltering = bare(agent(note, model={"faults": {1: 1}}))
raising = bare(supervisor(failing(note)))
twins = bare(agent(note, [*ONE_REFUND, ("refund_order", HALF)], model={"call_id": "same"}))
questions = bare(parallel(silent=lambda _state: note(interrupt("Once?")), twice=asks("Go?", "Go?")))
stopping = bare(chain(pay=failing(lambda _state: note("pay")))).copy(
    {"interrupt_before_nodes": ["pay"]}
)
requeued = protect(bare(chain(pay=ask_and_break)))
requeued_batch = bare(agent(break_the_worker))
requeued_bare = bare(chain(pay=ask_and_break))
