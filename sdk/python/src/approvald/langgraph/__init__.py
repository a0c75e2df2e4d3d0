"""Runs a LangGraph graph, a LangChain agent or a deep agent through all of its pauses."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Generator, Mapping
from typing import TYPE_CHECKING, Any

from .._review import check_keys, unspent
from .._runs import Progress
from .._steps import Steps, adrive, adrive_stream, drive, drive_stream
from ..client import api_of
from ..models import Approval, Event
from ._options import Options, Question
from ._pauses import PAUSE_LABEL, Thread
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
    "resume",
    "run",
    "start",
    "stream",
]

Config = Mapping[str, Any]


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


def _resume(
    graph: Any, event: Event | Approval | str, config: Config, options: Options
) -> Steps[Progress]:
    check_keys(options, Options)
    approval = yield from unspent(api_of(options.get("client")), event)
    if approval is None:
        return Progress("ignored", reason="it names no unspent approval of this agent")
    configurable = {"thread_id": approval.thread_id, **config.get("configurable", {})}
    if str(configurable["thread_id"]) != approval.thread_id:
        return Progress("ignored", reason="it is another thread's")
    # Later pauses are asked as this one was, so that the same person still cannot decide them.
    kept = ("requested_for", "callback_url", "valid_for", "metadata")
    inherited: Any = {key: approval.raw[key] for key in kept if key in approval.raw}
    inherited["labels"] = {k: v for k, v in approval.labels.items() if k != PAUSE_LABEL}
    if "context" in approval.raw:
        inherited["note"] = approval.raw["context"]
    config = {**config, "configurable": configurable}
    return (yield from _runner(graph, config, inherited | options, waits=False).resume(approval))


def _runner(
    graph: Any, config: Config, options: Options, *, waits: bool, streams: bool = False
) -> Runner:
    check_keys(options, Options)
    if config.get("configurable", {}).get("thread_id") in (None, ""):
        raise ValueError('the config needs {"configurable": {"thread_id": ...}}')
    thread: Thread
    if not isinstance(graph, Server):
        from ._local import LocalThread

        thread = LocalThread(graph, config, options, streams)
    elif streams:
        raise TypeError("a Server cannot be streamed from here; use run")
    else:
        thread = ServerThread(graph, config, options)
    return Runner(thread, options, waits=waits)
