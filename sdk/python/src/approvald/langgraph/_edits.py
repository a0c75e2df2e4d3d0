"""Turns a reviewer's edit of the state into an update, and finds where the graph goes after it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from langgraph.channels import (
    AnyValue,
    BaseChannel,
    BinaryOperatorAggregate,
    DeltaChannel,
    EphemeralValue,
    LastValue,
)
from langgraph.runtime import Runtime
from langgraph.types import Command, Overwrite, Send

from .._steps import Steps, either
from .._values import restore, show
from ..errors import InvalidEdit
from ._options import Options
from ._pauses import Breakpoint, Snapshot

SENDS = "__pregel_tasks"
_GOTO = "branch:to:"

_REDUCED = (BinaryOperatorAggregate, DeltaChannel)
_REPLACEABLE = (LastValue, AnyValue, EphemeralValue, *_REDUCED)

Target = str | Send


class Editor:
    def __init__(self, graph: Any, options: Options) -> None:
        self._graph, self._options = graph, options
        # By checkpoint, since a conditional edge may be slow, or ask a model.
        self._splits: dict[str, tuple[list[Target] | None, list[Target]]] = {}

    def editable_keys(self, at: Snapshot, config: Any) -> Steps[list[str] | None]:
        """None if no edit could reach the next node."""
        if not isinstance(at.values, Mapping) or (at.sends and not self._has_branches(at)):
            return None
        graph, sent = self._graph, set[str]()
        if at.sends:
            own, _ = yield from self._split(at, config)
            # The node made these inputs itself, so they would keep the old value of a key.
            inputs = [
                show(s.arg) for s in (at.sends if own is None else own) if isinstance(s, Send)
            ]
            sent = {key for input in inputs if isinstance(input, dict) for key in input}
        return [
            key
            for key in graph.stream_channels_list
            if key in self._options.get("state_keys", [key]) and key not in sent
            if isinstance(graph.channels[key], _REPLACEABLE)
        ]

    def restore(self, at: Snapshot, stop: Breakpoint, edited: Mapping[str, Any]) -> dict[str, Any]:
        if refused := [key for key in edited if key not in (stop.editable or ())]:
            raise InvalidEdit(f"the state has no key {refused[0]!r} that may be edited")
        return {key: restore(at.values.get(key), value, key) for key, value in edited.items()}

    def overwrites(self, at: Snapshot, edits: Mapping[str, Any]) -> dict[str, Any]:
        """The reviewer wrote each key's whole new value, which a reducer would add to the old."""
        channels = self._graph.channels
        reduced = [key for key in edits if key in at.values and isinstance(channels[key], _REDUCED)]
        return {**edits, **{key: Overwrite(edits[key]) for key in reduced}}

    def reroute(self, at: Snapshot, edits: Mapping[str, Any], config: Any) -> Steps[bool]:
        """Store the edit if it changes where the last node's edges lead, and say whether it did."""
        if not self._has_branches(at):
            return False
        own, before = yield from self._split(at, config)
        if own is None or before == (yield from self._follow(at, at.values | edits, config)):
            return False
        # An update forgets the next nodes and follows the edges, so it must name the others.
        command: Any = Command(update=self.overwrites(at, edits), goto=own)
        graph, config = self._graph, self._with_runtime(config)
        yield from either(graph.update_state, graph.aupdate_state, config, command, at.ran[0])
        return True

    def _has_branches(self, at: Snapshot) -> bool:
        branches = getattr(getattr(self._graph, "builder", None), "branches", {})
        return len(at.ran) == 1 and bool(branches.get(at.ran[0]))

    def _split(self, at: Snapshot, config: Any) -> Steps[tuple[list[Target] | None, list[Target]]]:
        """The targets that the last node named in a `Command`, and those of its edges."""
        if at.checkpoint_id not in self._splits:
            saver = self._graph.checkpointer
            parent = yield from either(saver.get_tuple, saver.aget_tuple, at.parent)
            # Only the node's writes show a target twice, and durability="exit" does not keep them.
            written = _targets_in(parent.pending_writes or []) or [
                *(node for node in at.next if all(send.node != node for send in at.sends)),
                *at.sends,
            ]
            by_edges = yield from self._follow(at, at.values, config)
            self._splits[at.checkpoint_id] = _without(written, by_edges), by_edges
        return self._splits[at.checkpoint_id]

    def _follow(self, at: Snapshot, values: Any, config: Any) -> Steps[list[Target]]:
        """Where the last node's edges lead from these values. Nothing is stored."""
        graph, writes = self._graph, list[Any]()
        place = SimpleNamespace(step=at.step, stop=at.step + config.get("recursion_limit", 10_000))
        managed = {k: v for k, v in graph.channels.items() if not isinstance(v, BaseChannel)}
        state = {key: spec.get(place) for key, spec in managed.items()} | values

        def read(keys: str | list[str], _fresh: bool = False) -> Any:
            return values if isinstance(keys, str) else {k: state[k] for k in keys if k in state}

        config = self._with_runtime(config)
        config["configurable"] |= {"__pregel_read": read, "__pregel_send": writes.extend}
        for writer in graph.nodes[at.ran[0]].writers:
            yield from either(writer.invoke, writer.ainvoke, None, config)
        return _targets_in(writes)

    def _with_runtime(self, config: Any) -> Any:
        """An edge may read the run's context, which an update of the state does not give it."""
        context, schema = self._options.get("context"), self._graph.context_schema
        if schema and isinstance(context, dict):
            context = schema(**context)
        runtime = {"__pregel_runtime": Runtime(context=context, store=self._graph.store)}
        return {**config, "configurable": config["configurable"] | runtime}


def _targets_in(writes: Sequence[Sequence[Any]]) -> list[Target]:
    return [
        value if channel == SENDS else channel.removeprefix(_GOTO)
        for *_, channel, value in writes
        if channel == SENDS or channel.startswith(_GOTO)
    ]


def _without(written: Sequence[Target], by_edges: Sequence[Target]) -> list[Target] | None:
    """None if the edges lead elsewhere each time, since their targets cannot then be told apart."""
    own = list(reversed(written))  # The edges write last.
    for target in by_edges:
        # A Send's input may differ each time that it is made, as with a fresh id.
        at = next((at for at, other in enumerate(own) if _kind(other) == _kind(target)), None)
        if at is None:
            return None
        del own[at]
    return own[::-1]


def _kind(target: Target) -> tuple[str, bool]:
    return (target.node, True) if isinstance(target, Send) else (target, False)
