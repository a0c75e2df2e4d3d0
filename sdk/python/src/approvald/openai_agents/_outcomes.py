"""Learns what came of approved calls. Nothing here decides whether a tool runs.

The framework turns a tool's exception into ordinary text for the model, and hooks see only that.
So an approved tool's function is wrapped in place. The wrapper stays, and does nothing for any
call that is not watched in its own context.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any

from agents import ModelBehaviorError

from .._calls import Verdict, read_args
from .._review import mcp_error_in
from .._steps import Steps, adrive
from .._values import field_of, without_nulls
from ._pause import Paused

_watched: ContextVar[Sequence[tuple[Paused, Verdict]]] = ContextVar("approvald_calls", default=())


def watch(waiting: Sequence[Paused], verdicts: Sequence[Verdict]) -> None:
    """Report the functions, custom tools and MCP tools that this context goes on to run."""
    approved = [pair for pair in zip(waiting, verdicts, strict=True) if pair[1].args is not None]
    watched = [pair for pair in approved if hasattr(pair[0].tool, "on_invoke_tool")]
    for paused, _ in watched:
        for holder, attribute in _entrances(paused):
            _wrap(holder, attribute)
    _watched.set(watched)


def _entrances(paused: Paused) -> list[tuple[Any, str]]:
    if paused.servers:  # Their tools are made anew at each turn.
        return [(server, "call_tool") for server in paused.servers]
    if hasattr(paused.tool.on_invoke_tool, "_invoke_tool_impl"):
        return [(paused.tool.on_invoke_tool, "_invoke_tool_impl")]
    return [(paused.tool, "on_invoke_tool")]


def _wrap(holder: Any, attribute: str) -> None:
    invoke = getattr(holder, attribute)
    if getattr(invoke, "_approvald_holder", None) is holder:
        return

    @functools.wraps(invoke)
    async def wrapper(*args: Any, **kwargs: Any) -> Any:
        verdict = _take(holder, *args[:2]) if len(args) > 1 else None
        try:
            result = invoke(*args, **kwargs)
            result = await result if inspect.isawaitable(result) else result
        except Exception as error:
            if verdict and not _is_refusal_of_arguments(error):
                await adrive(verdict.report(error))
            raise
        if verdict:
            await adrive(verdict.report(mcp_error_in(result) if attribute == "call_tool" else None))
        return result

    vars(wrapper)["_approvald_holder"] = holder
    setattr(holder, attribute, wrapper)


def _is_refusal_of_arguments(error: Exception) -> bool:
    """The framework's validation comes before the tool, which was then not called."""
    return isinstance(error, ModelBehaviorError) and "Invalid JSON input" in str(error)


def _take(holder: Any, context_or_name: Any, arguments: Any) -> Verdict | None:
    for paused, verdict in _watched.get():
        if not any(each is holder for each, _ in _entrances(paused)):
            continue
        if paused.servers:
            # The framework may prefix the name, and drop the nulls that stand for absent arguments.
            is_same = without_nulls(read_args(arguments)) == without_nulls(verdict.args)
            is_own, args = is_same and paused.call.name.endswith(context_or_name), verdict.args
        else:
            is_own = getattr(context_or_name, "tool_call_id", paused.call.id) == paused.call.id
            args = {"input": arguments} if paused.kind == "custom_tool_call" else arguments
        if is_own and verdict.take(args):
            return verdict
    return None


def report_the_rest(
    waiting: Sequence[Paused], verdicts: Sequence[Verdict], responses: Sequence[Any] = ()
) -> Steps[None]:
    """Shell, patch and hosted MCP calls leave their status in the run."""
    for paused, verdict in zip(waiting, verdicts, strict=True):
        if verdict.args is None or hasattr(paused.tool, "on_invoke_tool"):
            continue
        raws = [item.raw_item for item in paused.owner._generated_items]
        for response in (*paused.owner._model_responses, *responses):
            raws += response.output
        if end := next((raw for raw in raws if _is_end_of(paused, raw)), None):
            has_failed = field_of(end, "status") == "failed" or field_of(end, "error")
            yield from verdict.report("The framework marked it as failed." if has_failed else None)


def _is_end_of(paused: Paused, raw: Any) -> bool:
    if field_of(raw, "type") == "mcp_call":
        return bool(field_of(raw, "approval_request_id") == paused.call.id)
    is_output = field_of(raw, "type") == f"{paused.kind}_output"
    return bool(is_output and field_of(raw, "call_id") == paused.call.id)
