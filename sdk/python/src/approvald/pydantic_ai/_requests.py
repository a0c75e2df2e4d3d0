"""Reads DeferredToolRequests as calls, and spells their verdicts as DeferredToolResults."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

from pydantic_ai import DeferredToolRequests, DeferredToolResults, ToolApproved, ToolDenied
from pydantic_ai.exceptions import ToolFailed

from .._calls import Call, Verdict, read_args, review
from .._json import dumps
from .._review import Asking
from .._steps import Steps
from .._values import show
from ..errors import Changed, ClaimLost, NotJSON, UnsafePause

# The framework takes no edit of a call that has this in its metadata.
_THROUGH_A_GATE_TOOL = "pydantic_ai.gated_invocation"

Schemas = Mapping[str, Mapping[str, Any]]


def calls_of(
    requests: DeferredToolRequests, schemas: Schemas, subagent: str | None = None
) -> list[Call]:
    def read(part: Any, *allowed: Any) -> Call:
        metadata, description = requests.metadata.get(part.tool_call_id, {}), None
        with suppress(NotJSON):  # It only describes the call.
            description = dumps(show(metadata)) if metadata else None
        allowed = tuple(d for d in allowed if d != "edit" or _THROUGH_A_GATE_TOOL not in metadata)
        name, args = part.tool_name, read_args(part.args)
        schema = schemas.get(name) if "edit" in allowed else None
        return Call(part.tool_call_id, name, args, schema, allowed, description, subagent)

    calls = [read(part, "approve", "edit", "reject", "respond") for part in requests.approvals]
    calls += [read(part, "reject", "respond") for part in requests.calls]
    if len({call.id for call in calls}) < len(calls):
        raise UnsafePause("two deferred calls have one id, so one answer would decide both")
    return calls


class Results(DeferredToolResults):
    """The framework would run the approved calls again in each run that is given these."""

    def __init__(self, built: DeferredToolResults, verdicts: Sequence[Verdict]) -> None:
        vars(self).update(vars(built))
        self.verdicts, self._used = verdicts, threading.Lock()

    def to_tool_call_results(self) -> dict[str, Any]:
        if not self._used.acquire(blocking=False):
            raise ClaimLost("these results have been given to a run; resolve the requests again")
        return super().to_tool_call_results()


def results_of(requests: DeferredToolRequests, verdicts: Sequence[Verdict]) -> DeferredToolResults:
    approvals, external = verdicts[: len(requests.approvals)], verdicts[len(requests.approvals) :]
    return requests.build_results(
        approvals={verdict.call.id: _approval(verdict) for verdict in approvals},
        calls={
            v.call.id: v.reply if v.type == "respond" else ToolFailed(v.reply) for v in external
        },
    )


def _approval(verdict: Verdict) -> ToolApproved | ToolDenied:
    if verdict.args is None:
        return ToolDenied(verdict.reply_text)
    return ToolApproved(override_args=deepcopy(verdict.args) if verdict.type == "edit" else None)


def decide(
    requests: DeferredToolRequests, options: Asking, schemas: Schemas, subagent: str | None = None
) -> Steps[list[Verdict]]:
    calls = calls_of(requests, schemas, subagent)
    verdicts = yield from review(options, calls)
    if calls_of(requests, schemas, subagent) != calls:
        raise Changed("the deferred calls changed while they waited for approval")
    return verdicts
