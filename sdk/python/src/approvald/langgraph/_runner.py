"""Takes a thread from pause to pause: ask, wait, check, claim, resume."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any

from .._http import Deadline, backoff
from .._json import digest
from .._review import details_of
from .._runs import Progress
from .._steps import Steps, sleep
from .._values import show
from ..client import api_of
from ..errors import ApprovaldError, Changed, NotJSON, NotReady, UnsafePause
from ..models import Approval, Claim, refusal
from ._options import Options
from ._outcomes import Expected, expect
from ._pauses import IN_DOUBT, Breakpoint, Interrupt, Pause, Snapshot, Thread, stop_at


class Runner:
    def __init__(self, thread: Thread, options: Options, *, waits: bool) -> None:
        self._thread, self._options, self._waits = thread, options, waits
        self._api = api_of(options.get("client"))
        self._output: Any = None
        self._has_run = False
        self._answered: set[str] = set()
        self._expected: list[Expected] = []

    def start(self, input: Any) -> Steps[Progress]:
        at = yield from self._read(is_pick_up=True)
        is_command = type(input).__name__ == "Command"
        if is_command and (at.pauses or input.resume is not None):
            raise ValueError("a Command would take the thread past its pause with no approval")
        mark = _digest_of(input)
        if at.pauses and (input is None or mark == at.input_digest):
            self._thread.input_digest = at.input_digest
        else:
            # LangGraph drops a pause when it gets new input, so nobody should review that one.
            for pause in at.pauses:
                old = yield from self._api.current(self._thread.id, pause.id)
                if old and old.status == "pending":
                    yield from self._api.withdraw(old, "The thread went on with new input.")
            self._thread.input_digest = mark
            self._output, self._has_run = (yield from self._thread.begin(input)), True
            at = yield from self._read()
        return (yield from self._carry_on(at))

    def resume(self, trigger: Approval) -> Steps[Progress]:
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
        return (yield from self._carry_on(at, approvals))

    def _carry_on(self, at: Snapshot, approvals: list[Approval] | None = None) -> Steps[Progress]:
        while at.pauses:
            if approvals is None:
                approvals = []
                for pause in at.pauses:
                    approvals.append((yield from self._ask(pause)))
                # What a rule settles at once is called back too, and the two would race.
                if not self._waits and self._has_run and "callback_url" in self._options:
                    return Progress("paused", self._output, approvals)
            approvals, claims, failure = yield from self._settle(at, approvals)
            if not claims:
                return Progress("paused", self._output, approvals)
            yield from self._answer(at, claims)
            if failure and not (self._waits and isinstance(failure, NotReady)):
                raise failure
            at, approvals = (yield from self._read()), None
        return Progress("done", self._output)

    def _read(self, *, is_pick_up: bool = False) -> Steps[Snapshot]:
        at = yield from self._thread.read()
        at.content = _content(at)
        pauses: list[Pause] = []
        for pause in at.pauses:
            if isinstance(pause, Interrupt) and (
                pause.may_be_over or (is_pick_up and (pause.has_answers or not pause.is_own))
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
        request = details_of({**self._options, "context": self._options.get("note")})
        request.update(pause.request(self._options))
        approval = yield from self._api.create(self._thread.id, **request)
        if on_ask := self._options.get("on_ask"):
            on_ask(approval)
        return approval

    def _refuse_unsafe(self, pause: Pause) -> None:
        is_result = isinstance(pause, Interrupt) and pause.kind == "tool_interrupt_after"
        if is_result and (pause.id in self._answered or not (self._waits and self._has_run)):
            raise UnsafePause(
                "LangCrew drops the review of a result when the tool also paused before, and runs "
                "the tool again in a new process. Use approvald.langcrew.guard_tools instead."
            )

    def _settle(
        self, at: Snapshot, approvals: list[Approval]
    ) -> Steps[tuple[list[Approval], list[Claim], ApprovaldError | None]]:
        """Claim nothing until every answer is ready, and the thread is where it was."""
        deadline, delays = Deadline(self._options.get("timeout")), backoff()
        while True:
            for approval in approvals:
                if approval.next not in ("wait", "resume"):
                    raise refusal(approval)
            if waiting := next((a for a in approvals if a.next == "wait"), None):
                if not self._waits:
                    return approvals, [], None
                yield from self._api.wait(waiting, timeout=deadline.left())
            else:
                yield from self._check_unmoved(at)
                try:
                    return (approvals, *(yield from self._claim_all(at, approvals, deadline)))
                except NotReady:
                    if not self._waits:
                        raise
                    yield from sleep(next(delays))
            # An earlier one may have been revoked or frozen during the wait.
            for index, approval in enumerate(approvals):
                approvals[index] = yield from self._api.get(approval)

    def _claim_all(
        self, at: Snapshot, approvals: list[Approval], deadline: Deadline
    ) -> Steps[tuple[list[Claim], ApprovaldError | None]]:
        # Every process claims in the same order, so the one that wins the first wins them all.
        first, *others = sorted(approvals, key=lambda approval: approval.id)
        claims = [(yield from self._api.claim(first))]
        has_breakpoint = any(isinstance(pause, Breakpoint) for pause in at.pauses)
        for approval in others:
            if has_breakpoint:  # It cannot be passed in part.
                claims.append((yield from self._api.wait_and_claim(approval, deadline)))
                continue
            try:
                claims.append((yield from self._api.claim(approval)))
            except ApprovaldError as failure:
                return claims, failure  # Those already spent are used, and the rest stay paused.
        return claims, None

    def _check_unmoved(self, at: Snapshot) -> Steps[None]:
        now = yield from self._thread.read()
        if now.checkpoint_id != at.checkpoint_id or _content(now) != at.content:
            raise Changed(f"the thread {self._thread.id} changed while it waited for approval")

    def _answer(self, at: Snapshot, claims: list[Claim]) -> Steps[None]:
        yield from self._check_unmoved(at)  # A claim can take as long as an outage does.
        own = {p.id for p in at.pauses if isinstance(p, Interrupt) and p.is_own}
        for claim in claims:
            self._answered.add(claim.approval.interrupt_id)
            if claim.approval.interrupt_id in own and (calls := expect(claim, at.values)):
                self._expected.append(calls)
        try:
            self._output, self._has_run = (yield from self._thread.answer(at, claims)), True
        except Exception:
            with suppress(Exception):  # The graph's own error is the one to raise.
                yield from self._report()
            raise
        yield from self._report()

    def _report(self) -> Steps[None]:
        self._expected = [expected for expected in self._expected if expected.calls]
        if self._expected:
            values = (yield from self._thread.read()).values
            for expected in self._expected:
                yield from self._api.try_report(expected.claim, expected.take_outcomes(values))


def _content(at: Snapshot) -> list[str]:
    return sorted(
        pause.fingerprint() if isinstance(pause, Interrupt) else digest([pause.id, pause.state])
        for pause in at.pauses
    )


def _digest_of(input: Any) -> str:
    """Tells a process that is run again from a new message to the same thread."""
    try:
        return digest(show(input))
    except NotJSON:
        return digest(ascii(input))
