"""Decides what a webhook does to a paused flow."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from .._deliveries import HEAD_START_SECONDS, Wait, exclusive
from .._review import Asking, check_keys, event_approval
from .._runs import Progress, inherited
from .._steps import Steps, either, sleep
from ..client import api_of
from ..errors import ClaimLost
from ..models import Approval, Event
from ._flow_question import ask_later, decision_on, feedback_of
from ._flow_steps import Journal, working_copy_of
from ._version import require_crewai

_USED = Progress("ignored", reason="its answer has been used")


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
    from crewai_core.lock_store import lock

    api, persistence = api_of(options.get("client")), from_pending["persistence"]
    wait = Wait(approval.id, "`resume` with `ask_again=True`")
    while persistence.load_pending_feedback(working_copy_of(approval.id)):
        yield from wait.a_moment()
        approval = yield from api.get(approval)
    # Two deliveries must not both take over a flow that broke off. Otherwise the claim decides.
    with lock(f"approvald:{flow_class.__qualname__}") if approval.is_spent else nullcontext():
        if approval.is_spent and not _broke_off(approval, persistence):
            return _USED
        # This raises if the webhook outran CrewAI's storing of the pause, so that it comes again.
        flow = flow_class.from_pending(approval.thread_id, **from_pending)
        context = flow.pending_feedback
        journal = Journal(context)
        if approval.is_spent:
            journal.save(flow, broke_off=None)
    try:
        decision = yield from decision_on(api, approval, context)
    except ClaimLost:
        yield from sleep(HEAD_START_SECONDS)  # Another process won, and may yet fail.
        approval = yield from api.get(approval)
        return (yield from _act_on(flow_class, approval, from_pending, options, refusal))
    try:
        if approval.is_spent and journal.in_doubt:
            again = yield from ask_later(
                context, {**inherited(approval), **options}, journal.warning()
            )
            return Progress("paused", approvals=[again])
        feedback = feedback_of(flow, context, decision, refusal)
        journal.follow(flow, feedback if context.emit else context.method_name)
        journal.begin_work(flow, approval.id)
        return progress_of((yield from either(flow.resume, flow.resume_async, feedback)))
    except BaseException:
        journal.save(flow, broke_off=approval.id)
        raise
    finally:
        journal.end_work(flow)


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
        return _USED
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
