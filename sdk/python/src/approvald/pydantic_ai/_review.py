"""The capabilities that go with a run: one holds tools to their verdicts, and one also asks."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from pydantic_ai import (
    CallDeferred,
    DeferredToolRequests,
    DeferredToolResults,
    ModelRetry,
    RunContext,
    ToolCallPart,
)
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.toolsets import AbstractToolset, WrapperToolset

from .._calls import Call, Verdict
from .._review import Asking
from .._runs import check_waiting, waiting
from .._steps import adrive
from .._versions import require
from ..errors import UnsafePause
from ._requests import Results, decide, results_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

# While a tool runs, the gate of its run. An agent that the tool runs is a subagent, and asks alike.
_parent: ContextVar[Gate | None] = ContextVar("approvald_parent", default=None)


class Gate(AbstractCapability[Any]):
    """Lets each approved call of one run through once, and reports it."""

    def __init__(self, options: Asking) -> None:
        self.options, self.may_wait = options, True
        self.verdicts: dict[str | None, Verdict] = {}

    @classmethod
    def get_serialization_name(cls) -> None:
        return None

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="innermost")  # Inside whatever might retry a call.

    def get_wrapper_toolset(self, toolset: AbstractToolset[Any]) -> AbstractToolset[Any]:
        return _GatedTools(toolset, self)

    def hold_to(self, verdicts: Iterable[Verdict]) -> None:
        self.verdicts.update({verdict.call.id: verdict for verdict in verdicts})

    async def result_of(self, ctx: RunContext[Any], call: Call, deferred: CallDeferred) -> Any:
        """Is called when an approved tool defers its result."""
        raise deferred

    async def before_run(self, ctx: RunContext[Any]) -> None:
        # Only one would ask, and the other's options, such as `requested_for`, would be lost.
        if sum(isinstance(each, Gate) for each in ctx.capabilities.values()) > 1:
            raise TypeError("this agent has a Review: run it directly, or leave the Review out")

    async def before_model_request(self, ctx: RunContext[Any], request_context: Any) -> Any:
        self.verdicts.clear()  # The next turn may use the same ids.
        return request_context


@dataclass
class _GatedTools(WrapperToolset[Any]):
    gate: Gate

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: Any
    ) -> Any:
        token = _parent.set(self.gate)
        try:
            if ctx.tool_call_approved:
                return await self._call_approved(name, tool_args, ctx, tool)
            return await super().call_tool(name, tool_args, ctx, tool)
        finally:
            _parent.reset(token)

    async def _call_approved(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: Any
    ) -> Any:
        verdict = self.gate.verdicts.get(ctx.tool_call_id)
        if verdict is None:
            raise UnsafePause(
                f"{name} was approved by another handler or by deferred_tool_results, "
                "and not by a reviewer"
            )
        if not verdict.take(verdict.args):
            raise ToolFailed(
                "[Not approved] The call has used its approval, and did not run again."
            )
        try:
            result = await super().call_tool(name, tool_args, ctx, tool)
        except CallDeferred as deferred:
            await adrive(verdict.report())  # It has started its work.
            return await self.gate.result_of(
                ctx, replace(verdict.call, args=verdict.args), deferred
            )
        except Exception as error:
            # A tool that timed out may go on in its thread, and succeed.
            if not (isinstance(error, ModelRetry) and isinstance(error.__context__, TimeoutError)):
                await adrive(verdict.report(error))
            raise
        await adrive(verdict.report())
        return result


class Review(Gate):
    """A capability that has deferred calls reviewed, and waits for the answers inside the run."""

    def __init__(self, **options: Unpack[Asking]) -> None:
        check_waiting(options)
        super().__init__(options)
        self._is_subagent = False

    async def for_run(self, ctx: RunContext[Any]) -> Review:
        parent = _parent.get()
        inherited = parent.options if parent else {}
        options: Any = {k: v for k, v in inherited.items() if k != "callback_url"} | self.options
        review = Review(**waiting(options))
        review.hold_to(self.verdicts.values())
        review._is_subagent = parent is not None
        review.may_wait = parent is None or parent.may_wait or "timeout" in options
        return review

    async def handle_deferred_tool_calls(
        self, ctx: RunContext[Any], *, requests: DeferredToolRequests
    ) -> DeferredToolResults:
        if ctx.usage_limits and ctx.usage_limits.tool_calls_limit is not None:
            require(
                "pydantic-ai-slim", "2.85.0", "older ones let approved calls pass tool_calls_limit"
            )
        verdicts = await self._decide(ctx, requests)
        self.hold_to(verdicts)
        return results_of(requests, verdicts)

    async def result_of(self, ctx: RunContext[Any], call: Call, deferred: CallDeferred) -> Any:
        """The framework gives a handler each call only once, and would end the run here."""
        requests = DeferredToolRequests(
            calls=[ToolCallPart(call.name, dict(call.args or {}), call.id)],
            metadata={call.id: deferred.metadata or {}},
        )
        (verdict,) = await self._decide(ctx, requests)
        if verdict.type != "respond":
            raise ToolFailed(verdict.reply)
        return verdict.reply

    async def _decide(self, ctx: RunContext[Any], requests: DeferredToolRequests) -> list[Verdict]:
        if not self.may_wait:
            raise UnsafePause(
                "a run cannot be stored from inside a tool, so this subagent would keep start or "
                "resume from returning; to let it wait, give it a timeout"
            )
        subagent = (getattr(ctx.agent, "name", None) or "agent") if self._is_subagent else None
        return await adrive(decide(requests, self.options, schemas_of(ctx), subagent))


def schemas_of(ctx: RunContext[Any]) -> dict[str, Mapping[str, Any]]:
    tools = ctx.tool_manager.tool_defs if ctx.tool_manager else []
    return {tool.name: tool.parameters_json_schema for tool in tools}


def with_capability(run_args: Mapping[str, Any] | None, capability: Gate) -> dict[str, Any]:
    args = dict(run_args or {})
    if isinstance(results := args.get("deferred_tool_results"), Results):
        capability.hold_to(results.verdicts)
    return args | {"capabilities": [*(args.get("capabilities") or ()), capability]}
