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

        from ._tool import note_callers

        note_callers()
        for tool in self._tools:
            if isinstance(tool, BaseTool) and _spelling(tool.name) in self._gates:
                self._guard(tool)
        if self._before not in get_before_tool_call_hooks():
            register_before_tool_call_hook(self._before)

    def _guard(self, tool: Any, *, is_in_use: bool = False) -> None:
        from ._tool import guard_in_place, ways_in

        with self._lock:  # Parallel calls of one tool would guard it twice.
            if isinstance(tool, tuple(self._guarded)):
                return
            # The running agent already holds that method, and would call it past any guard.
            if is_in_use and "run" in ways_in(tool):
                raise UnsafePause(f"{tool.name} overrides run: give ToolHooks that very tool")
            settings: Any = {**self._options, **self._gates[_spelling(tool.name)]}
            guard_in_place(tool, settings)
            self._guarded.add(type(tool))

    def _before(self, context: ToolCallHookContext) -> bool | None:
        """False blocks the call. CrewAI would swallow an error and run the tool."""
        try:
            name = context.tool.name if context.tool else context.tool_name
            if _spelling(name) in self._gates:
                tool = context.tool._original_tool
                self._guard(tool, is_in_use=True)
                context.tool.func = tool._run
        except Exception as error:
            log.warning("the tool call is blocked: %r", error)
            return False
        return None
