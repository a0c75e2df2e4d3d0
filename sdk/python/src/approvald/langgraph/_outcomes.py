"""Keeps the claims that a thread has been given, and reports what came of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .._api import Api
from .._review import outcome_of
from .._steps import Steps
from ..models import Claim
from ._grants import Grant, grants_of, is_cancellation
from ._pauses import Breakpoint, Snapshot
from ._trace import Trace


class Outcomes:
    def __init__(self, api: Api) -> None:
        self._api = api
        # Approved calls that have not begun, or that have paused on their way.
        self._waiting: list[Grant] = []
        # The nodes that breakpoints have let through.
        self._nodes: list[tuple[str, Claim]] = []

    def trace_for(self, at: Snapshot, claims: Sequence[Claim]) -> Trace:
        pauses, grants, steps = {pause.id: pause for pause in at.pauses}, [], 1
        for claim in claims:
            pause = pauses[claim.approval.interrupt_id]
            if not isinstance(pause, Breakpoint):
                grants += grants_of(claim, pause.value)
                steps = 2  # A node that asks often leaves the act to the next one.
            elif pause.stage == "before":
                self._nodes.append((pause.node, claim))
        return Trace(steps, [*grants, *self._waiting])

    def report(self, trace: Trace) -> Steps[None]:
        waiting = [grant for grant in trace.grants if grant.approved and not grant.is_taken]
        # A model may give the id to another call in a later turn.
        self._waiting = [replace(grant, call_id=None) for grant in waiting]
        for grant in trace.grants:
            if grant.claim and grant.outcome:
                outcome = {"action": grant.action, **grant.outcome}
                yield from self._api.try_report(grant.claim, [outcome])
        nodes, self._nodes = self._nodes, []
        for node, claim in nodes:
            tasks = trace.runs_of(node)
            errors = (task.error for task in tasks if task.state == "failed")
            error = next((error for error in errors if not is_cancellation(error)), None)
            if error or {task.state for task in tasks} == {"done"}:
                yield from self._api.try_report(claim, [{"action": 0, **outcome_of(error)}])
