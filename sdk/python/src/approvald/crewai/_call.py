"""One call of a guarded CrewAI tool."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Callable, Collection
from contextvars import ContextVar
from typing import Any

from crewai.hooks import (
    ToolCallHookContext,
    get_before_tool_call_hooks,
    register_after_tool_call_hook,
    register_before_tool_call_hook,
)
from crewai.tools.base_tool import BaseTool
from crewai.tools.tool_failure import ToolFailure, failure_from_exception

from .._guard import GuardOptions, wrap
from .._http import log
from .._pydantic_schema import ModelSchema
from .._review import tell_model
from .._schema import ToolSchema
from .._steps import Steps, either
from .._values import show, without_nulls
from ..errors import Cancelled, NotApproved, NotJSON, ResultWithheld
from ._mcp import name_on_server
from ._runs import check_running, while_running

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


class _TooLate(BaseException):
    """Passes the guard, which would report an error as that of a tool which had been called."""


class Call:
    def __init__(self, tool: BaseTool, function: Callable[..., Any], options: GuardOptions) -> None:
        self._tool, self._function, self._options = tool, function, options
        caller = _caller.get()
        is_ours = caller and caller.tool and caller.tool.name == tool.name
        self._caller = caller if is_ours else None
        self._has_begun = self._has_result = False

    def make(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Steps[Any]:
        """Only a ToolFailure is neither retried, nor cached, nor taken for the final answer."""
        result = yield from self._attempt(args, kwargs)
        if isinstance(result, ToolFailure) and self._caller and self._tool.result_as_answer:
            _keep_from_the_answer(self._caller)
        return result

    def _attempt(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Steps[Any]:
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
        if name_on_server(self._tool):  # The server takes JSON, so an edit is not converted.
            given, schema = without_nulls(given), ToolSchema(schema.json)
        settings: GuardOptions = {
            **self._options,
            "subagent": lambda: _coworker(self._caller),
            "on_refusal": "raise",
        }
        try:
            with while_running(settings) as watched:
                blocking, awaitable = (wrap(each, watched, schema=schema) for each in (run, arun))
                return (yield from either(blocking, awaitable, **given))
        except (_ReportedError, _TooLate) as error:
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
        try:
            check_running()
        except Cancelled as error:
            raise _TooLate(ToolFailure(message=tell_model(error))) from None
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


def _keep_from_the_answer(caller: ToolCallHookContext) -> None:
    """Older releases have a CrewAgentExecutor, which takes even a failure for the final answer."""
    name = "_append_tool_result_and_check_finality"
    executor = getattr(caller.agent, "agent_executor", None)
    if append := getattr(type(executor), name, None):

        def go_on(result: Any) -> None:
            del vars(executor)[name]
            append(executor, result)

        vars(executor)[name] = go_on


def _coworker(caller: ToolCallHookContext | None) -> str | None:
    """Delegation makes up a task, which is none of the crew's."""
    if not (caller and caller.crew and caller.agent and caller.task):
        return None
    is_delegated = all(task.id != caller.task.id for task in caller.crew.tasks)
    return caller.agent.role.strip() if is_delegated else None
