"""LangCrew: a guard for its tools, and a runner for its pauses."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from .. import _tools, langgraph
from .._guard import Gate
from .._review import Asking
from .._runs import Progress
from .._versions import require
from ..models import Approval, Event
from ._hitl import check_can_detach, take_over

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["aresume", "arun", "astart", "guard_tools", "resume", "run", "start"]

require("langcrew", "0.1.1")

T = TypeVar("T")

Config = Mapping[str, Any]


def guard_tools(
    tools: Iterable[T],
    *,
    before: Collection[str] = (),
    after: Collection[str] = (),
    **options: Unpack[Asking],
) -> list[T]:
    """Like HITLConfig's `interrupt_before_tools` and `interrupt_after_tools`, with no pause.

    Both reviews happen inside one call of the tool, however the crew is run.
    """
    gates: dict[str, Gate] = {
        name: {"review_call": name in before, "review_result": name in after}
        for name in (*before, *after)
    }
    return _tools.guard_tools(tools, gates, **options)


def run(crew: Any, input: Any, config: Config, **options: Unpack[langgraph.Options]) -> Any:
    """Run a crew through its questions, and its task, agent and tool pauses."""
    with crew.get_sync_compiled_graph() as graph:
        return langgraph.run(graph, input, take_over(crew, config, options), **options)


async def arun(crew: Any, input: Any, config: Config, **options: Unpack[langgraph.Options]) -> Any:
    """`run`, for asyncio."""
    async with crew.get_async_compiled_graph() as graph:
        return await langgraph.arun(graph, input, take_over(crew, config, options), **options)


def start(crew: Any, input: Any, config: Config, **options: Unpack[langgraph.Options]) -> Progress:
    """Run to the first pause, ask, and return, so that the process may exit."""
    check_can_detach(crew)
    with crew.get_sync_compiled_graph() as graph:
        return langgraph.start(graph, input, take_over(crew, config, options), **options)


async def astart(
    crew: Any, input: Any, config: Config, **options: Unpack[langgraph.Options]
) -> Progress:
    """`start`, for asyncio."""
    check_can_detach(crew)
    async with crew.get_async_compiled_graph() as graph:
        return await langgraph.astart(graph, input, take_over(crew, config, options), **options)


def resume(
    crew: Any,
    event: Event | Approval | str,
    config: Config | None = None,
    **options: Unpack[langgraph.Options],
) -> Progress:
    """Go on from a webhook, an approval or its id, to the next pause or the end."""
    check_can_detach(crew)
    with crew.get_sync_compiled_graph() as graph:
        return langgraph.resume(graph, event, take_over(crew, config or {}, options), **options)


async def aresume(
    crew: Any,
    event: Event | Approval | str,
    config: Config | None = None,
    **options: Unpack[langgraph.Options],
) -> Progress:
    """`resume`, for asyncio."""
    check_can_detach(crew)
    async with crew.get_async_compiled_graph() as graph:
        config = take_over(crew, config or {}, options)
        return await langgraph.aresume(graph, event, config, **options)
