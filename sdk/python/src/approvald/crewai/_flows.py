"""Answers a flow's `@human_feedback` step, at once or when a webhook comes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._review import Asking, ask, check_keys
from .._runs import Progress
from .._steps import adrive, drive
from ..models import Approval, Event
from ._flow_question import ask_later, feedback_of, request_of
from ._flow_resume import progress_of, resume_flow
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
                claim = drive(ask(watched, request_of(context, context.method_output)))[1]
            check_running()
            return feedback_of(flow, context, claim.decision(), self._refusal)

        from crewai.flow.async_feedback import HumanFeedbackPending

        approval = drive(ask_later(context, options))
        pending = HumanFeedbackPending(context, callback_info={"approval_id": approval.id})
        vars(pending)["approval"] = approval
        raise pending

    def resume(self, flow_class: Any, event: Event | Approval | str, **from_pending: Any) -> Any:
        """Go on from a webhook. Returns None for one that is a duplicate, or has no answer yet."""
        return drive(
            resume_flow(flow_class, event, from_pending, self._options, self._refusal)
        ).output


def start(flow: Any, inputs: dict[str, Any] | None = None) -> Progress:
    """Run a flow until a `FlowFeedback` with a `callback_url` pauses it, or to its end."""
    return progress_of(flow.kickoff(inputs))


async def astart(flow: Any, inputs: dict[str, Any] | None = None) -> Progress:
    """`start`, for asyncio."""
    return progress_of(await flow.kickoff_async(inputs))


def resume(
    flow_class: Any,
    event: Event | Approval | str,
    persistence: Any = None,
    *,
    ask_again: bool = False,
    **options: Unpack[Asking],
) -> Progress:
    """Go on from a webhook, an approval or its id, to the next pause or the end.

    `ask_again` says that the process which claimed the answer has died.
    """
    given = {"persistence": persistence}
    return drive(resume_flow(flow_class, event, given, options, ask_again=ask_again))


async def aresume(
    flow_class: Any,
    event: Event | Approval | str,
    persistence: Any = None,
    *,
    ask_again: bool = False,
    **options: Unpack[Asking],
) -> Progress:
    """`resume`, for asyncio."""
    given = {"persistence": persistence}
    return await adrive(resume_flow(flow_class, event, given, options, ask_again=ask_again))
