"""Takes a thread from pause to pause: ask, wait, check, claim, resume."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .._json import digest
from .._review import details_of
from .._runs import Progress, already_used
from .._steps import Steps, emit, sleep
from .._values import show
from ..client import api_of
from ..errors import Changed, ClaimLost, NotJSON, NotReady, UnsafePause
from ..models import Approval, Claim
from ._claims import check_unmoved, content_of, settle
from ._lease import HEAD_START_SECONDS, Lease
from ._notes import Note
from ._options import Options
from ._outcomes import Outcomes
from ._pauses import IN_DOUBT, Breakpoint, Interrupt, Pause, Snapshot, Thread, stop_at
from ._trace import Trace


class Runner:
    def __init__(
        self,
        thread: Thread,
        options: Options,
        *,
        waits: bool,
        chunk_for: Callable[[Approval], Any] | None = None,
    ) -> None:
        self._thread, self._options, self._waits = thread, options, waits
        self._chunk_for = chunk_for
        self._api = api_of(options.get("client"))
        self._output: Any = None
        self._has_run = False
        self._paused_before: set[str | None] = set()  # LangCrew's ids for its calls.
        self._outcomes = Outcomes(self._api)
        self._lease, self._trigger_id = Lease(thread), ""
        self._safe_at = ""

    def start(self, input: Any) -> Steps[Progress]:
        at = yield from self._read(is_pick_up=True)
        is_command = type(input).__name__ == "Command"
        if is_command and (at.pauses or input.resume is not None):
            raise ValueError("a Command would take the thread past its pause with no approval")
        mark = _digest_of(input)
        if at.pauses and (input is None or mark == at.input_digest):
            return (yield from self._noting(self._pick_up(at)))
        # LangGraph drops a pause when it gets new input, so nobody should review that one.
        for pause in at.pauses:
            old = yield from self._api.current(self._thread.id, pause.id)
            if old and old.status == "pending":
                yield from self._api.withdraw(old, "The thread went on with new input.")
        self._thread.input_digest = mark
        yield from self._clear_note(at)
        self._output, self._has_run = (yield from self._thread.begin(input, Trace())), True
        return (yield from self._noting(self._carry_on((yield from self._read()))))

    def resume(self, trigger: Approval) -> Steps[Progress]:
        self._trigger_id = trigger.id
        if not trigger.is_spent:
            try:
                return (yield from self._act_on(trigger))
            except (Changed, ClaimLost):
                if self._lease.approval_id or not (yield from self._api.get(trigger)).is_spent:
                    raise
            yield from sleep(HEAD_START_SECONDS)  # Another delivery won, and may yet fail.
        if note := (yield from self._lease.take_over(trigger.id)):
            return (yield from self._noting(self._retry(note)))
        return already_used()

    def _act_on(self, trigger: Approval) -> Steps[Progress]:
        at = yield from self._read(is_pick_up=True)
        if not any(pause.is_under_review_in(trigger) for pause in at.pauses):
            return Progress("ignored", reason="the thread is no longer at that pause")
        self._thread.input_digest = at.input_digest
        # Only read: posting again would ask anew for one that another process has just claimed.
        approvals = []
        for pause in at.pauses:
            self._refuse_unsafe(pause)
            found = yield from self._api.current(self._thread.id, pause.id)
            if found is None or not pause.is_under_review_in(found):
                raise Changed(f"{pause.id} is paused too, with no approval; `start` asks for one")
            approvals.append(found)
        return (yield from self._noting(self._carry_on(at, approvals)))

    def _retry(self, note: Note) -> Steps[Progress]:
        self._safe_at = note.safe_at
        yield from self._lease.hold(self._trigger_id)
        at = yield from self._read(is_pick_up=True)
        at.note, self._output = note, at.values
        return (yield from self._pick_up(at))

    def _noting(self, steps: Steps[Progress]) -> Steps[Progress]:
        try:
            progress = yield from steps
        except GeneratorExit:
            self._lease.drop()
            raise
        except BaseException:
            yield from self._lease.release(has_failed=True, safe_at=self._safe_at)
            raise
        yield from self._lease.release(has_failed=False)
        return progress

    def _clear_note(self, at: Snapshot) -> Steps[None]:
        if at.note != Note():
            yield from self._thread.leave(Note())

    def _pick_up(self, at: Snapshot) -> Steps[Progress]:
        self._thread.input_digest = at.input_digest
        if at.pauses and at.note.safe_at == at.checkpoint_id:
            # If two went on, the second could pass a breakpoint that the first had stopped at.
            if not (self._lease.approval_id or (yield from self._thread.swap(at.note, Note()))):
                raise Changed(f"another call has just picked the thread {self._thread.id} up")
            trace = Trace()
            yield from self._run(self._thread.begin(None, trace), trace)
            at = yield from self._read()
        return (yield from self._carry_on(at))

    def _carry_on(self, at: Snapshot, approvals: list[Approval] | None = None) -> Steps[Progress]:
        while at.pauses:
            if approvals is None:
                approvals = []
                for pause in at.pauses:
                    approvals.append((yield from self._ask(pause)))
                # What a rule settles at once is called back too, and the two would race.
                if not self._waits and self._has_run and "callback_url" in self._options:
                    return Progress("paused", self._output, approvals)
            approvals, claims, failure = yield from settle(
                self._api, self._thread, at, approvals, self._options, waits=self._waits
            )
            if not claims:
                return Progress("paused", self._output, approvals)
            yield from self._answer(at, claims)
            if failure and not (self._waits and isinstance(failure, NotReady)):
                raise failure
            at, approvals = (yield from self._read()), None
        return Progress("done", self._output)

    def _read(self, *, is_pick_up: bool = False) -> Steps[Snapshot]:
        at = yield from self._thread.read()
        at.content = content_of(at)
        pauses: list[Pause] = []
        for pause in at.pauses:
            if isinstance(pause, Interrupt) and (
                pause.may_be_over or (is_pick_up and not pause.is_own)
            ):
                # A subagent that got its answer and then died is past this interrupt, which is
                # still listed. Resuming would run its tool whatever the new answer was.
                old = yield from self._api.current(self._thread.id, pause.id)
                if old and old.raw.get("claimed_at") and pause.is_under_review_in(old):
                    why = f"{IN_DOUBT} That run had claimed {old.id}."
                    pause = stop_at(
                        at.checkpoint_id, pause.node, "before", at.values, why, self._options
                    )
            if pause not in pauses:
                pauses.append(pause)
        # Breakpoints at one checkpoint would supersede each other under its id alone.
        ids = [pause.id for pause in pauses]
        at.pauses = [
            replace(pause, id=f"{pause.id}:{pause.stage}:{pause.node}")
            if isinstance(pause, Breakpoint) and ids.count(pause.id) > 1
            else pause
            for pause in pauses
        ]
        return at

    def _ask(self, pause: Pause) -> Steps[Approval]:
        self._refuse_unsafe(pause)
        if not self._has_run:
            old = yield from self._api.current(self._thread.id, pause.id)
            if old and pause.is_under_review_in(old):
                pause = pause.as_asked_in(old)
        request = details_of({**self._options, "context": self._options.get("note")})
        request.update(pause.request(self._options))
        approval = yield from self._api.create(self._thread.id, **request)
        if on_ask := self._options.get("on_ask"):
            on_ask(approval)
        if self._chunk_for:
            yield from emit(self._chunk_for(approval))
        return approval

    def _refuse_unsafe(self, pause: Pause) -> None:
        if not isinstance(pause, Interrupt) or pause.kind != "tool_interrupt_after":
            return
        call = pause.value.get("execution_id")
        if call in self._paused_before or not (self._waits and self._has_run):
            raise UnsafePause(
                "LangCrew drops the review of a result when the tool also paused before, and runs "
                "the tool again in a new process. Use approvald.langcrew.guard_tools instead."
            )

    def _answer(self, at: Snapshot, claims: list[Claim]) -> Steps[None]:
        if not self._lease.approval_id:
            yield from self._clear_note(at)
            if self._trigger_id:
                yield from self._lease.hold(self._trigger_id)
        yield from check_unmoved(self._thread, at)  # A claim can take as long as an outage does.
        for pause in at.pauses:
            if isinstance(pause, Interrupt) and pause.kind == "tool_interrupt_before":
                self._paused_before.add(pause.value.get("execution_id"))
        trace = self._outcomes.trace_for(at, claims)
        yield from self._run(self._thread.answer(at, claims, trace), trace)

    def _run(self, run: Steps[Any], trace: Trace) -> Steps[None]:
        self._safe_at = ""
        try:
            self._output, self._has_run = (yield from run), True
        except GeneratorExit:
            raise
        except BaseException:
            with suppress(Exception):  # The graph's own error is the one to raise.
                yield from self._outcomes.report(trace)
                now = yield from self._thread.read()
                if now.tasks and trace.may_go_on(now.tasks):
                    self._safe_at = now.checkpoint_id
            raise
        yield from self._outcomes.report(trace)


def _digest_of(input: Any) -> str:
    """Tells a process that is run again from a new message to the same thread."""
    try:
        return digest(show(input))
    except NotJSON:
        return digest(ascii(input))
