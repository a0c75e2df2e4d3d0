"""Guards a CrewAI tool's own function, beneath CrewAI's retries, hooks and cache."""

from __future__ import annotations

import asyncio
import functools
import hashlib
import inspect
import json
from collections.abc import Callable, Collection
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

from crewai.hooks import (
    ToolCallHookContext,
    get_before_tool_call_hooks,
    register_after_tool_call_hook,
    register_before_tool_call_hook,
)
from crewai.tools.base_tool import BaseTool, Tool
from crewai.tools.tool_failure import ToolFailure, failure_from_exception
from crewai.utilities.string_utils import sanitize_tool_name

from .._guard import Gate, GuardOptions, wrap
from .._http import log
from .._pydantic_schema import ModelSchema
from .._review import tell_model
from .._schema import ToolSchema
from .._steps import Steps, adrive, drive, either
from .._values import show
from ..errors import NotApproved, NotJSON, ResultWithheld

# A tool's function is told nothing of the agent that calls it, so a hook leaves that here.
_caller: ContextVar[ToolCallHookContext | None] = ContextVar("approvald_caller", default=None)


def _note_caller(context: ToolCallHookContext) -> None:
    _caller.set(context)


def _forget_caller(_context: ToolCallHookContext) -> None:
    _caller.set(None)


def note_callers() -> None:
    if _note_caller not in get_before_tool_call_hooks():
        register_before_tool_call_hook(_note_caller)
        register_after_tool_call_hook(_forget_caller)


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
    guard_in_place(copy, options)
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
        return _entry(self, getattr(_view(self, base), name), options)

    members = {
        "__getattribute__": attribute,
        "__module__": __package__,
        "__qualname__": f"Guarded[{tool.tool_type}, {tool.name}, {_fingerprint(options)}]",
    }
    object.__setattr__(tool, "__class__", type(base.__name__, (base,), members))
    note_callers()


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
        return drive(_Call(tool, function, options).make(args, kwargs))

    async def awaitable(*args: Any, **kwargs: Any) -> Any:
        return await adrive(_Call(tool, function, options).make(args, kwargs))

    is_async = inspect.iscoroutinefunction(function)
    return functools.update_wrapper(awaitable if is_async else blocking, function)


class _DumpedSchema(ModelSchema):
    """CrewAI hands a tool the dump of its validated arguments: dicts for models, and defaults."""

    def validate(self, values: dict[str, Any], changed: Collection[str]) -> dict[str, Any]:
        super().validate(values, changed)
        dump = self._model.model_validate(values, by_alias=False, by_name=True).model_dump()
        return {
            name: value for name, value in dump.items() if name in changed or name not in values
        }


class _ReportedError(Exception):
    """Carries a failure that a tool returned past the guard, which reports it as one."""


class _Call:
    def __init__(self, tool: BaseTool, function: Callable[..., Any], options: GuardOptions) -> None:
        self._tool, self._function, self._options = tool, function, options
        caller = _caller.get()
        is_ours = caller and caller.tool and caller.tool.name == tool.name
        self._caller = caller if is_ours else None
        self._has_begun = self._has_result = False

    def make(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Steps[Any]:
        """Only a ToolFailure is neither retried, nor cached, nor taken for the final answer."""
        names = list(inspect.signature(self._function).parameters)[: len(args)]
        given = dict(**dict(zip(names, args, strict=True)), **kwargs)

        # Plain functions, since the guard tells the reviewer of a bound method's hidden object.
        def run(**values: Any) -> Any:
            result = self._begin(values)
            return self._checked(asyncio.run(result) if asyncio.iscoroutine(result) else result)

        async def arun(**values: Any) -> Any:
            return self._checked(await self._begin(values))

        model = self._tool.args_schema
        schema = _DumpedSchema(model) if model.model_fields else ToolSchema({})
        settings: GuardOptions = {
            **self._options,
            "name": model_name(self._tool.name),
            "subagent": lambda: _coworker(self._caller),
            "on_refusal": "raise",
        }
        try:
            blocking, awaitable = (wrap(each, settings, schema=schema) for each in (run, arun))
            return (yield from either(blocking, awaitable, **given))
        except _ReportedError as error:
            return error.args[0]
        except Exception as error:
            # From a guard inside the tool's own code, it is an error like any other.
            if isinstance(error, NotApproved) and self._has_begun == self._has_result:
                return ToolFailure(message=tell_model(error))
            if self._caller is None:
                raise
            if self._has_result:
                # The error's own text could quote the result.
                log.warning("the tool's result is withheld: %r", error)
                return ToolFailure(message=tell_model(ResultWithheld("Its review failed.")))
            return failure_from_exception(error)

    def _begin(self, values: dict[str, Any]) -> Any:
        self._has_begun = True
        return self._function(**values)

    def _checked(self, result: Any) -> Any:
        if isinstance(result, ToolFailure):
            raise _ReportedError(result)
        self._has_result = True
        if self._options.get("review_result"):
            try:
                show(result)
            except NotJSON:
                return self._tool.format_output_for_agent(result)
        return result


def _coworker(caller: ToolCallHookContext | None) -> str | None:
    """Delegation makes up a task, which is none of the crew's."""
    if not (caller and caller.crew and caller.agent and caller.task):
        return None
    is_delegated = all(task.id != caller.task.id for task in caller.crew.tasks)
    return caller.agent.role.strip() if is_delegated else None
