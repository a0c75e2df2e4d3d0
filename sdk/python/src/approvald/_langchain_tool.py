"""Guards a copy of a LangChain tool, which keeps its class, name and schema."""

from __future__ import annotations

import asyncio
import functools
import inspect
from collections.abc import Callable, Collection
from typing import Any

from langchain_core.runnables import ensure_config
from langchain_core.tools import BaseTool, StructuredTool, Tool

from ._guard import GuardOptions, wrap
from ._pydantic_schema import ModelSchema
from ._schema import ToolSchema

_RUN_CONTEXT = ("run_manager", "callbacks")
_STOCK = (BaseTool, StructuredTool, Tool)
_ONLY_CALL_THEIR_FUNCTIONS = [(kind._run, kind._arun) for kind in (StructuredTool, Tool)]


def guard_langchain_tool(tool: Any, options: GuardOptions) -> Any:
    for method in ("invoke", "ainvoke", "run", "arun"):
        if all(getattr(type(tool), method) is not getattr(kind, method) for kind in _STOCK):
            raise TypeError(
                f"{tool.name} has its own `{method}`, which could act before the review: "
                "guard a function that calls it"
            )

    def guarded(function: Callable[..., Any]) -> Callable[..., Any]:
        settings: GuardOptions = {
            "thread_id": lambda: ensure_config().get("configurable", {}).get("thread_id"),
            "injected": _injected(tool, function),
            **options,
        }
        has_artifact = tool.response_format == "content_and_artifact"
        schema = _schema(tool, function)
        return wrap(function, settings, lambda text: (text, None) if has_artifact else text, schema)

    # Async callers always wait on the event loop. A wait in a worker thread would outlive a
    # cancelled run, and could then still run the tool.
    if (type(tool)._run, type(tool)._arun) in _ONLY_CALL_THEIR_FUNCTIONS:
        in_thread = functools.partial(asyncio.to_thread, tool.func)
        coroutine = tool.coroutine or _with_signature(tool.func, in_thread)
        update = {"func": tool.func and guarded(tool.func), "coroutine": guarded(coroutine)}
    elif type(tool)._arun is BaseTool._arun:
        arun = _with_signature(tool._run, tool._arun)
        update = {"_run": guarded(tool._run), "_arun": guarded(arun)}
    else:
        update = {"_run": guarded(tool._run), "_arun": guarded(tool._arun)}
    copy = tool.model_copy()
    vars(copy).update(update)
    return copy


def _with_signature(model: Callable[..., Any], call: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(model)
    async def awaitable(*args: Any, **kwargs: Any) -> Any:
        return await call(*args, **kwargs)

    return awaitable


def _injected(tool: Any, function: Callable[..., Any]) -> list[str]:
    """The parameters that LangChain fills in, and that the model cannot."""
    known = {*_RUN_CONTEXT, *getattr(tool, "_injected_args_keys", ())}
    if not isinstance(tool.args_schema, dict):
        known |= set(getattr(tool.get_input_schema(), "model_fields", ()))
    from_model = getattr(tool.tool_call_schema, "model_fields", None) or tool.args
    return [
        name
        for name, parameter in inspect.signature(function).parameters.items()
        if "RunnableConfig" in str(parameter.annotation)
        or (name in known and name not in from_model)
    ]


def _schema(tool: Any, function: Callable[..., Any]) -> ToolSchema | None:
    """The guard sits behind the tool's own validation, which an edit must pass too."""
    if tool.args_schema is None:
        return None
    if isinstance(tool.args_schema, dict):
        schema = ToolSchema(tool.args_schema)
    else:  # The schema that the model is given has lost the validators.
        schema = ModelSchema(tool.args_schema, tool.tool_call_schema)
    if isinstance(tool, Tool) and len(tool.args) == 1:
        (field,), (parameter, *_) = tool.args, inspect.signature(function).parameters
        return _OneInput(schema, field, parameter)
    return schema


class _OneInput(ToolSchema):
    """A `Tool` passes its input by position, so the function may know it by another name."""

    def __init__(self, schema: ToolSchema, field: str, parameter: str) -> None:
        properties = {parameter: schema.json["properties"][field]}
        super().__init__({**schema.json, "properties": properties, "required": []})
        self._schema, self._field, self._parameter = schema, field, parameter
        self.validates = schema.validates

    def validate(self, values: dict[str, Any], changed: Collection[str]) -> dict[str, Any]:
        parsed = self._schema.validate({self._field: values[self._parameter]}, [self._field])
        return {self._parameter: parsed[self._field]} if parsed else {}
