"""Guards ADK's tools and toolsets."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from google.adk.tools.base_tool import BaseTool
from google.adk.tools.base_toolset import BaseToolset
from google.adk.tools.function_tool import FunctionTool
from google.adk.workflow import BaseNode

from .._guard import Gate
from .._review import Asking
from .._runs import waiting
from .._tools import InterruptOn, gates_of, name_of
from ._review import ToolReview

if TYPE_CHECKING:
    from typing_extensions import Unpack


def guard_tools(
    tools: Iterable[Any], interrupt_on: InterruptOn | None = None, **options: Unpack[Asking]
) -> list[Any]:
    """Return guarded copies of functions, tools and toolsets.

    A call is reviewed if `interrupt_on` names its tool, or if the tool asks for ADK's confirmation.
    """
    waiting(options)
    return _Guards([_as_tool(tool) for tool in tools], interrupt_on or {}, options).all()


def _as_tool(tool: Any) -> BaseTool | BaseToolset:
    if isinstance(tool, BaseTool | BaseToolset):
        return tool
    if isinstance(tool, BaseNode):
        raise TypeError(f"ADK makes the tool of the node {tool.name} later; list it separately")
    return FunctionTool(tool)


class _Guards:
    def __init__(self, tools: list[Any], interrupt_on: InterruptOn, options: Asking) -> None:
        self._tools, self._interrupt_on, self._options = tools, interrupt_on, options
        self._toolsets = [tool for tool in tools if isinstance(tool, BaseToolset)]
        self._names = {name_of(tool) for tool in tools if isinstance(tool, BaseTool)}
        # A toolset lists its tools only during a run, so `check_names` has to wait until then.
        known = self._names | (set(interrupt_on) if self._toolsets else set())
        self._gates: dict[str, Gate] = gates_of(known, interrupt_on)

    def all(self) -> list[Any]:
        return [_Toolset(t, self) if t in self._toolsets else self.one(t) for t in self._tools]

    def one(self, tool: BaseTool) -> BaseTool:
        gate = self._gates.get(tool.name)
        if type(tool).run_async is BaseTool.run_async:
            if gate is not None:
                raise TypeError(f"{tool.name} runs at the model's provider, where no guard can")
            return tool
        # A copy keeps the class, by which ADK tells its kinds of tool apart.
        guarded = copy.copy(tool)
        review = ToolReview(tool, gate, self._options)
        vars(guarded).update(run_async=review.run_async, check_require_confirmation=_never)
        return guarded

    async def check_names(self, context: Any) -> None:
        if not self._names.issuperset(self._interrupt_on):
            for toolset in self._toolsets:
                self._names.update(map(name_of, await toolset.get_tools_with_prefix(context)))
            gates_of(self._names, self._interrupt_on)


async def _never(*_args: Any, **_kwargs: Any) -> bool:
    return False


class _Toolset(BaseToolset):
    def __init__(self, toolset: BaseToolset, guards: _Guards) -> None:
        super().__init__()
        self._use_invocation_cache = False  # The toolset has its own, or wants none.
        self._toolset, self._guards = toolset, guards

    async def get_tools(self, readonly_context: Any = None) -> list[BaseTool]:
        tools = await self._toolset.get_tools_with_prefix(readonly_context)
        return [self._guards.one(tool) for tool in tools]

    async def process_llm_request(self, *, tool_context: Any, llm_request: Any) -> None:
        await self._guards.check_names(tool_context)  # ADK would only log an error in `get_tools`.
        tools = llm_request.tools_dict
        before = dict(tools)
        await self._toolset.process_llm_request(tool_context=tool_context, llm_request=llm_request)
        # Some toolsets, such as computer use, put their tools straight into the request.
        tools |= {k: self._guards.one(v) for k, v in tools.items() if before.get(k) is not v}

    def get_auth_config(self) -> Any:
        return self._toolset.get_auth_config()

    async def close(self) -> None:
        await self._toolset.close()
