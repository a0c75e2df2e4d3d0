"""A thread of a compiled graph in this process."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from langchain_core.runnables.config import ensure_config, merge_configs
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.constants import END
from langgraph.types import Command, StateSnapshot
from langgraph.types import Interrupt as RaisedInterrupt

from .._steps import Step, Steps, either
from .._values import show
from ..models import Claim
from ._edits import SENDS, Editor
from ._inner import agent_of, has_failed_task, latest_inner, with_output
from ._notes import RESUMING_KEY, SavedNotes, note_in
from ._options import GraphOptions, Options
from ._pauses import (
    IN_DOUBT,
    INPUT_KEY,
    REPEATS,
    STRICT,
    Breakpoint,
    Interrupt,
    Pause,
    Snapshot,
    describe_next,
    resume_map,
    stop_at,
)
from ._trace import Trace
from ._watch import Watch


class LocalThread(SavedNotes):
    def __init__(
        self, graph: Any, config: Mapping[str, Any], options: Options, streams: bool
    ) -> None:
        if not hasattr(getattr(graph, "checkpointer", None), "get_tuple"):
            raise ValueError("a graph can only pause if it is compiled with a checkpointer")
        for node, routes in options.get("routes", {}).items():
            if unknown := sorted({node, *routes} - {END, *graph.nodes}):
                raise ValueError(f"routes names {unknown}, and the graph has no such node")
        self.id = str(config["configurable"]["thread_id"])
        self.input_digest: str | None = None
        self._graph, self._options, self._streams = graph, options, streams
        self._kwargs = {k: v for k, v in options.items() if k in GraphOptions.__annotations__}
        self._has_breakpoints = bool(self._breaks("before") or self._breaks("after"))
        if self._has_breakpoints and self._kwargs.get("durability") == "exit":
            self._kwargs["durability"] = "async"  # Only the checkpoint before shows what has run.
        # A pinned checkpoint would make each resume start from the same place again.
        configurable = {**config["configurable"], "thread_id": self.id}
        self._pinned = configurable.pop("checkpoint_id", None)
        self._base = {**config, "configurable": configurable}
        self._editor = Editor(graph, options)
        self.resuming, self.is_shared = "", type(graph.checkpointer) is not InMemorySaver
        super().__init__(graph.checkpointer, configurable)

    @property
    def _config(self) -> dict[str, Any]:
        """LangGraph copies a run's metadata into its checkpoints."""
        marks = {INPUT_KEY: self.input_digest, RESUMING_KEY: self.resuming}
        mark = {key: value for key, value in marks.items() if value}
        return {**self._base, "metadata": {**(self._base.get("metadata") or {}), **mark}}

    def _state(self, config: Any) -> Steps[Any]:
        graph = self._graph
        return (yield from either(graph.get_state, graph.aget_state, config, subgraphs=True))

    def read(self) -> Steps[Snapshot]:
        state = yield from self._state(self._config)
        metadata = state.metadata or {}
        at = Snapshot(_checkpoint_of(state), state.values, metadata.get(INPUT_KEY))
        if self._pinned and self._pinned != at.checkpoint_id:
            raise ValueError("to go back to a checkpoint, first fork it with update_state")
        self._pinned = None
        if not state.created_at:
            return at
        saved = yield from self._saved(state.config)
        writes, at.note = saved.pending_writes or [], note_in(saved)
        finished = with_output(writes)
        tasks = [task for task in state.tasks if task.id not in finished] or list(state.tasks)
        at.tasks = [f"{task.name}:{task.id}" for task in tasks]
        at.next = list(dict.fromkeys(task.name for task in tasks))
        if any(task.path[0] == "__pregel_push" for task in tasks):
            at.sends = saved.checkpoint["channel_values"].get(SENDS, ())
        if self._has_breakpoints and metadata.get("source") == "loop" and state.parent_config:
            parent = yield from self._state(state.parent_config)
            if (parent.metadata or {}).get("step") == metadata["step"] - 1:
                at.ran = list(dict.fromkeys(task.name for task in parent.tasks))
                at.step, at.parent = metadata["step"], state.parent_config
        has_begun = any(t.interrupts or t.error or _inner(t) for t in state.tasks)
        stops = [] if has_begun else self._static(at)
        if len(stops) == 1:  # With more, one reviewer's edit would change what another approved.
            editable = yield from self._editor.editable_keys(at, self._config)
            routes = self._options.get("routes", {}).get(stops[0].node, ())
            stops = [replace(stops[0], editable=editable, routes=routes)]
        at.pauses = [*stops] or [p for task in tasks for p in self._pauses_of(task, writes, at)]
        if any(isinstance(pause, Interrupt) and not pause.is_own for pause in at.pauses):
            yield from self._look_inside(at, tasks, metadata.get("lc_agent_name"))
        return at

    def _look_inside(self, at: Snapshot, tasks: Sequence[Any], own_name: Any) -> Steps[None]:
        inner = yield from latest_inner(self._graph.checkpointer, self.id)
        for index, pause in enumerate(at.pauses):
            # A subagent with no name has its caller's.
            if isinstance(pause, Interrupt) and (name := agent_of(pause.id, inner)) != own_name:
                at.pauses[index] = replace(pause, subagent=name)
        # A node that got over a subagent's failure and then paused will enter that one again.
        ids = [pause.id for pause in at.pauses]
        outer = {ns.partition("|")[0] for ns, saved in inner.items() if has_failed_task(saved, ids)}
        at.pauses += [
            stop_at(at.checkpoint_id, f"{task.name}/*", "before", at.values, REPEATS, self._options)
            for task in tasks
            if task.interrupts and not task.error and outer & {task.name, f"{task.name}:{task.id}"}
        ]

    def _breaks(self, stage: str) -> Any:
        return self._kwargs.get(f"interrupt_{stage}") or getattr(
            self._graph, f"interrupt_{stage}_nodes"
        )

    def _static(self, at: Snapshot) -> list[Breakpoint]:
        return [
            stop_at(
                at.checkpoint_id,
                node,
                stage,
                at.values,
                describe_next(at, self._options),
                self._options,
            )
            for stage, nodes in (("after", at.ran), ("before", at.next))
            for node in nodes
            if (self._breaks(stage) == "*" and node != "__start__") or node in self._breaks(stage)
        ]

    def _pauses_of(self, task: Any, writes: Sequence[Any], at: Snapshot) -> list[Pause]:
        inner, name = _inner(task), f"{task.name}:{task.id}"
        given = sum(len(v) for t, channel, v in writes if (t, channel) == (task.id, "__resume__"))
        names = (name, f"{name}|{given}" if given else name)
        first_id, next_id = (RaisedInterrupt.from_ns(None, each).id for each in names)
        # A task that failed after its answer still lists the interrupt, and would use that answer
        # again. An error also stays listed once the task has got as far as its next interrupt.
        is_spent = task.error and given and all(each.id != next_id for each in task.interrupts)
        is_stopped_inside = inner and inner.tasks and not inner.interrupts
        if task.interrupts and not is_spent and not is_stopped_inside:
            return [
                Interrupt(
                    raised.id,
                    show(raised.value, "interrupt"),
                    show(getattr(raised, "response_schema", None), "response_schema"),
                    at.checkpoint_id,
                    task.name,
                    raised.id in (first_id, next_id),
                )
                for raised in task.interrupts
            ]
        return list(self._in_doubt(task, "", at.checkpoint_id, at.values))

    def _in_doubt(self, task: Any, path: str, checkpoint_id: str, values: Any) -> list[Pause]:
        name = path + task.name
        if not (inner := _inner(task)) or not inner.tasks:
            return [stop_at(checkpoint_id, name, "before", values, IN_DOUBT, self._options)]
        return [
            pause
            for child in inner.tasks
            for pause in self._in_doubt(child, f"{name}/", _checkpoint_of(inner), inner.values)
        ]

    def begin(self, input: Any, trace: Trace) -> Steps[Any]:
        graph, kwargs, config = self._graph, self._kwargs, self._config
        inherited = ensure_config(config).get("callbacks")  # type: ignore[arg-type]
        both = merge_configs({"callbacks": inherited}, {"callbacks": [Watch(graph, trace)]})
        config |= {"callbacks": both["callbacks"], "configurable": config["configurable"] | STRICT}
        if input is not None and not isinstance(input, Command):
            # With the last run's `run_id`, LangGraph would drop the input and pass a breakpoint.
            config["configurable"]["__pregel_resuming"] = False
        if not self._streams:
            return (yield from either(graph.invoke, graph.ainvoke, input, config, **kwargs))
        yield Step(
            lambda: graph.stream(input, config, **kwargs),
            lambda: graph.astream(input, config, **kwargs),
            relays=True,
        )
        return None

    def answer(self, at: Snapshot, claims: Sequence[Claim], trace: Trace) -> Steps[Any]:
        if answers := resume_map(claims):
            return (yield from self.begin(Command(resume=answers), trace))
        stop, choice = at.pauses[0], claims[0].resume[claims[0].approval.interrupt_id]
        assert isinstance(stop, Breakpoint)
        edits, goto = self._editor.restore(at, stop, choice.get("update") or {}), choice.get("goto")
        may_move = edits and not goto and (stop.stage == "after" or at.sends)
        if may_move and (yield from self._editor.reroute(at, edits, self._config)):
            edits, moved = {}, (yield from self.read())
            if self._static(moved) and (stop.stage == "after" or moved.next != at.next):
                return None  # Going on would pass a breakpoint that nobody has seen.
        elif goto or not at.next:
            # A goto only adds a destination, so drop the others. At the end of the graph, this
            # records that the last breakpoint has been passed.
            graph = self._graph
            yield from either(graph.update_state, graph.aupdate_state, self._config, None, END)
        update, goto = self._editor.overwrites(at, edits), () if goto in (None, END) else goto
        command: Any = Command(update=update or None, goto=goto) if update or goto else None
        return (yield from self.begin(command, trace))


def _checkpoint_of(state: Any) -> str:
    return str(state.config["configurable"].get("checkpoint_id", ""))


def _inner(task: Any) -> Any:
    """The state of the subgraph that a task runs, if that has begun."""
    return task.state if isinstance(task.state, StateSnapshot) and task.state.created_at else None
