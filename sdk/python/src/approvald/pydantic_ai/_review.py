"""The capabilities that go with a run: one holds tools to their verdicts, and one also asks."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic_ai import CallDeferred, DeferredToolRequests, DeferredToolResults, RunContext
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.toolsets import AbstractToolset, WrapperToolset

from .._calls import Verdict
from .._review import Asking
from .._runs import check_waiting, waiting
from .._steps import adrive
from .._versions import require
from ._requests import decide, results_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

# While a tool runs, how its run asks. An agent that the tool runs is a subagent, and asks alike.
_parent: ContextVar[Asking | None] = ContextVar("approvald_parent", default=None)


class Gate(AbstractCapability[Any]):
    """Lets each approved call of one run through once, and reports it."""

    def __init__(self, options: Asking) -> None:
        self.options = options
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
        verdict = self.gate.verdicts.get(ctx.tool_call_id) if ctx.tool_call_approved else None
        if verdict and not verdict.take(verdict.args):
            raise ToolFailed(
                "[Not approved] The call has used its approval, and did not run again."
            )
        token = _parent.set(self.gate.options)
        try:
            result = await super().call_tool(name, tool_args, ctx, tool)
        except Exception as error:
            if verdict:  # A tool that defers its result has started its work.
                await adrive(verdict.report(None if isinstance(error, CallDeferred) else error))
            raise
        finally:
            _parent.reset(token)
        if verdict:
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
        options: Any = {k: v for k, v in (parent or {}).items() if k != "callback_url"}
        review = Review(**waiting(options | self.options))
        review._is_subagent = parent is not None
        return review

    async def handle_deferred_tool_calls(
        self, ctx: RunContext[Any], *, requests: DeferredToolRequests
    ) -> DeferredToolResults:
        if ctx.usage_limits and ctx.usage_limits.tool_calls_limit is not None:
            require(
                "pydantic-ai-slim", "2.85.0", "older ones let approved calls pass tool_calls_limit"
            )
        subagent = (getattr(ctx.agent, "name", None) or "agent") if self._is_subagent else None
        verdicts = await adrive(decide(requests, self.options, schemas_of(ctx), subagent))
        self.hold_to(verdicts)
        return results_of(requests, verdicts)


def schemas_of(ctx: RunContext[Any]) -> dict[str, Mapping[str, Any]]:
    tools = ctx.tool_manager.tool_defs if ctx.tool_manager else []
    return {tool.name: tool.parameters_json_schema for tool in tools}


def with_capability(run_args: Mapping[str, Any] | None, capability: Any) -> dict[str, Any]:
    args = dict(run_args or {})
    return args | {"capabilities": [*(args.get("capabilities") or ()), capability]}
