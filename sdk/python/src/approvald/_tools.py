"""Guards the tools that `interrupt_on` names."""

from __future__ import annotations

import difflib
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from ._guard import Gate, check_gate, wrap
from ._review import Asking, check_keys

if TYPE_CHECKING:
    from typing_extensions import Unpack

T = TypeVar("T")

InterruptOn = Mapping[str, bool | Gate]


def name_of(tool: Any) -> str:
    name = getattr(tool, "name", None) or getattr(tool, "__name__", "")
    return tool if isinstance(tool, str) else str(name)


def gates_of(
    names: Collection[str], interrupt_on: InterruptOn, possible: Sequence[str] = ()
) -> dict[str, Gate]:
    """Refuse any setting that could leave a tool ungated by mistake."""
    gates: dict[str, Gate] = {}
    for name, gate in interrupt_on.items():
        if name not in names:
            near = difflib.get_close_matches(name, names, 1) or sorted(names)
            raise ValueError(f"interrupt_on names {name!r}, which is no tool. Did you mean {near}?")
        if not isinstance(gate, bool | Mapping):
            raise TypeError(f"interrupt_on[{name!r}] must be True, False or a dict")
        if gate is not False:
            gates[name] = {} if gate is True else gate
            check_keys(gates[name], Gate)
            check_gate(gates[name], possible)
    return gates


def guard_tools(
    tools: Iterable[T], interrupt_on: InterruptOn, **options: Unpack[Asking]
) -> list[T]:
    """Return the tools, with guarded copies of those named: functions, LangChain's or CrewAI's.

    A refusal comes back as text for the model. Any other failure is raised.
    """
    check_keys(options, Asking)
    tools = list(tools)
    gates = gates_of([name_of(tool) for tool in tools], interrupt_on)

    def guarded(tool: Any, name: str) -> Any:
        settings: Any = {**options, **gates[name], "name": name, "on_refusal": "return"}
        langchain = sys.modules.get("langchain_core.tools.base")
        if langchain and isinstance(tool, langchain.BaseTool):
            from ._langchain_tool import guard_langchain_tool

            return guard_langchain_tool(tool, settings)
        crewai = sys.modules.get("crewai.tools.base_tool")
        if crewai and isinstance(tool, crewai.BaseTool):
            from .crewai._version import require_crewai

            require_crewai()  # An older one lacks what the next line imports.
            from .crewai._tool import guard_crewai_tool

            return guard_crewai_tool(tool, settings)
        return wrap(tool, settings)

    return [guarded(tool, name) if (name := name_of(tool)) in gates else tool for tool in tools]
