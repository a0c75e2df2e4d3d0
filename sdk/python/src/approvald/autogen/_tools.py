"""Guards the tools of an `AssistantAgent` or a `StaticWorkbench`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from autogen_core.tools import BaseTool, FunctionTool, Workbench

from .._guard import GuardOptions, wrap
from .._json import dumps, same
from .._pydantic_schema import ModelSchema
from .._review import Asking
from .._runs import waiting
from .._tools import InterruptOn, gates_of, name_of
from .._values import show

if TYPE_CHECKING:
    from typing_extensions import Unpack


def guard_tools(
    tools: Iterable[Any], interrupt_on: InterruptOn, **options: Unpack[Asking]
) -> list[Any]:
    """Return the tools, with those named guarded. They are functions or AutoGen's tools."""
    waiting(options)
    tools = [_as_tool(tool) for tool in ([tools] if isinstance(tools, Workbench) else tools)]
    gates = gates_of([name_of(tool) for tool in tools], interrupt_on)

    def guarded(tool: Any) -> Any:
        settings: Any = {**options, **gates[tool.name], "name": tool.name, "on_refusal": "return"}
        return _GuardedTool(tool, settings)

    return [guarded(tool) if tool.name in gates else tool for tool in tools]


def _as_tool(tool: Any) -> Any:
    if isinstance(tool, Workbench):
        raise TypeError("a Workbench cannot be guarded; guard its tools, as from mcp_server_tools")
    return tool if isinstance(tool, BaseTool) else FunctionTool(tool, tool.__doc__ or "")


@dataclass
class _Reply:
    """Stands in for the tool's result, whose type the tool may expect when it writes it out."""

    value: Any

    def __str__(self) -> str:
        return self.value if isinstance(self.value, str) else dumps(self.value)


class _GuardedTool(BaseTool):  # type: ignore[misc]
    """It is no copy of the tool, whose stream or dumped config would go round the guard."""

    def __init__(self, tool: Any, options: GuardOptions) -> None:
        super().__init__(tool.args_type(), tool.return_type(), tool.name, tool.description)
        self._tool, self._options, self._edits = tool, options, ModelSchema(tool.args_type())

    @property
    def schema(self) -> Any:
        return self._tool.schema

    async def run(self, args: Any, cancellation_token: Any) -> Any:
        shown = show(dict(args))

        async def call(**approved: Any) -> Any:
            # An MCP tool sends only the fields that are set, so the others must stay unset.
            edited = {k for k, value in approved.items() if not same(show(value), shown.get(k))}
            are_set = edited | (args.model_fields_set & approved.keys())
            exact = type(args).model_construct(are_set, **approved)
            return await self._tool.run(exact, cancellation_token)

        return await wrap(call, self._options, _Reply, self._edits)(**dict(args))

    def return_value_as_string(self, value: Any) -> str:
        return str(value if isinstance(value, _Reply) else self._tool.return_value_as_string(value))

    async def save_state_json(self) -> Any:
        return await self._tool.save_state_json()

    async def load_state_json(self, state: Mapping[str, Any]) -> None:
        await self._tool.load_state_json(state)
