"""The tool calls that a claimed approval lets run, or forbids, and what came of each."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from .._json import digest
from .._review import outcome_of
from ..errors import NotJSON
from ..models import Claim
from ._batch import CALL_IDS


@dataclass
class Grant:
    name: str
    # Known only where LangChain's middleware asked. The call must then run as approved or not at
    # all. A tool that asks for itself has already begun, with the model's arguments.
    call_id: str | None
    # Digests of the arguments as asked, and as they may run. A refused call has no second one.
    asked: str
    approved: str | None
    claim: Claim | None = field(default=None, repr=False)
    action: int = 0
    is_taken: bool = False
    outcome: dict[str, str] | None = None

    def end(self, error: object = None) -> None:
        self.outcome = outcome_of(error)


def is_cancellation(error: object) -> bool:
    """Work that was cancelled may yet finish in its thread. A server sends only an error's name."""
    if isinstance(error, BaseException):
        return not isinstance(error, Exception)
    return "CancelledError" in str(error)


def grants_of(claim: Claim, value: Any) -> list[Grant]:
    """`value` is that of the interrupt which the claim answers."""
    approval, grants = claim.approval, []
    ids = value.get(CALL_IDS) if isinstance(value, Mapping) else None
    if approval.dialect == "langchain-per-call":
        ids = [value.get("tool_call_id")]
    for at, action in enumerate(approval.action_requests):
        if action.get("kind", "tool") != "tool" or "stage" in action:
            continue
        decision = approval.decisions[at] if approval.status == "decided" else {}
        may_run = decision.get("type") in ("approve", "edit")
        approved = digest(decision.get("edited_action", action)["args"]) if may_run else None
        call_id = ids[at] if ids else None
        grants.append(Grant(action["name"], call_id, digest(action["args"]), approved, claim, at))
    return grants


def unused(grants: Iterable[Grant], name: str, call_id: str | None) -> list[Grant]:
    return [
        grant
        for grant in grants
        if grant.approved and not grant.is_taken
        if grant.name == name and grant.call_id in (None, call_id)
    ]


def digest_of(args: Any) -> str:
    """Arguments that JSON cannot hold are nobody's approved ones."""
    try:
        return digest(args)
    except NotJSON:
        return ""
