"""Holds a webhook back while an earlier delivery of it is still at work.

The service delivers again when a receiver is slow. If that delivery were ignored, the service would
stop, and a later failure of the first would strand the run.
"""

from __future__ import annotations

from contextlib import ExitStack

from ._http import Deadline
from ._steps import Steps, sleep
from .errors import ClaimLost

WAIT_SECONDS = 30.0

# By approval, the deliveries in this process.
_at_work: dict[str, ExitStack] = {}

_START_AGAIN = "`start` with no input"


def still_at_work(approval_id: str, recovery: str = _START_AGAIN) -> ClaimLost:
    return ClaimLost(
        f"an earlier delivery of {approval_id} has not finished. Answer with an error, so that the "
        f"webhook comes again. If its process died, {recovery} recovers the run."
    )


class Wait:
    """One delivery's wait for an earlier one, which ends in an error if that takes too long."""

    def __init__(self, approval_id: str, recovery: str = _START_AGAIN) -> None:
        self._error, self._deadline = still_at_work(approval_id, recovery), Deadline(WAIT_SECONDS)

    def a_moment(self) -> Steps[None]:
        if not self._deadline.left():
            raise self._error
        yield from sleep(0.2)


def exclusive(approval_id: str) -> Steps[ExitStack]:
    """Wait for this process's other deliveries. Later ones wait until the result is exited."""
    mine, wait = ExitStack(), Wait(approval_id)
    while _at_work.setdefault(approval_id, mine) is not mine:
        yield from wait.a_moment()
    mine.callback(_at_work.pop, approval_id, None)
    return mine
