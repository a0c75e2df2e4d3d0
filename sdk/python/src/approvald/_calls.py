"""Has a batch of tool calls reviewed as one approval, and hands out each approved call once."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from ._api import Api
from ._json import dumps, loads, same
from ._own_schemas import OwnSchema
from ._review import Asking, answer_of, ask, outcome_of, tell_model
from ._steps import Steps
from ._values import show
from .errors import Changed, NotApproved, NotJSON
from .models import Approval, Claim, DecisionType, Request

SUBAGENT_LABEL = "approvald.subagent"

_UNREADABLE = "[Not approved] The tool did not run. Its arguments are not one valid JSON object."


@dataclass(frozen=True)
class Call:
    """A tool call that waits. With `args` of None it is refused, and nobody is asked."""

    id: str
    name: str
    args: Mapping[str, Any] | None
    schema: Mapping[str, Any] | None = None
    allowed: Sequence[DecisionType] = ("approve", "edit", "reject", "respond")
    description: str | None = None
    subagent: str | None = None
    bare_name: str | None = None  # For a name such as `drafts.delete`, what follows the namespace.


def read_args(given: Any) -> dict[str, Any] | None:
    """Copy a model's arguments: an object, its JSON text, or nothing. None if they are neither."""
    try:
        args = loads(given.strip() or "{}") if isinstance(given, str) else given
        args = show({} if given is None else args)
    except NotJSON:
        return None
    return args if isinstance(args, dict) else None


@dataclass
class Verdict:
    """What was decided about one call. Only `approve` and `edit` have `args`, and may run."""

    call: Call
    type: DecisionType
    args: dict[str, Any] | None = None
    # For the model, in place of the tool's result: the refusal's text, or the response.
    reply: Any = None
    _claim: tuple[Api, Claim, int] | None = field(default=None, repr=False)
    _taken: threading.Lock = field(default_factory=threading.Lock, repr=False)

    @property
    def is_taken(self) -> bool:
        return self._taken.locked()

    @property
    def receipt(self) -> str | None:
        return self._claim[1].receipts[self._claim[2]] if self._claim else None

    @property
    def reply_text(self) -> str:
        return self.reply if isinstance(self.reply, str) else dumps(self.reply)

    def take(self, args: Any) -> bool:
        """Whether the tool may now run with these arguments. It is true once at most."""
        given = read_args(args)
        if self.args is None or given is None or not same(given, self.args):
            return False
        return self._taken.acquire(blocking=False)

    def report(self, error: BaseException | str | None = None) -> Steps[None]:
        """Say that the tool was called, and how it failed if it did."""
        if self._claim:
            api, claim, action = self._claim
            yield from api.try_report(claim, [{"action": action, **outcome_of(error)}])


def take(verdicts: Iterable[Verdict], call_id: str, name: str, args: Any) -> Verdict | None:
    """Spend the verdict that lets exactly this call run. With None, it must not run."""
    own = (v for v in verdicts if (v.call.id, v.call.name) == (call_id, name))
    return next((verdict for verdict in own if verdict.take(args)), None)


def review(options: Asking, calls: Sequence[Call]) -> Steps[list[Verdict]]:
    """Ask, wait and claim. There is one verdict for each call, in order."""
    request = request_for(calls, options)
    return verdicts_of(calls, (yield from ask(options, request)) if request else None)


def request_for(calls: Sequence[Call], options: Mapping[str, Any]) -> Request | None:
    """None if there is nothing to ask."""
    shown = _shown(calls)
    if not shown:
        return None
    labels = dict(options.get("labels", {}))
    if subagents := sorted({call.subagent for call in shown if call.subagent}):
        labels[SUBAGENT_LABEL] = ", ".join(subagents)
    return {
        "interrupt_id": secrets.token_hex(16),
        "labels": labels,
        "action_requests": [
            {
                "name": c.name,
                "bare_name": c.bare_name,
                "args": c.args,
                "tool_call_id": c.id,
                "description": c.description,
            }
            for c in shown
        ],
        "review_configs": [_config(call) for call in shown],
    }


def _config(call: Call) -> dict[str, Any]:
    """A schema that the service cannot take costs its call the edit, and spares the batch."""
    schema = OwnSchema(call.schema, is_checked=False) if call.schema else None
    return {"action_name": call.name, "allowed_decisions": call.allowed, "args_schema": schema}


def check_unchanged(calls: Sequence[Call], approval: Approval) -> None:
    seen = [[a.get("tool_call_id", ""), a["name"], a["args"]] for a in approval.action_requests]
    if not same([[call.id, call.name, call.args] for call in _shown(calls)], seen):
        raise Changed(f"the paused calls are not those of {approval.id}")


def verdicts_of(calls: Sequence[Call], claimed: tuple[Api, Claim] | None) -> list[Verdict]:
    """`claimed` answers `request_for(calls)`."""
    if claimed:
        check_unchanged(calls, claimed[1].approval)
    actions = iter(range(len(calls)))
    return [
        _verdict(call, *claimed, next(actions))
        if claimed and call.args is not None
        else Verdict(call, "reject", reply=_UNREADABLE)
        for call in calls
    ]


def _verdict(call: Call, api: Api, claim: Claim, action: int) -> Verdict:
    try:
        decision = claim.decision(action)
    except NotApproved as error:
        return Verdict(call, "reject", reply=tell_model(error))
    if decision["type"] == "respond":
        return Verdict(call, "respond", reply=answer_of(decision))
    args = call.args if decision["type"] == "approve" else decision["edited_action"]["args"]
    return Verdict(call, decision["type"], deepcopy(dict(args or {})), _claim=(api, claim, action))


def _shown(calls: Sequence[Call]) -> list[Call]:
    return [call for call in calls if call.args is not None]
