"""Reviews the final answer of a task that has `human_input=True`."""

from __future__ import annotations

from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from .._json import dumps
from .._review import Asking, answer_of, ask, check_keys, one_action, thread_of
from .._steps import Step, Steps, adrive, drive
from .._values import restore, show
from ..errors import ApprovaldError, NotApproved, ResultWithheld, UnsafePause
from ._runs import check_running, watch_runs, while_running
from ._version import require_crewai

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Latest:
    """The provider of threads that registered none: whichever was registered last."""

    provider: HumanInput

    def __getattr__(self, name: str) -> Any:
        return getattr(_Latest.provider, name)


_latest = _Latest()
_provider: ContextVar[Any] = ContextVar("approvald_human_input", default=_latest)


class HumanInput:
    """A HumanInputProvider. A response is feedback for another round, and a rejection raises."""

    def __init__(self, **options: Unpack[Asking]) -> None:
        require_crewai()
        check_keys(options, Asking)
        self._options = options

    def register(self) -> None:
        from crewai.core.providers import human_input

        watch_runs()
        # CrewAI's variable has no default, so any other thread would ask at the keyboard.
        _Latest.provider = self
        human_input._provider = _provider
        _provider.set(self)

    def setup_messages(self, context: Any) -> bool:
        if context._is_training_mode():
            raise _final(UnsafePause("training needs CrewAI's own provider, to record feedback"))
        return False

    def post_setup_messages(self, context: Any) -> None:
        pass

    def handle_feedback(self, formatted_answer: Any, context: Any) -> Any:
        return drive(self._go_round(formatted_answer, context))

    async def handle_feedback_async(self, formatted_answer: Any, context: Any) -> Any:
        return await adrive(self._go_round(formatted_answer, context))

    def _go_round(self, answer: Any, context: Any) -> Steps[Any]:
        options = self._options.copy()
        options["thread_id"] = thread_of(options)
        while True:
            try:
                with while_running(options) as watched:
                    feedback = yield from _review(answer, context.task, watched)
                check_running()
            except Exception as error:
                raise _final(error) from error
            if feedback is None:
                break
            context.messages.append(context._format_feedback_message(feedback))
            answer = yield Step(lambda: context._invoke_loop(), lambda: context._ainvoke_loop())
        # CrewAI would put any such result, even an earlier task's, in the reviewed answer's place.
        for result in context.agent.tools_results:
            result.pop("result_as_answer", None)
        context.ask_for_human_input = False
        return answer


def _review(answer: Any, task: Any, options: Asking) -> Steps[str | None]:
    """Return the reviewer's feedback, or None once the answer is accepted or edited in place."""
    action = {
        # An unnamed task goes by its description, which may be long and have line breaks.
        "name": " ".join(str(getattr(task, "name", None) or "task").split())[:100],
        "kind": "task",
        "stage": "after",
        "description": getattr(task, "description", None),
        "result": show(answer.output, "the answer"),
    }
    request = one_action(action, ["approve", "edit", "reject", "respond"])
    try:
        decision = (yield from ask(options, request))[1].decision()
    except NotApproved as error:
        raise ResultWithheld(error.message, error.approval) from None
    if decision["type"] == "respond":
        return _text(answer_of(decision))
    if decision["type"] != "approve":
        edited = decision.get("edited_result")
        is_text = isinstance(answer.output, str)
        answer.output = _text(edited) if is_text else restore(answer.output, edited)
        answer.text = _text(edited)
    return None


def _final(error: Exception) -> Exception:
    """The same error, but also of the one kind after which CrewAI does not run the task again."""
    from crewai.tools import tool_failure

    kind = type(error) if isinstance(error, ApprovaldError) else ApprovaldError
    bases = (kind, tool_failure.ToolExecutionFailedError)
    final: Exception = kind.__new__(type(kind.__name__, bases, {"__module__": kind.__module__}))
    failure = tool_failure.failure_from_exception(error)
    record = tool_failure.ToolFailureRecord(tool_name="human_input", failure=failure)
    final.args = error.args
    vars(final).update(vars(error), record=record)
    return final


def _text(value: Any) -> str:
    return value if isinstance(value, str) else dumps(value)
