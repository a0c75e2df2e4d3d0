"""Runs a LangGraph graph, a LangChain agent or a deep agent through all of its pauses."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Generator, Mapping
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from .._review import check_keys, event_approval
from .._runs import Progress, inherited
from .._steps import Steps, adrive, adrive_stream, drive, drive_stream
from .._versions import require
from ..client import api_of
from ..models import Approval, Event
from ._options import Options, Question
from ._pauses import OLDEST_LANGGRAPH, PAUSE_LABEL
from ._runner import Runner
from ._server import Server, ServerThread

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Options",
    "Progress",
    "Question",
    "Server",
    "aresume",
    "arun",
    "astart",
    "astream",
    "astream_resume",
    "protect",
    "resume",
    "run",
    "start",
    "stream",
    "stream_resume",
]

Config = Mapping[str, Any]
Graph = TypeVar("Graph")

# A stream mode of its own, so that no reader gets a chunk that it did not ask for.
_MODE = "approvals"


def run(graph: Any, input: Any, config: Config, **options: Unpack[Options]) -> Any:
    """Like `graph.invoke`, but each pause goes to a reviewer, and it returns only at the end.

    On a paused thread, the same input or None picks up the approvals that are already open.
    """
    return drive(_runner(graph, config, options, waits=True).start(input)).output


async def arun(graph: Any, input: Any, config: Config, **options: Unpack[Options]) -> Any:
    """`run`, for asyncio."""
    return (await adrive(_runner(graph, config, options, waits=True).start(input))).output


def stream(
    graph: Any, input: Any, config: Config, **options: Unpack[Options]
) -> Generator[Any, None, object]:
    """Like `graph.stream`, but it goes on through each pause."""
    return drive_stream(_runner(graph, config, options, waits=True, streams=True).start(input))


def astream(
    graph: Any, input: Any, config: Config, **options: Unpack[Options]
) -> AsyncGenerator[Any, None]:
    """`stream`, for asyncio."""
    return adrive_stream(_runner(graph, config, options, waits=True, streams=True).start(input))


def start(graph: Any, input: Any, config: Config, **options: Unpack[Options]) -> Progress:
    """Run to the first pause, ask, and return, so that the process may exit."""
    return drive(_runner(graph, config, options, waits=False).start(input))


async def astart(graph: Any, input: Any, config: Config, **options: Unpack[Options]) -> Progress:
    """`start`, for asyncio."""
    return await adrive(_runner(graph, config, options, waits=False).start(input))


def resume(
    graph: Any,
    event: Event | Approval | str,
    config: Config | None = None,
    **options: Unpack[Options],
) -> Progress:
    """Go on from a webhook, an approval or its id, to the next pause or the end.

    A duplicate, stale or foreign one is ignored: it answers nothing and asks nothing.
    If this raises or dies after its claim, the same event carries the thread on when it is back.
    """
    return drive(_resume(graph, event, config or {}, options))


async def aresume(
    graph: Any,
    event: Event | Approval | str,
    config: Config | None = None,
    **options: Unpack[Options],
) -> Progress:
    """`resume`, for asyncio."""
    return await adrive(_resume(graph, event, config or {}, options))


def stream_resume(
    graph: Any,
    event: Event | Approval | str,
    config: Config | None = None,
    **options: Unpack[Options],
) -> Generator[Any, None, Progress]:
    """`resume`, with the graph's chunks as they come. An event that is ignored gives none."""
    return drive_stream(_resume(graph, event, config or {}, options, streams=True))


def astream_resume(
    graph: Any,
    event: Event | Approval | str,
    config: Config | None = None,
    **options: Unpack[Options],
) -> AsyncGenerator[Any, None]:
    """`stream_resume`, for asyncio."""
    return adrive_stream(_resume(graph, event, config or {}, options, streams=True))


def protect(graph: Graph) -> Graph:
    """The graph to give a LangGraph Server, with the checks that only its own process can make."""
    require("langgraph", *OLDEST_LANGGRAPH)
    from ._served import Watches

    return graph.with_config(callbacks=[Watches(graph)])  # type: ignore[attr-defined, no-any-return]


def _resume(
    graph: Any,
    event: Event | Approval | str,
    config: Config,
    options: Options,
    *,
    streams: bool = False,
) -> Steps[Progress]:
    check_keys(options, Options)
    approval = yield from event_approval(api_of(options.get("client")), event)
    if approval is None or approval.raw.get("erased_at"):
        return Progress("ignored", reason="it names no approval of this agent")
    configurable = {"thread_id": approval.thread_id, **config.get("configurable", {})}
    if str(configurable["thread_id"]) != approval.thread_id:
        return Progress("ignored", reason="it is another thread's")
    kept: Any = inherited(approval)
    del kept["thread_id"]
    kept["labels"].pop(PAUSE_LABEL, None)
    if "context" in kept:
        kept["note"] = kept.pop("context")
    config = {**config, "configurable": configurable}
    runner = _runner(graph, config, kept | options, waits=False, streams=streams)
    return (yield from runner.resume(approval))


def _runner(
    graph: Any, config: Config, options: Options, *, waits: bool, streams: bool = False
) -> Runner:
    check_keys(options, Options)
    if config.get("configurable", {}).get("thread_id") in (None, ""):
        raise ValueError('the config needs {"configurable": {"thread_id": ...}}')
    if isinstance(graph, Server):
        if streams:
            raise TypeError("a Server cannot be streamed from here; use run or resume")
        return Runner(ServerThread(graph, config, options), options, waits=waits)
    require("langgraph", *OLDEST_LANGGRAPH)
    from ._local import LocalThread

    mode: Any = options.get("stream_mode") or ()
    is_wanted = streams and _MODE in ([mode] if isinstance(mode, str) else mode)
    chunk_for = partial(_chunk, mode, options) if is_wanted else None
    thread = LocalThread(graph, config, options, streams)
    return Runner(thread, options, waits=waits, chunk_for=chunk_for)


def _chunk(mode: Any, options: Options, approval: Approval) -> Any:
    """An approval, wrapped as the graph's own chunks are."""
    data = deepcopy(approval)
    if options.get("version") == "v2":
        return {"type": _MODE, "ns": (), "data": data}
    namespace = [()] if options.get("subgraphs") else []
    head = [*namespace, _MODE] if isinstance(mode, list) else namespace
    return (*head, data) if head else data
