"""The adapter's functions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from .. import _runs
from .._review import Asking
from .._runs import Progress, Store
from .._steps import Steps, adrive, drive
from .._versions import require
from ..models import Approval, Event
from ._requests import Results, decide, results_of
from ._review import Review, with_capability

if TYPE_CHECKING:
    from typing_extensions import Unpack

RunArgs = Mapping[str, Any] | None


def run(agent: Any, prompt: Any, run_args: RunArgs = None, **options: Unpack[Asking]) -> Any:
    """`agent.run_sync(prompt, **run_args)`, with a `Review` among its capabilities."""
    return agent.run_sync(prompt, **with_capability(run_args, Review(**options)))


async def arun(agent: Any, prompt: Any, run_args: RunArgs = None, **options: Unpack[Asking]) -> Any:
    """`run`, for asyncio."""
    return await agent.run(prompt, **with_capability(run_args, Review(**options)))


def start(
    agent: Any, prompt: Any, run_args: RunArgs = None, *, store: Store, **options: Unpack[Asking]
) -> Progress:
    """Run until calls are deferred, put the run in `store`, ask and return."""
    return drive(_stored(_runs.start, agent, prompt, run_args, store, options))


async def astart(
    agent: Any, prompt: Any, run_args: RunArgs = None, *, store: Store, **options: Unpack[Asking]
) -> Progress:
    """`start`, for asyncio."""
    return await adrive(_stored(_runs.start, agent, prompt, run_args, store, options))


def resume(
    agent: Any,
    event: Event | Approval | str,
    run_args: RunArgs = None,
    *,
    store: Store,
    **options: Unpack[Asking],
) -> Progress:
    """Go on with a stored conversation. A duplicate or stale event is ignored."""
    return drive(_stored(_runs.resume, agent, event, run_args, store, options))


async def aresume(
    agent: Any,
    event: Event | Approval | str,
    run_args: RunArgs = None,
    *,
    store: Store,
    **options: Unpack[Asking],
) -> Progress:
    """`resume`, for asyncio."""
    return await adrive(_stored(_runs.resume, agent, event, run_args, store, options))


def _stored(
    go: Callable[..., Steps[Progress]],
    agent: Any,
    given: Any,
    run_args: RunArgs,
    store: Store,
    options: Asking,
) -> Steps[Progress]:
    require("pydantic-ai-slim", "2.55.0", "start and resume store its Conversation")
    from ._run import AgentRun

    run = AgentRun(agent, run_args)
    return go(run, given, store, options, run.asks_with)


def resolve(requests: Any, **options: Unpack[Asking]) -> Any:
    """Return the DeferredToolResults for DeferredToolRequests. They serve one run."""
    return drive(_resolve(requests, options))


async def aresolve(requests: Any, **options: Unpack[Asking]) -> Any:
    """`resolve`, for asyncio."""
    return await adrive(_resolve(requests, options))


def _resolve(requests: Any, options: Asking) -> Steps[Results]:
    verdicts = yield from decide(requests, _runs.waiting(options), {})
    return Results(results_of(requests, verdicts), verdicts)
