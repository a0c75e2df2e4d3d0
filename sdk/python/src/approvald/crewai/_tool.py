"""Guards a CrewAI tool's own function, beneath CrewAI's retries, hooks and cache."""

from __future__ import annotations

import functools
import hashlib
import inspect
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from crewai.tools.base_tool import BaseTool, Tool
from crewai.utilities.string_utils import sanitize_tool_name

from .._guard import Gate, GuardOptions
from .._steps import adrive, drive
from ._call import Call, note_callers
from ._mcp import name_on_server, sent_once
from ._runs import watch_runs


def model_name(name: str) -> str:
    """A tool's name as the model calls it: "Refund Order" is `refund_order`."""
    return str(sanitize_tool_name(name)) or name


def ways_in(tool: BaseTool) -> set[str]:
    """The attributes that hold the tool's own code. CrewAI's stock methods only lead to those."""
    stock = (vars(BaseTool), vars(Tool))
    own = {
        name
        for name in ("run", "arun", "_run", "_arun")
        if all(inspect.getattr_static(tool, name) is not methods[name] for methods in stock)
    }
    return own | {"func"} if isinstance(tool, Tool) else own


def guard_crewai_tool(tool: BaseTool, options: GuardOptions) -> BaseTool:
    copy = tool.model_copy()
    guard_in_place(copy, {**options, "name": model_name(tool.name)})
    return copy


def guard_in_place(tool: BaseTool, options: GuardOptions) -> None:
    """Make the tool one of a guarded subclass.

    A checkpoint stores only a tool's class and fields, so a guard on the instance would be lost.
    """
    base: Any = type(tool)
    guarded = ways_in(tool)

    def attribute(self: BaseTool, name: str) -> Any:
        # The cache would answer a later call with the result of an edited one, and ask nobody.
        if name == "cache_function":
            return lambda *_: False
        if name not in guarded:
            return base.__getattribute__(self, name)
        view = _view(self, base)
        is_remote = name == "_run" and name_on_server(view)
        return _entry(self, sent_once(view) if is_remote else getattr(view, name), options)

    members = {
        "__getattribute__": attribute,
        "__module__": __package__,
        "__qualname__": f"Guarded[{tool.tool_type}, {tool.name}, {_fingerprint(options)}]",
    }
    object.__setattr__(tool, "__class__", type(base.__name__, (base,), members))
    note_callers()
    watch_runs()


def _fingerprint(options: GuardOptions) -> str:
    """A restored tool gets the class of its stored name, which must not be a laxer guard's."""

    def describe(value: Any) -> Any:
        if not inspect.isfunction(value):
            return type(value).__qualname__
        parts = [*value.__code__.co_consts, *(value.__defaults__ or ())]
        with suppress(ValueError):  # It may refer to a variable that has no value yet.
            parts += [cell.cell_contents for cell in value.__closure__ or ()]
        plain = [part for part in parts if isinstance(part, str | int | float)]
        return [value.__qualname__, value.__code__.co_code.hex(), value.__code__.co_names, plain]

    gate = {key: value for key, value in options.items() if key in Gate.__annotations__}
    return hashlib.sha256(json.dumps(gate, default=describe).encode()).hexdigest()[:12]


def _view(tool: BaseTool, base: type[BaseTool]) -> BaseTool:
    """The same state without the guard, so that an approved call may use the tool's methods."""
    view = object.__new__(base)
    for part in ("__dict__", "__pydantic_extra__", "__pydantic_fields_set__"):
        object.__setattr__(view, part, getattr(tool, part))
    object.__setattr__(view, "__pydantic_private__", tool.__pydantic_private__)
    return view


def _entry(tool: BaseTool, function: Callable[..., Any], options: GuardOptions) -> Any:
    def blocking(*args: Any, **kwargs: Any) -> Any:
        return drive(Call(tool, function, options).make(args, kwargs))

    async def awaitable(*args: Any, **kwargs: Any) -> Any:
        return await adrive(Call(tool, function, options).make(args, kwargs))

    is_async = inspect.iscoroutinefunction(function)
    return functools.update_wrapper(awaitable if is_async else blocking, function)
