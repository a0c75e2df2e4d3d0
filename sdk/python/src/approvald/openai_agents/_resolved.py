"""Keeps a state that `resolve` hands back from running its approved calls more than once."""

from __future__ import annotations

import copy
import threading
from collections.abc import Sequence
from typing import Any

from .._values import field_of
from ..errors import UnsafePause
from ._pause import Paused, calls_in


def hold_to_one_run(state: Any, approved: Sequence[Paused]) -> None:
    _refuse_copies(state)
    for context in {id(each.owner._context): each.owner._context for each in approved}.values():
        ids = {each.call.id for each in approved if each.owner._context is context}
        _refuse_second_starts(context, ids)


def _refuse_copies(state: Any) -> None:
    """Each stored copy of the state would run the approved calls once more."""

    def check(held: Any) -> None:
        if held._current_step is pause and calls_in(held) == calls:
            raise UnsafePause("this state holds an approval, so store it before `resolve`")

    class Resolved(type(state)):  # type: ignore[misc]
        def to_json(self, *args: Any, **kwargs: Any) -> Any:
            check(self)
            return super().to_json(*args, **kwargs)

        def __deepcopy__(self, memo: dict[int, Any]) -> Any:
            check(self)
            copied = memo[id(self)] = copy.copy(self)
            copied.__dict__ = copy.deepcopy(self.__dict__, memo)
            return copied

    pause, calls = state._current_step, calls_in(state)
    # Not on the instance, since the framework's own copies of a state share its attributes.
    state.__class__ = Resolved


def _refuse_second_starts(context: Any, ids: set[str]) -> None:
    """The framework looks for a repeat long before it marks the call, so two runs can both pass."""
    lock = threading.Lock()

    class StartsOnce(type(context)):  # type: ignore[misc]
        def _mark_tool_invocation_executed(self, raw_item: Any, **about: Any) -> Any:
            call_id = field_of(raw_item, "call_id")
            with lock:
                if call_id in ids and field_of(self._tool_invocations.get(call_id), "executed"):
                    raise UnsafePause("another run of this state has started the approved call")
                return super()._mark_tool_invocation_executed(raw_item, **about)

    context.__class__ = StartsOnce
