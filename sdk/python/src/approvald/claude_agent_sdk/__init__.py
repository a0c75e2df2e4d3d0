"""Claude Agent SDK: has the tools that `interrupt_on` names reviewed before they run."""

from __future__ import annotations

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import TYPE_CHECKING

from claude_agent_sdk import ClaudeAgentOptions, Message

from .. import _runs
from .._review import Asking
from .._runs import Progress, Store
from .._steps import adrive, drive
from .._tools import InterruptOn
from .._versions import require
from ..models import Approval, Event
from ._client import GuardedClient, Prompt
from ._session import Session

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["GuardedClient", "aresume", "astart", "query", "resume", "start"]

require("claude-agent-sdk", "0.2.196", "an older one mishandles a deferred call")


async def query(
    *,
    prompt: Prompt,
    options: ClaudeAgentOptions | None = None,
    interrupt_on: InterruptOn,
    **asking: Unpack[Asking],
) -> AsyncGenerator[Message, None]:
    """Like the SDK's `query`, but each call of a named tool waits for its approval."""
    async with aclosing(GuardedClient(options, interrupt_on, **asking)._once(prompt)) as messages:
        async for message in messages:
            yield message


def start(
    prompt: str | None,
    *,
    options: ClaudeAgentOptions | None = None,
    interrupt_on: InterruptOn,
    store: Store,
    **asking: Unpack[Asking],
) -> Progress:
    """Run to the first call that needs approval, and ask. None picks up the thread's stored run."""
    return drive(_runs.start(Session(options, interrupt_on), prompt, store, asking))


async def astart(
    prompt: str | None,
    *,
    options: ClaudeAgentOptions | None = None,
    interrupt_on: InterruptOn,
    store: Store,
    **asking: Unpack[Asking],
) -> Progress:
    """`start`, for asyncio."""
    return await adrive(_runs.start(Session(options, interrupt_on), prompt, store, asking))


def resume(
    event: Event | Approval | str,
    *,
    options: ClaudeAgentOptions | None = None,
    interrupt_on: InterruptOn,
    store: Store,
    **asking: Unpack[Asking],
) -> Progress:
    """Go on from a webhook to the next pause or the end, whose output is the `ResultMessage`."""
    return drive(_runs.resume(Session(options, interrupt_on), event, store, asking))


async def aresume(
    event: Event | Approval | str,
    *,
    options: ClaudeAgentOptions | None = None,
    interrupt_on: InterruptOn,
    store: Store,
    **asking: Unpack[Asking],
) -> Progress:
    """`resume`, for asyncio."""
    return await adrive(_runs.resume(Session(options, interrupt_on), event, store, asking))
