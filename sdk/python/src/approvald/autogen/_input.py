"""Has a reviewer speak for a `UserProxyAgent`."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar

from .._json import dumps
from .._review import Asking, answer_of, ask, check_keys, one_action
from .._steps import adrive
from .._values import show

if TYPE_CHECKING:
    from typing_extensions import Unpack

T = TypeVar("T")


def input_func(
    question: Callable[[], Any], **options: Unpack[Asking]
) -> Callable[[str, Any], Awaitable[str]]:
    """For `UserProxyAgent`. Its prompt says nothing, so `question` returns what is being asked."""
    check_keys(options, Asking)

    async def get_input(prompt: str, cancellation_token: Any = None) -> str:
        asked = show(question(), "question") or prompt
        action = {"name": "question", "kind": "question", "question": asked}
        asking = adrive(ask(options, one_action(action, ["respond"])))
        _, claim = await cancellable(asking, cancellation_token)
        answer = answer_of(claim.decision())
        return answer if isinstance(answer, str) else dumps(answer)

    return get_input


async def cancellable(wait: Awaitable[T], cancellation_token: Any) -> T:
    """AutoGen's token cancels only what is linked to it."""
    waiting = asyncio.ensure_future(wait)
    if cancellation_token is not None:
        cancellation_token.link_future(waiting)
    return await waiting
