"""Google's Agent Development Kit: guarded tools, and runs that pause in their session."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .._review import Asking
from .._runs import Progress
from .._versions import require
from ..models import Approval, Event
from . import _sessions
from ._tools import guard_tools

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["aresume", "astart", "guard_tools", "resume", "start"]

require("google-adk", "2.12.0")


def start(
    runner: Any, message: Any, run_args: Mapping[str, Any], **options: Unpack[Asking]
) -> Progress:
    """Run until a guarded tool needs approval, ask, and return, so that the process may exit.

    `run_args` go to `runner.run_async`, and need `user_id` and `session_id`. A `message` of None
    picks up the session's last invocation.
    """
    return asyncio.run(astart(runner, message, run_args, **options))


async def astart(
    runner: Any, message: Any, run_args: Mapping[str, Any], **options: Unpack[Asking]
) -> Progress:
    """`start`, for asyncio."""
    return await _sessions.start(runner, message, run_args, options)


def resume(
    runner: Any,
    event: Event | Approval | str,
    run_args: Mapping[str, Any] | None = None,
    **options: Unpack[Asking],
) -> Progress:
    """Go on from a webhook, an approval or its id, to the next pause or the end."""
    return asyncio.run(aresume(runner, event, run_args, **options))


async def aresume(
    runner: Any,
    event: Event | Approval | str,
    run_args: Mapping[str, Any] | None = None,
    **options: Unpack[Asking],
) -> Progress:
    """`resume`, for asyncio."""
    return await _sessions.resume(runner, event, run_args or {}, options)
