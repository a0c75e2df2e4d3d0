"""Answers a flow's `@human_feedback` step, at once or when a webhook comes."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from .._api import Api
from .._deliveries import exclusive
from .._json import dumps, same
from .._review import Asking, answer_of, ask, check_keys, details_of, event_approval, one_action
from .._runs import Progress, inherited
from .._steps import Steps, adrive, drive, either
from .._values import TYPE, show
from ..client import api_of
from ..errors import Changed, ClaimLost
from ..models import Approval, Event, Request
from ._flow_steps import Journal
from ._runs import check_running, watch_runs, while_running
from ._version import require_crewai

if TYPE_CHECKING:
    from typing_extensions import Unpack


class FlowFeedback:
    """A HumanFeedbackProvider. With a `callback_url` it pauses the flow instead of waiting.

    `refusal` is the outcome of an answer that is none of `emit`.
    """

    def __init__(self, *, refusal: str = "rejected", **options: Unpack[Asking]) -> None:
        require_crewai()
        check_keys(options, Asking)
        watch_runs()
        self._refusal, self._options = refusal, options

    def request_feedback(self, context: Any, flow: Any) -> str:
        options: Asking = {**self._options, "thread_id": context.flow_id}
        if "callback_url" not in options:
            with while_running(options) as watched:
                claim = drive(ask(watched, _request(context, context.method_output)))[1]
            check_running()
            return _feedback(flow, context, claim.decision(), self._refusal)

        from crewai.flow.async_feedback import HumanFeedbackPending

        approval = drive(_ask(context, options))
        pending = HumanFeedbackPending(context, callback_info={"approval_id": approval.id})
        vars(pending)["approval"] = approval
        raise pending

    def resume(self, flow_class: Any, event: Event | Approval | str, **from_pending: Any) -> Any:
        """Go on from a webhook. Returns None for one that is a duplicate, or has no answer yet."""
        return drive(_resume(flow_class, event, from_pending, self._options, self._refusal)).output


def start(flow: Any, inputs: dict[str, Any] | None = None) -> Progress:
    """Run a flow until a `FlowFeedback` with a `callback_url` pauses it, or to its end."""
    return _progress(flow.kickoff(inputs))


async def astart(flow: Any, inputs: dict[str, Any] | None = None) -> Progress:
    """`start`, for asyncio."""
    return _progress(await flow.kickoff_async(inputs))


def resume(
    flow_class: Any,
    event: Event | Approval | str,
    persistence: Any = None,
    **options: Unpack[Asking],
) -> Progress:
    """Go on from a webhook, an approval or its id, to the next pause or the end."""
    return drive(_resume(flow_class, event, {"persistence": persistence}, options))


async def aresume(
    flow_class: Any,
    event: Event | Approval | str,
    persistence: Any = None,
    **options: Unpack[Asking],
) -> Progress:
    """`resume`, for asyncio."""
    return await adrive(_resume(flow_class, event, {"persistence": persistence}, options))


def _resume(
    flow_class: Any,
    event: Event | Approval | str,
    from_pending: Mapping[str, Any],
    options: Asking,
    refusal: str = "rejected",
) -> Steps[Progress]:
    require_crewai()
    check_keys(options, Asking)
    approval = yield from event_approval(api_of(options.get("client")), event)
    if approval is None or approval.action_requests[0].get("kind") != "question":
        return Progress("ignored", reason="it names no question of this agent")
    if approval.status == "pending":
        return Progress("paused", approvals=[approval])
    with (yield from exclusive(approval.id)):
        return (yield from _act_on(flow_class, approval, from_pending, options, refusal))


def _act_on(
    flow_class: Any,
    approval: Approval,
    from_pending: Mapping[str, Any],
    options: Asking,
    refusal: str,
) -> Steps[Progress]:
    from crewai.flow.persistence.factory import default_flow_persistence
    from crewai_core.lock_store import lock

    api = api_of(options.get("client"))
    persistence = from_pending.get("persistence") or default_flow_persistence()
    # Two deliveries must not both take over a flow that broke off. Otherwise the claim decides.
    with lock(f"approvald:{flow_class.__qualname__}") if approval.is_spent else nullcontext():
        stored = persistence.load_pending_feedback(approval.thread_id)
        if approval.is_spent and not (stored and Journal(stored[1]).broke_off == approval.id):
            return Progress("ignored", reason="its answer has been used")
        # This raises if the webhook outran CrewAI's storing of the pause, so that it comes again.
        from_pending = {**from_pending, "persistence": persistence}
        flow = flow_class.from_pending(approval.thread_id, **from_pending)
        context = flow.pending_feedback
        journal = Journal(context)
        if approval.is_spent:
            journal.save(flow, broke_off=None)
    try:
        decision = yield from _decision(api, approval, context)
    except ClaimLost:
        return Progress("ignored", reason="its answer has been used")
    try:
        if approval.is_spent and journal.in_doubt:
            again = yield from _ask(context, {**inherited(approval), **options}, journal.warning())
            return Progress("paused", approvals=[again])
        feedback = _feedback(flow, context, decision, refusal)
        journal.follow(flow, feedback if context.emit else context.method_name)
        return _progress((yield from either(flow.resume, flow.resume_async, feedback)))
    except BaseException:
        journal.save(flow, broke_off=approval.id)
        raise


def _decision(api: Api, approval: Approval, context: Any) -> Steps[Mapping[str, Any]]:
    now = _request(context, _as_stored(context))["action_requests"][0]
    asked = approval.action_requests[0]
    if not all(same(now[key], asked.get(key)) for key in ("name", "question", "options")):
        raise Changed(f"the flow {approval.thread_id} is no longer at what was reviewed")
    if approval.is_spent:
        return approval.decisions[0]
    return (yield from api.claim(approval)).decision()


def _ask(context: Any, options: Asking, note: str | None = None) -> Steps[Approval]:
    request: Request = {**details_of(options), **_request(context, _as_stored(context), note)}
    approval = yield from api_of(options.get("client")).create(context.flow_id, **request)
    if on_ask := options.get("on_ask"):
        on_ask(approval)
    return approval


def _progress(output: Any) -> Progress:
    from crewai.flow.async_feedback import HumanFeedbackPending

    if not isinstance(output, HumanFeedbackPending):
        return Progress("done", output)
    approval = vars(output).get("approval")
    return Progress("paused", output, [approval] if approval else [])


def _feedback(flow: Any, context: Any, decision: Mapping[str, Any], refusal: str) -> str:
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


def _request(context: Any, output: Any, note: str | None = None) -> Request:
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
