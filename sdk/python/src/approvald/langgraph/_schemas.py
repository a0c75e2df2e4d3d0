"""Finds the JSON Schema of a tool that an agent, or one of its subagents, has paused on."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from langgraph.pregel import Pregel

from .._values import show
from ..errors import NotJSON


def find_schema(root: Any, task: str, node: str, agent: str | None, tool: str) -> Any:
    """None unless it is certain, since another tool's schema would refuse good edits."""
    graphs = list(_graphs(root, set()))[1:] if "|" in task else [root]
    graphs = [graph for graph in graphs if node in graph.nodes and tool in _tools(graph)]
    named = [graph for graph in graphs if graph.name == agent]
    schemas = [_schema(graph, node, tool) for graph in named or graphs]
    return schemas[0] if schemas and all(s == schemas[0] for s in schemas) else None


def offered_schemas(tools: Any) -> dict[str, Any]:
    """By name, the schemas in a request to a model, as OpenAI or Anthropic spells them."""
    specs = [tool.get("function", tool) for tool in tools or () if isinstance(tool, dict)]
    return {s["name"]: s.get("parameters", s.get("input_schema")) for s in specs if "name" in s}


def can_attach(schema: Any) -> bool:
    """A default of infinity, say, would leave the whole interrupt unfit to show."""
    with suppress(NotJSON):
        return bool(show(schema))
    return False


def _schema(graph: Any, node: str, tool: str) -> Any:
    middleware = getattr(getattr(graph.nodes[node].bound, "func", None), "__self__", None)
    if configured := getattr(middleware, "interrupt_on", {}).get(tool, {}).get("args_schema"):
        return configured
    schema = _tools(graph)[tool].tool_call_schema
    if isinstance(schema, dict):
        return schema
    try:
        return (getattr(schema, "model_json_schema", None) or schema.schema)()
    except (TypeError, ValueError, RuntimeError):  # A type that JSON Schema cannot describe.
        return None


def _tools(graph: Any) -> dict[str, Any]:
    by_node = [getattr(node.bound, "tools_by_name", {}) for node in graph.nodes.values()]
    return {name: tool for tools in by_node for name, tool in tools.items()}


def _graphs(graph: Any, seen: set[int]) -> Iterator[Any]:
    """The graph, its subgraphs, and the agents that its tools' functions refer to."""
    if not isinstance(graph, Pregel) or id(graph) in seen:
        return
    seen.add(id(graph))
    yield graph
    held: list[Any] = [inner for node in graph.nodes.values() for inner in node.subgraphs]
    for tool in _tools(graph).values():
        with suppress(AttributeError, TypeError, ValueError):  # It is no plain function.
            scope = inspect.getclosurevars(inspect.unwrap(tool.func or tool.coroutine))
            for value in (*scope.nonlocals.values(), *scope.globals.values()):
                held += value.values() if type(value) is dict else [value]
    for inner in held:
        yield from _graphs(inner, seen)
