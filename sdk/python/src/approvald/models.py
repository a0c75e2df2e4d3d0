"""What the service returns, and what may be said when asking."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NoReturn, TypedDict

from ._approval import Approval as Approval
from .errors import ApprovaldError, Cancelled, ClaimLost, Expired, Rejected

DecisionType = Literal["approve", "edit", "reject", "respond"]


@dataclass(frozen=True)
class Claim:
    """The right to act on an answer, once. It lives and dies with this process."""

    approval: Approval
    _holder: str = field(repr=False)

    @property
    def resume(self) -> Any:
        """The answer, in the framework's own spelling."""
        return self.approval.raw["resume"]

    @property
    def receipts(self) -> list[str | None]:
        return list(self.approval.raw.get("receipts", []))

    def decision(self, action: int = 0) -> dict[str, Any]:
        """Return an approval, an edit or a response. Raise NotApproved for anything else."""
        approval = self.approval
        # A revoked or stale approval still lists the decisions that no longer hold.
        if approval.status != "decided" or approval.decisions[action]["type"] == "reject":
            raise refusal(approval, action)
        return approval.decisions[action]

    def __reduce__(self) -> NoReturn:
        raise TypeError("a claim must not be stored: whoever loaded it could run the tool again")


def refusal(approval: Approval, action: int = 0) -> ApprovaldError:
    """The error that says why a closed approval lets nothing run."""
    raw = approval.raw
    if approval.is_spent and approval.next != "resume":
        return ClaimLost(f"{approval.id} is already claimed, superseded or erased")
    if approval.status == "decided":
        message = approval.decisions[action].get("message")
        return Rejected(message or "A reviewer rejected this. Do not retry it.", approval)
    if approval.status == "expired":
        return Expired("The request for approval expired before anyone decided.", approval)
    if approval.status == "stale":
        return Expired("The decision expired before it was used.", approval)
    reason = raw.get("revoke_reason") or raw.get("cancel_reason")
    said = f" Reason: {reason}" if reason else ""
    return Cancelled(f"The approval was {approval.status}.{said}", approval)


@dataclass(frozen=True)
class Thread:
    """All of a thread's approvals, oldest first, and the ids of the pending ones."""

    thread_id: str
    approvals: list[Approval]
    open: list[str]


@dataclass(frozen=True)
class Event:
    """A verified webhook. It says where to look; only a claim says what to do."""

    id: str
    type: str
    timestamp: str
    data: dict[str, Any] = field(repr=False)

    @property
    def approval(self) -> Approval:
        return Approval.from_json(self.data)


class Details(TypedDict, total=False):
    """The optional fields of any request."""

    expires_in: int
    valid_for: int
    requested_for: str
    labels: Mapping[str, str]
    metadata: Any
    context: str
    callback_url: str


class Request(Details, total=False):
    """Give `interrupt`, or else `interrupt_id` with `action_requests` and `review_configs`."""

    interrupt: Any
    interrupt_id: str
    action_requests: Sequence[Mapping[str, Any]]
    review_configs: Sequence[Mapping[str, Any]]
    options: Sequence[Any]
    response_schema: Mapping[str, Any]
    approve_value: Any
    reject_value: Any
    dialect: str


class GrantTerms(TypedDict, total=False):
    """What goes with approving. `{}` grants the same call, in this thread, for an hour."""

    covers: str
    scope: str
    seconds: int
    uses: int
    waiting: bool


class Filters(TypedDict, total=False):
    status: str | Sequence[str]
    thread_id: str
    agent: str
    tool: str
    labels: Mapping[str, str]
    execution: str
    flagged: bool
    created_after: str
    created_before: str
    order: Literal["asc", "desc"]


OnAsk = Callable[[Approval], object]
