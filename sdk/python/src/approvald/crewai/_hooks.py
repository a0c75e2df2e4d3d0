"""Guards the tools of given names, in every crew of the process."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from .._http import log
from .._review import Asking, check_keys
from .._tools import InterruptOn, gates_of, name_of
from ..errors import UnsafePause
from ._runs import watch_runs
from ._version import require_crewai

if TYPE_CHECKING:
    from crewai.hooks import ToolCallHookContext
    from typing_extensions import Unpack


def _spelling(name: str) -> str:
    """A tool must be gated whether it is named "Refund Order", `refund_order` or `refundorder`."""
    from ._tool import model_name

    return model_name(name).replace("_", "")


class ToolHooks:
    """Gates the named tools of every crew in the process, once registered.

    No review happens in a hook, since CrewAI repeats, caches and rewrites calls after its hooks.
    The hook only finds the tools that were not handed in, such as an MCP server's, to guard them.
    """

    def __init__(
        self, tools: Iterable[Any], interrupt_on: InterruptOn, **options: Unpack[Asking]
    ) -> None:
        require_crewai()
        check_keys(options, Asking)
        self._tools, self._options = list(tools), options
        gates = gates_of([name_of(tool) for tool in self._tools], interrupt_on)
        self._gates = {_spelling(name): gate for name, gate in gates.items()}
        if len(self._gates) != len(gates):
            raise ValueError("CrewAI could merge these tools' names; rename them")
        self._guarded: WeakSet[type] = WeakSet()
        self._lock = threading.Lock()

    def register(self) -> None:
        from crewai.hooks import get_before_tool_call_hooks, register_before_tool_call_hook
        from crewai.tools import BaseTool

        from ._call import note_callers

        note_callers()
        watch_runs()
        for tool in self._tools:
            if isinstance(tool, BaseTool) and (name := self._gated_name(tool)):
                self._guard(tool, name)
        if self._before not in get_before_tool_call_hooks():
            register_before_tool_call_hook(self._before)

    def _gated_name(self, tool: Any) -> str | None:
        from ._mcp import name_on_server

        names = (tool.name, name_on_server(tool))
        return next((name for name in names if name and _spelling(name) in self._gates), None)

    def _guard(self, tool: Any, name: str, *, is_in_use: bool = False) -> None:
        from ._tool import guard_in_place, model_name, ways_in

        with self._lock:  # Parallel calls of one tool would guard it twice.
            if isinstance(tool, tuple(self._guarded)):
                return
            # The running agent already holds that method, and would call it past any guard.
            if is_in_use and "run" in ways_in(tool):
                raise UnsafePause(f"{tool.name} overrides run: give ToolHooks that very tool")
            gate = self._gates[_spelling(name)]
            settings: Any = {**self._options, **gate, "name": model_name(name)}
            if name != tool.name:  # Two servers may each have a tool of that name.
                note = f"The model calls it {model_name(tool.name)}."
                settings["description"] = "\n".join(filter(None, [gate.get("description"), note]))
            guard_in_place(tool, settings)
            self._guarded.add(type(tool))

    def _before(self, context: ToolCallHookContext) -> bool | None:
        """False blocks the call. CrewAI would swallow an error and run the tool."""
        try:
            if context.tool is None:
                return False if _spelling(context.tool_name) in self._gates else None
            tool = context.tool._original_tool
            if name := self._gated_name(tool or context.tool):
                self._guard(tool, name, is_in_use=True)
                context.tool.func = tool._run
        except Exception as error:
            log.warning("the tool call is blocked: %r", error)
            return False
        return None
