"""Waits for the answers to pauses that are open together, and claims them."""

from __future__ import annotations

from .._api import Api
from .._http import Deadline, backoff
from .._json import digest
from .._steps import Steps, sleep
from ..errors import ApprovaldError, Changed, NotReady
from ..models import Approval, Claim, refusal
from ._options import Options
from ._pauses import Breakpoint, Interrupt, Snapshot, Thread


def settle(
    api: Api,
    thread: Thread,
    at: Snapshot,
    approvals: list[Approval],
    options: Options,
    *,
    waits: bool,
) -> Steps[tuple[list[Approval], list[Claim], ApprovaldError | None]]:
    """Claim nothing until every answer is ready, and the thread is where it was."""
    deadline, delays = Deadline(options.get("timeout")), backoff()
    while True:
        for approval in approvals:
            if approval.next not in ("wait", "resume"):
                raise refusal(approval)
        if waiting := next((a for a in approvals if a.next == "wait"), None):
            if not waits:
                return approvals, [], None
            yield from api.wait(waiting, timeout=deadline.left())
        else:
            yield from check_unmoved(thread, at)
            try:
                return (approvals, *(yield from _claim_all(api, at, approvals, deadline)))
            except NotReady:
                if not waits:
                    raise
                yield from sleep(next(delays))
        # An earlier one may have been revoked or frozen during the wait.
        for index, approval in enumerate(approvals):
            approvals[index] = yield from api.get(approval)


def _claim_all(
    api: Api, at: Snapshot, approvals: list[Approval], deadline: Deadline
) -> Steps[tuple[list[Claim], ApprovaldError | None]]:
    # Every process claims in the same order, so the one that wins the first wins them all.
    first, *others = sorted(approvals, key=lambda approval: approval.id)
    claims = [(yield from api.claim(first))]
    has_breakpoint = any(isinstance(pause, Breakpoint) for pause in at.pauses)
    for approval in others:
        if has_breakpoint:  # It cannot be passed in part.
            claims.append((yield from api.wait_and_claim(approval, deadline)))
            continue
        try:
            claims.append((yield from api.claim(approval)))
        except ApprovaldError as failure:
            return claims, failure  # Those already spent are used, and the rest stay paused.
    return claims, None


def check_unmoved(thread: Thread, at: Snapshot) -> Steps[None]:
    now = yield from thread.read()
    if now.checkpoint_id != at.checkpoint_id or content_of(now) != at.content:
        raise Changed(f"the thread {thread.id} changed while it waited for approval")


def content_of(at: Snapshot) -> list[str]:
    return sorted(
        pause.fingerprint() if isinstance(pause, Interrupt) else digest([pause.id, pause.state])
        for pause in at.pauses
    )
