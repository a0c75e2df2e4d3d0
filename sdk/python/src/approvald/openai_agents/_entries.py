"""The adapter's functions."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Mapping
from typing import TYPE_CHECKING, Any

from .. import _runs
from .._calls import Verdict, review
from .._review import Asking
from .._runs import Progress, Store
from .._steps import Steps, adrive, adrive_stream, drive
from ..errors import Changed
from ..models import Approval, Event
from ._outcomes import watch
from ._pause import answer, batches_in, calls_in, calls_of
from ._resolved import hold_to_one_run
from ._run import AgentRun

if TYPE_CHECKING:
    from typing_extensions import Unpack

RunArgs = Mapping[str, Any] | None


def run(agent: Any, input: Any, run_args: RunArgs = None, **options: Unpack[Asking]) -> Any:
    """Like `Runner.run_sync(agent, input, **run_args)`, but it goes on through each pause."""
    return drive(_runs.finish(AgentRun(agent, run_args), input, options))


async def arun(agent: Any, input: Any, run_args: RunArgs = None, **options: Unpack[Asking]) -> Any:
    """`run`, for asyncio."""
    return await adrive(_runs.finish(AgentRun(agent, run_args), input, options))


def astream(
    agent: Any, input: Any, run_args: RunArgs = None, **options: Unpack[Asking]
) -> AsyncGenerator[Any, None]:
    """Yield the events of `Runner.run_streamed` through each pause, and last its result."""
    return adrive_stream(_runs.finish(AgentRun(agent, run_args, streams=True), input, options))


def start(
    agent: Any, input: Any, run_args: RunArgs = None, *, store: Store, **options: Unpack[Asking]
) -> Progress:
    """Run to the first pause, put the run in `store`, ask and return, so the process may exit."""
    return drive(_runs.start(AgentRun(agent, run_args), input, store, options))


async def astart(
    agent: Any, input: Any, run_args: RunArgs = None, *, store: Store, **options: Unpack[Asking]
) -> Progress:
    """`start`, for asyncio."""
    return await adrive(_runs.start(AgentRun(agent, run_args), input, store, options))


def resume(
    agent: Any,
    event: Event | Approval | str,
    run_args: RunArgs = None,
    *,
    store: Store,
    **options: Unpack[Asking],
) -> Progress:
    """Go on from a webhook, an approval or its id. A duplicate or stale one is ignored."""
    return drive(_runs.resume(AgentRun(agent, run_args), event, store, options))


async def aresume(
    agent: Any,
    event: Event | Approval | str,
    run_args: RunArgs = None,
    *,
    store: Store,
    **options: Unpack[Asking],
) -> Progress:
    """`resume`, for asyncio."""
    return await adrive(_runs.resume(AgentRun(agent, run_args), event, store, options))


def resolve(state: Any, **options: Unpack[Asking]) -> Any:
    """Answer each interruption of a RunState, and return it. It then cannot be stored."""
    return drive(_resolve(state, options))


async def aresolve(state: Any, **options: Unpack[Asking]) -> Any:
    """`resolve`, for asyncio."""
    return await adrive(_resolve(state, options))


def _resolve(state: Any, options: Asking) -> Steps[Any]:
    options, asked = _runs.waiting(options), calls_in(state)
    verdicts: list[Verdict] = []
    for calls in asked:
        verdicts += yield from review(options, calls)
    now = batches_in(state)
    if [calls_of(batch) for batch in now] != asked:
        raise Changed("the run's interruptions changed while they waited for approval")
    waiting = [paused for batch in now for paused in batch]
    answer(state, waiting, verdicts)
    watch(waiting, verdicts)
    pairs = zip(waiting, verdicts, strict=True)
    if approved := [paused for paused, verdict in pairs if verdict.args is not None]:
        hold_to_one_run(state, approved)
    return state
