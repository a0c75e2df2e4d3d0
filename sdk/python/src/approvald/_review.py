"""Has one action reviewed. The guard and the adapters share this."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any, cast, get_args

from ._api import Api
from ._http import segment
from ._steps import Steps
from ._values import restore, show
from .client import AsyncClient, Client, api_of
from .errors import NotApproved, ResultWithheld
from .models import Approval, Claim, DecisionType, Details, Event, OnAsk, Request


class Asking(Details, total=False):
    """How to ask: a request's optional fields, and these."""

    client: Client | AsyncClient
    thread_id: str | Callable[[], str | None]
    timeout: float
    on_ask: OnAsk


def outcome_of(error: object) -> dict[str, str]:
    """What to report of a call that ended with this error, or with None."""
    if error is None:
        return {"status": "succeeded"}
    return {"status": "failed", "detail": ascii(error)[:2000]}


def mcp_error_in(result: Any) -> str | None:
    """An MCP client returns a tool's error. Version 2 of that SDK renamed the field."""
    has_failed = getattr(result, "is_error", None) or getattr(result, "isError", None)
    return "The MCP tool returned an error." if has_failed else None


def check_keys(options: Mapping[str, Any], known: Any) -> None:
    """A misspelt option, such as `requested_for`, would otherwise weaken the review unnoticed."""
    if unknown := sorted(set(options) - set(known.__annotations__)):
        raise TypeError(f"unknown options {unknown}; choose from {sorted(known.__annotations__)}")


def check_decisions(allowed: Sequence[str], possible: Sequence[str] = ()) -> list[str]:
    possible = possible or get_args(DecisionType)
    if not allowed or not set(allowed) <= set(possible):
        raise ValueError(f"allowed_decisions must be some of {list(possible)}, and is {allowed!r}")
    return list(allowed)


def details_of(options: Mapping[str, Any]) -> Request:
    return cast(Request, {k: v for k, v in options.items() if k in Details.__annotations__})


def thread_of(options: Asking) -> str:
    thread_id = options.get("thread_id")
    return str((thread_id() if callable(thread_id) else thread_id) or secrets.token_hex(16))


def one_action(
    action: Mapping[str, Any], allowed: Sequence[str], schema: Mapping[str, Any] | None = None
) -> Request:
    config = {"action_name": action["name"], "allowed_decisions": allowed, "args_schema": schema}
    return {"action_requests": [action], "review_configs": [config]}


def ask(options: Asking, request: Request, *, withdraw: bool = True) -> Steps[tuple[Api, Claim]]:
    api = api_of(options.get("client"))
    whole: Request = {**details_of(options), **request}
    if "action_requests" in whole:
        # Two calls that look alike are still two calls, and each needs its own approval.
        whole.setdefault("interrupt_id", secrets.token_hex(16))
    claim = yield from api.ask(
        thread_of(options),
        timeout=options.get("timeout"),
        on_ask=options.get("on_ask"),
        withdraw=withdraw,
        **whole,
    )
    return api, claim


def review_result(options: Asking, name: str, args: Mapping[str, Any], result: Any) -> Steps[Any]:
    """Return the result once it is accepted, or the reviewer's replacement."""
    shown = show(result, "the result")
    kept = deepcopy(result)
    action = {"name": name, "args": args, "stage": "after", "result": shown}
    _, claim = yield from ask(options, one_action(action, ["approve", "edit", "reject"]))
    try:
        decision = claim.decision()
    except NotApproved as error:
        raise ResultWithheld(error.message, error.approval) from None
    if decision["type"] == "approve":
        return kept
    edited = decision.get("edited_result")
    # A sentence in place of a structure is a replacement, and not an edit of its fields.
    is_alike = isinstance(edited, type(shown)) or not isinstance(shown, dict | list)
    return restore(kept, edited, "the result") if is_alike else edited


def tell_model(error: NotApproved) -> str:
    """A model reads this as the tool's output, so it must say what it is."""
    if isinstance(error, ResultWithheld):
        return f"[Result withheld] The call ran, and its result was not accepted. {error.message}"
    return f"[Not approved] The tool did not run. {error.message}"


def answer_of(decision: Mapping[str, Any]) -> Any:
    return decision["value"] if decision.get("value") is not None else decision["message"]


def event_approval(api: Api, event: Event | Approval | str) -> Steps[Approval | None]:
    """Read what a webhook names afresh, with our own key. It may be late, or another agent's."""
    if isinstance(event, Event):
        if not event.type.startswith("approval."):
            return None
        event = event.approval
    approval_id = event if isinstance(event, str) else event.id
    return (yield from api.find(f"/v1/approvals/{segment(approval_id)}"))
