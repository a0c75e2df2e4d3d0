"""Puts a Watch on each run of a graph that a LangGraph Server holds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any
from uuid import UUID

from langgraph.callbacks import GraphCallbackHandler

from ..errors import UnsafePause
from ._trace import ANSWER_KEY, Trace
from ._watch import Watch


def _relay(event: str, *, ends: bool = False) -> Callable[..., None]:
    def relay(self: Watches, *args: Any, run_id: UUID, **run: Any) -> None:
        watch = self.by_run.pop(run_id, None) if ends else self.find(run)
        if watch:
            getattr(watch, event)(*args, run_id=run_id, **run)
            if not ends:
                self.by_run[run_id] = watch

    return relay


class Watches(GraphCallbackHandler):
    run_inline = raise_error = True

    def __init__(self, graph: Any) -> None:
        self._graph = graph
        # For everything that is running, the Watch of the run that it is part of.
        self.by_run: dict[UUID, Watch] = {}

    def find(self, run: dict[str, Any]) -> Watch | None:
        about, parent = run.get("metadata") or {}, run.get("parent_run_id")
        watch = self.by_run.get(parent) if parent else None
        if not watch and ANSWER_KEY in about and "langgraph_checkpoint_ns" not in about:
            trace = Trace.loads(about[ANSWER_KEY])
            if trace.has_answer and about.get("run_attempt", 1) > 1:
                raise UnsafePause("the server began this run again, and its answer has been used")
            watch = Watch(self._graph, trace)
        return watch

    def on_resume(self, event: Any) -> None:
        if watch := self.by_run.get(event.run_id):
            watch.on_resume(event)

    on_chain_start = _relay("on_chain_start")
    on_chain_end = _relay("on_chain_end", ends=True)
    on_chain_error = _relay("on_chain_error", ends=True)
    on_chat_model_start = _relay("on_chat_model_start")
    on_llm_end = _relay("on_llm_end", ends=True)
    on_llm_error = _relay("on_llm_error", ends=True)
    on_tool_start = _relay("on_tool_start")
    on_tool_end = _relay("on_tool_end", ends=True)
    on_tool_error = _relay("on_tool_error", ends=True)
