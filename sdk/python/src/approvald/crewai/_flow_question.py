"""Puts a flow's `@human_feedback` step as a question, and reads its answer."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from .._api import Api
from .._json import dumps, same
from .._review import Asking, answer_of, details_of, one_action
from .._steps import Steps
from .._values import TYPE, show
from ..client import api_of
from ..errors import Changed
from ..models import Approval, Request


def decision_on(api: Api, approval: Approval, context: Any) -> Steps[Mapping[str, Any]]:
    now = request_of(context, _as_stored(context))["action_requests"][0]
    asked = approval.action_requests[0]
    if not all(same(now[key], asked.get(key)) for key in ("name", "question", "options")):
        raise Changed(f"the flow {approval.thread_id} is no longer at what was reviewed")
    if approval.is_spent:
        return approval.decisions[0]
    return (yield from api.claim(approval)).decision()


def ask_later(context: Any, options: Asking, note: str | None = None) -> Steps[Approval]:
    request: Request = {**details_of(options), **request_of(context, _as_stored(context), note)}
    approval = yield from api_of(options.get("client")).create(context.flow_id, **request)
    if on_ask := options.get("on_ask"):
        on_ask(approval)
    return approval


def feedback_of(flow: Any, context: Any, decision: Mapping[str, Any], refusal: str) -> str:
    answer = answer_of(decision)
    text = answer if isinstance(answer, str) else dumps(answer)
    if not context.emit:
        return text
    _take_literally(flow, context.method_name)
    return text if text in context.emit else refusal


def _take_literally(flow: Any, step: str) -> None:
    """CrewAI has a model pick the outcome, unless the feedback is blank and there is a default."""
    finalize = flow._finalize_human_feedback
    if step in (steps := getattr(finalize, "steps", ())):
        return

    async def literally(**given: Any) -> Any:
        if given["method_name"] != step:
            return await finalize(**given)
        outcome = given["raw_feedback"]
        result = await finalize(**given | {"raw_feedback": "", "default_outcome": outcome})
        result.feedback = outcome
        return result

    vars(literally)["steps"] = (*steps, step)
    flow._finalize_human_feedback = literally


def request_of(context: Any, output: Any, note: str | None = None) -> Request:
    action = {
        "name": context.method_name,
        "kind": "question",
        "description": note,
        "question": {"message": context.message, "output": _untyped(show(output, "the output"))},
        "options": list(context.emit or ()) or None,
    }
    return {"interrupt_id": context.method_name, **one_action(action, ["respond"])}


def _as_stored(context: Any) -> Any:
    """A paused flow goes on with what CrewAI stored, in which a date or a model is plain data."""
    return json.loads(json.dumps(context.to_dict()["method_output"]))


def _untyped(shown: Any) -> Any:
    if isinstance(shown, dict):
        return {key: _untyped(value) for key, value in shown.items() if key != TYPE}
    return [_untyped(item) for item in shown] if isinstance(shown, list) else shown
