"""Ends the reviews of a run that has timed out, was cancelled or has failed.

CrewAI leaves such a run's threads going, and tells them nothing. So its entry points are wrapped,
to leave word in the context that those threads inherit.
"""

from __future__ import annotations

import functools
import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from .._api import Api
from .._review import Asking
from .._steps import Steps, adrive, drive
from ..client import api_of
from ..errors import Cancelled, ClaimLost
from ..models import Approval

Options = TypeVar("Options", bound=Asking)

_ENDED = "The run ended before the answer could be used."


class _Run:
    def __init__(self) -> None:
        self.has_ended = False
        self.open: dict[str, tuple[Api, Approval]] = {}

    def end(self) -> Steps[None]:
        self.has_ended = True
        for api, approval in list(self.open.values()):
            yield from api.withdraw(approval, _ENDED)


# Outermost first: a flow, the crew in its step, a task of that crew.
_runs: ContextVar[tuple[_Run, ...]] = ContextVar("approvald_crewai_runs", default=())
_wrapped: set[Callable[..., Any]] = set()
_wrapping = threading.Lock()


def watch_runs() -> None:
    from crewai import Agent, Crew, Flow

    entries = {
        Agent: ("_execute_with_timeout", "aexecute_task"),
        Crew: ("kickoff", "kickoff_async", "akickoff"),
        Flow: ("kickoff_async", "resume_async"),  # An agent's executor is a flow too.
    }
    with _wrapping:
        for owner, names in entries.items():
            for name in names:
                if (method := getattr(owner, name)) not in _wrapped:
                    _wrapped.add(watched := _watched(method))
                    setattr(owner, name, watched)


def _watched(method: Callable[..., Any]) -> Callable[..., Any]:
    def blocking(*args: Any, **kwargs: Any) -> Any:
        with _new_run() as run, _time_limit(run, getattr(args[0], "max_execution_time", None)):
            try:
                return method(*args, **kwargs)
            except BaseException:
                drive(run.end())
                raise

    async def awaitable(*args: Any, **kwargs: Any) -> Any:
        with _new_run() as run:
            try:
                return await method(*args, **kwargs)
            except BaseException:
                await adrive(run.end())
                raise

    return functools.wraps(method)(awaitable if inspect.iscoroutinefunction(method) else blocking)


@contextmanager
def _new_run() -> Iterator[_Run]:
    token = _runs.set((*_runs.get(), run := _Run()))
    try:
        yield run
    finally:
        _runs.reset(token)


@contextmanager
def _time_limit(run: _Run, seconds: float | None) -> Iterator[None]:
    """Older releases wait for a task that has timed out, and raise only once it is over."""
    timer = threading.Timer((seconds or 0) + 1, lambda: drive(run.end()))
    if seconds:
        timer.start()
    try:
        yield
    finally:
        timer.cancel()


def check_running() -> None:
    if any(run.has_ended for run in _runs.get()):
        raise Cancelled(_ENDED)


@contextmanager
def while_running(options: Options) -> Iterator[Options]:
    """Gives options whose approvals are withdrawn if the run ends first."""
    check_running()
    runs, asked = _runs.get(), []
    asking: Asking = options

    def on_ask(approval: Approval) -> None:
        asked.append(approval.id)
        for run in runs:
            run.open[approval.id] = api_of(asking.get("client")), approval
        check_running()
        if theirs := asking.get("on_ask"):
            theirs(approval)

    watched = options.copy()
    watched["on_ask"] = on_ask
    try:
        yield watched
    except ClaimLost:  # A withdrawal claims what it has cancelled.
        check_running()
        raise
    finally:
        for run in runs:
            for approval_id in asked:
                run.open.pop(approval_id, None)
