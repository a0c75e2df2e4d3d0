"""Callbacks that sit inside a running graph, and stop it from repeating approved work.

LangChain calls them before each attempt at a node or a tool, inside any retry loop and in every
subagent. An error that they raise takes the place of that attempt.
"""

from __future__ import annotations

import threading
from dataclasses import dataclass
from typing import Any, NoReturn
from uuid import UUID

from langchain_core.runnables import ensure_config
from langgraph.callbacks import GraphCallbackHandler, GraphResumeEvent
from langgraph.errors import GraphBubbleUp, GraphInterrupt

from ..errors import Changed, UnsafePause
from ._batch import calls_in, is_batch, last_calls, with_call_ids
from ._grants import Grant, digest_of, is_cancellation, unused
from ._schemas import can_attach, find_schema, offered_schemas
from ._trace import Task, Trace


@dataclass
class _Call:
    task: Task
    id: str | None
    name: str
    grant: Grant | None
    error: BaseException | None = None


class Watch(GraphCallbackHandler):
    """For one run."""

    run_inline = raise_error = True

    def __init__(self, graph: Any, trace: Trace) -> None:
        self._graph, self._trace = graph, trace
        self._lock = threading.Lock()
        self._root: UUID | None = None
        # By run id: the tasks that are running, with their input and their agent's name.
        self._nodes: dict[UUID, tuple[Task, Any, str | None]] = {}
        self._parents: dict[str, UUID | None] = {}
        self._models: dict[UUID, Task] = {}
        self._tools: dict[UUID, _Call] = {}
        self._made: dict[tuple[str, ...], _Call] = {}
        self._offered: dict[str, dict[str, Any]] = {}

    def _task(self, run: dict[str, Any]) -> Task | None:
        return self._trace.tasks.get((run.get("metadata") or {}).get("langgraph_checkpoint_ns", ""))

    def on_resume(self, event: GraphResumeEvent) -> None:
        self._trace.resume("|".join(event.checkpoint_ns))

    def on_chain_start(self, serialized: Any, inputs: Any, *, run_id: UUID, **run: Any) -> None:
        about = run.get("metadata") or {}
        with self._lock:
            self._root = self._root or run_id
            if run_id == self._root or "langgraph_checkpoint_ns" not in about:
                return
            name, parent = about["langgraph_checkpoint_ns"], run.get("parent_run_id")
            if earlier := self._task(run):
                # What runs inside a node shares its metadata. An attempt that timed out may still
                # be running when the next begins, and has the same parent.
                if earlier.state in ("running", "done") and parent != self._parents[name]:
                    return
                if not self._trace.may_repeat(earlier):
                    _refuse_repeat(earlier.node, earlier.error)
            task, self._parents[name] = self._trace.begin(name, about["langgraph_step"]), parent
            self._nodes[run_id] = task, inputs, about.get("lc_agent_name")

    def on_chain_end(self, outputs: Any, *, run_id: UUID, **run: Any) -> None:
        if node := self._nodes.pop(run_id, None):
            node[0].state = "done"

    def on_chain_error(self, error: BaseException, *, run_id: UUID, **run: Any) -> None:
        if not (node := self._nodes.pop(run_id, None)):
            return
        task, state, agent = node
        if not isinstance(error, GraphBubbleUp):
            task.state, task.error = "failed", error
        elif not isinstance(error, GraphInterrupt):
            task.state = "done"
        elif error.args[0]:  # With none, it is at an inner graph's breakpoint.
            self._refuse_shared_pause(task, state)
            task.state, task.error = "paused", error
            # This comes before the checkpoint, so every process reads the same completed batch.
            for raised in error.args[0]:
                if is_batch(task.node, raised.value):
                    batch = with_call_ids(raised.value, last_calls(state))
                    raised.value = self._with_schemas(batch, task, agent)

    def _refuse_shared_pause(self, task: Task, input: Any) -> None:
        """Answers go to a task's interrupts in turn, whichever tool raised them."""
        with self._lock:
            inner = [other.error for other in self._trace.tasks.values()]
            calls = [call for call in self._made.values() if call.task is task and call.id]
        asking = [c for c in calls if isinstance(c.error, GraphInterrupt) and c.error not in inner]
        # The others may not have begun, so the node's input counts too.
        if asking and max(len(calls), len(calls_in(input))) > 1:
            task.state = "failed"
            raise UnsafePause(
                f"{asking[0].name} paused beside another call in one run of {task.node}. "
                "LangGraph would repeat one, or give it the other's answer. Send each call to the "
                "node by itself, as create_agent does."
            )

    def _with_schemas(self, batch: dict[str, Any], task: Task, agent: str | None) -> Any:
        configs = []
        for config in batch["review_configs"]:
            name = config.get("action_name")
            schema = find_schema(self._graph, task.name, task.node, agent, name)
            # An agent that a tool builds when it runs is known only by what it tells its model.
            schema = schema or self._offered.get(task.graph, {}).get(name)
            configs.append({"args_schema": schema, **config} if can_attach(schema) else config)
        return {**batch, "review_configs": configs}

    def on_chat_model_start(self, serialized: Any, messages: Any, **run: Any) -> None:
        if task := self._task(run):
            self._models[run["run_id"]] = task
            tools = (run.get("invocation_params") or {}).get("tools")
            self._offered.setdefault(task.graph, {}).update(offered_schemas(tools))

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **run: Any) -> None:
        if task := self._models.pop(run_id, None):
            task.has_model_error = True

    def on_tool_start(self, serialized: Any, input_str: str, *, run_id: UUID, **run: Any) -> None:
        if task := self._task(run):
            name, args = serialized["name"], digest_of(run.get("inputs"))
            with self._lock:
                if call := self._admit(task, run.get("tool_call_id"), name, args):
                    self._tools[run_id] = call

    def _admit(self, task: Task, call_id: str | None, name: str, args: str) -> _Call | None:
        grants = self._trace.grants
        grant = next((g for g in unused(grants, name, call_id) if g.approved == args), None)
        # A call with no id is the node's own, and only its arguments tell it from another.
        key = (task.name, name, args if call_id is None else call_id)
        # A tool may hand its call on to the one that it wraps. A retry after a timeout does not
        # come from inside the first attempt, though that is still running.
        caller = getattr(ensure_config().get("callbacks"), "parent_run_id", None)
        running = [run_id for run_id, call in self._tools.items() if call.task is task]
        is_inside_tool = caller in running or (call_id is None and bool(running))
        is_guarded = task.is_guarded and self._trace.is_resumed(task.graph) and call_id is not None
        earlier = None if is_inside_tool else self._made.get(key)
        if earlier and (is_guarded or earlier.grant) and not (grant and call_id is None):
            _refuse_repeat(name, earlier.error)
        if grant:
            grant.is_taken = task.has_acted = True
        elif is_inside_tool:
            return None
        elif is_guarded and any((g.name, g.call_id) == (name, call_id) for g in grants):
            raise Changed(f"{name} was about to run a call that is not the approved one")
        call = self._made[key] = _Call(task, call_id, name, grant)
        return call

    def on_tool_end(self, output: Any, *, run_id: UUID, **run: Any) -> None:
        with self._lock:
            call = self._tools.pop(run_id, None)
        if call and call.grant:
            call.grant.end(output.content if getattr(output, "status", "") == "error" else None)

    def on_tool_error(self, error: BaseException, *, run_id: UUID, **run: Any) -> None:
        with self._lock:
            call = self._tools.pop(run_id, None)
        if not call:
            return
        call.error = error
        if call.grant and isinstance(error, GraphInterrupt):
            call.grant.is_taken = False  # The call is not over. It goes on at the next resume.
        elif call.grant and not is_cancellation(error):
            call.grant.end(None if isinstance(error, GraphBubbleUp) else error)


def _refuse_repeat(name: str, error: object) -> NoReturn:
    """Whoever retries gets the first error again, and in the end deals with that one."""
    if isinstance(error, Exception):
        raise error
    raise UnsafePause(f"{name} was about to run a second time under one approval")
