"""Decides what a webhook does to a paused flow."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from .._api import Api
from .._deliveries import Wait, exclusive
from .._review import Asking, check_keys, event_approval
from .._runs import Progress, already_used, inherited
from .._steps import Steps, either
from ..client import api_of
from ..errors import ClaimLost
from ..models import Approval, Event
from ._flow_question import ask_later, decision_on, feedback_of
from ._flow_steps import Journal, working_copy_of
from ._version import require_crewai


def resume_flow(
    flow_class: Any,
    event: Event | Approval | str,
    from_pending: Mapping[str, Any],
    options: Asking,
    refusal: str = "rejected",
    *,
    ask_again: bool = False,
) -> Steps[Progress]:
    require_crewai()
    check_keys(options, Asking)
    from crewai.flow.persistence.factory import default_flow_persistence

    approval = yield from event_approval(api_of(options.get("client")), event)
    if approval is None or approval.action_requests[0].get("kind") != "question":
        return Progress("ignored", reason="it names no question of this agent")
    if approval.status == "pending":
        return Progress("paused", approvals=[approval])
    persistence = from_pending.get("persistence") or default_flow_persistence()
    with (yield from exclusive(approval.id)):
        if ask_again and approval.is_spent and not _broke_off(approval, persistence):
            return (yield from _recover(approval, persistence, options))
        from_pending = {**from_pending, "persistence": persistence}
        return (yield from _act_on(flow_class, approval, from_pending, options, refusal))


def _act_on(
    flow_class: Any,
    approval: Approval,
    from_pending: Mapping[str, Any],
    options: Asking,
    refusal: str,
) -> Steps[Progress]:
    api = api_of(options.get("client"))
    approval, flow = yield from _take_turn(api, flow_class, approval, from_pending)
    if flow is None:
        return already_used()
    context = flow.pending_feedback
    journal = Journal(context)
    try:
        decision = yield from decision_on(api, approval, context)
    except ClaimLost:  # Another process won, and may yet fail.
        approval = yield from api.get(approval)
        return (yield from _act_on(flow_class, approval, from_pending, options, refusal))
    try:
        if approval.is_spent and (warning := journal.warning()):
            again = yield from ask_later(context, {**inherited(approval), **options}, warning)
            return Progress("paused", approvals=[again])
        feedback = feedback_of(flow, context, decision, refusal)
        journal.follow(flow, feedback if context.emit else context.method_name)
        journal.begin_work(flow, approval.id)
        output = yield from either(flow.resume, flow.resume_async, feedback)
    except BaseException:
        journal.save(flow, broke_off=approval.id)  # If this raises, the working copy must stay.
        journal.end_work(flow)
        raise
    journal.end_work(flow)
    return progress_of(output)


def _take_turn(
    api: Api, flow_class: Any, approval: Approval, from_pending: Mapping[str, Any]
) -> Steps[tuple[Approval, Any]]:
    """Wait for earlier deliveries, and load the flow unless they have left nothing to do."""
    from crewai_core.lock_store import lock

    persistence = from_pending["persistence"]
    wait = Wait(approval.id, "`resume` with `ask_again=True`")
    while (stage := (yield from _stage_of(api, approval, persistence))) != "over":
        if stage == "unclaimed":
            # This raises if the webhook outran CrewAI's storing of the pause, and it comes again.
            return approval, flow_class.from_pending(approval.thread_id, **from_pending)
        if stage == "broke off":
            with lock(f"approvald:{flow_class.__qualname__}"):  # Only one may take it over.
                if _broke_off(approval, persistence):
                    flow = flow_class.from_pending(approval.thread_id, **from_pending)
                    Journal(flow.pending_feedback).save(flow, broke_off=None)
                    return approval, flow
        yield from wait.a_moment()
        approval = yield from api.get(approval)
    return approval, None


def _stage_of(
    api: Api, approval: Approval, persistence: Any
) -> Steps[Literal["unclaimed", "at work", "broke off", "over"]]:
    # The pause goes only once the working copy is there, and is back before that goes.
    stored = persistence.load_pending_feedback(approval.thread_id)
    if persistence.load_pending_feedback(working_copy_of(approval.id)):
        return "at work"
    if not approval.is_spent:
        return "unclaimed"
    if not (stored := stored or persistence.load_pending_feedback(approval.thread_id)):
        return "over"
    if Journal(stored[1]).broke_off == approval.id:
        return "broke off"
    if approval.raw.get("claimed_at") and stored[1].method_name == approval.interrupt_id:
        # It has not made its working copy yet, unless a loop has brought the flow back here.
        latest = yield from api.current(approval.thread_id, approval.interrupt_id)
        if latest and latest.id == approval.id:
            return "at work"
    return "over"


def _broke_off(approval: Approval, persistence: Any) -> bool:
    stored = persistence.load_pending_feedback(approval.thread_id)
    return bool(stored) and Journal(stored[1]).broke_off == approval.id


def _recover(approval: Approval, persistence: Any, options: Asking) -> Steps[Progress]:
    """The process may have died before CrewAI forgot the pause, or after it stored the next."""
    working_copy, note = working_copy_of(approval.id), None
    stored = persistence.load_pending_feedback(approval.thread_id)
    if not stored and (stored := persistence.load_pending_feedback(working_copy)):
        persistence.save_pending_feedback(approval.thread_id, stored[1], stored[0])
    if not stored:
        return already_used()
    if Journal(stored[1]).has_begun:
        note = "This was answered before, and the flow broke off. A later step may have acted."
    persistence.clear_pending_feedback(working_copy)
    again = yield from ask_later(stored[1], {**inherited(approval), **options}, note)
    return Progress("paused", approvals=[again])


def progress_of(output: Any) -> Progress:
    from crewai.flow.async_feedback import HumanFeedbackPending

    if not isinstance(output, HumanFeedbackPending):
        return Progress("done", output)
    approval = vars(output).get("approval")
    return Progress("paused", output, [approval] if approval else [])
