"""Takes a framework's run from pause to pause: at once, or from a store when a webhook comes."""

from __future__ import annotations

import json
import secrets
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, cast

from ._calls import SUBAGENT_LABEL, Call, Verdict, check_unchanged, request_for, review, verdicts_of
from ._deliveries import Wait, exclusive
from ._review import Asking, check_keys, details_of, event_approval, thread_of
from ._steps import Steps
from .client import api_of
from .errors import Changed, ClaimLost
from .models import Approval, Event

Store = MutableMapping[str, str]
# Is given the options in force, inherited ones included, for a run whose subagents ask themselves.
Share = Callable[[Asking], None]


@dataclass(frozen=True)
class Progress:
    """Where `start` or `resume` left a thread."""

    status: Literal["done", "paused", "ignored"]
    output: Any = None
    approvals: list[Approval] = field(default_factory=list)
    reason: str = ""


def already_used() -> Progress:
    return Progress("ignored", reason="its answer has been used")


class Run(Protocol):
    """One run of a framework's agent. Each method that runs it stops at a pause or at the end."""

    output: Any

    def begin(self, input: Any) -> Steps[None]: ...

    def calls(self) -> Sequence[Call]:
        """The calls that wait for an answer."""

    def advance(self, verdicts: Sequence[Verdict]) -> Steps[None]:
        """Go on, with one verdict for each of `calls()`, of which there may be none."""

    def save(self) -> str:
        """The run as it stands, with no approval in it. Also called after `advance` raised."""

    def load(self, saved: str) -> Steps[None]: ...


def inherited(approval: Approval) -> Asking:
    """Later pauses are asked as this one was, so that the same person still cannot decide them."""
    kept = ("requested_for", "callback_url", "valid_for", "metadata", "context")
    options = cast(Asking, {key: approval.raw[key] for key in kept if key in approval.raw})
    options["labels"] = {k: v for k, v in approval.labels.items() if k != SUBAGENT_LABEL}
    options["thread_id"] = approval.thread_id
    return options


def check_waiting(options: Asking) -> None:
    check_keys(options, Asking)
    if "callback_url" in options:
        raise TypeError("this call waits for the answer; for a callback_url use start and resume")


def waiting(options: Asking) -> Asking:
    """Check the options of a call that waits for its answers, and settle its thread."""
    check_waiting(options)
    return {**options, "thread_id": thread_of(options)}


def finish(run: Run, input: Any, options: Asking) -> Steps[Any]:
    """Run to the end, waiting at each pause."""
    options = waiting(options)
    yield from run.begin(input)
    while calls := run.calls():
        verdicts = yield from review(options, calls)
        if run.calls() != calls:
            raise Changed("the paused calls changed while they waited for approval")
        yield from run.advance(verdicts)
    return run.output


def start(
    run: Run, input: Any, store: Store, options: Asking, share: Share | None = None
) -> Steps[Progress]:
    """Run to the first pause, store the run and ask. An input of None picks up a stored run."""
    check_keys(options, Asking)
    return (yield from _Stored(run, store, options, share).start(input))


def resume(
    run: Run,
    event: Event | Approval | str,
    store: Store,
    options: Asking,
    share: Share | None = None,
) -> Steps[Progress]:
    """Go on from a webhook, an approval or its id, to the next pause or the end."""
    check_keys(options, Asking)
    approval = yield from event_approval(api_of(options.get("client")), event)
    if approval is None:
        return Progress("ignored", reason="it names no approval of this agent")
    with (yield from exclusive(approval.id)):
        stored = _Stored(run, store, {**inherited(approval), **options}, share)
        if stored.thread_id != approval.thread_id:
            return Progress("ignored", reason="it is another thread's")
        return (yield from stored.resume(approval))


class _Stored:
    """A thread's run is under `run:THREAD`, with the interrupt id that its next approval has.

    `retry:APPROVAL` is left by a resume that raised. Whoever removes it may carry the run on.
    `unfinished:APPROVAL` stays until that has returned, so that other deliveries wait for it.
    """

    def __init__(self, run: Run, store: Store, options: Asking, share: Share | None) -> None:
        self._run, self._store, self._options = run, store, options
        self._api = api_of(options.get("client"))
        self.thread_id = thread_of(options)
        self._key = f"run:{self.thread_id}"
        self._record: Mapping[str, str] = json.loads(store.get(self._key, "{}"))
        if share:
            share({**options, "thread_id": self.thread_id})

    def start(self, input: Any) -> Steps[Progress]:
        if input is None:
            if not self._record:
                raise ValueError(f"the store has no run of the thread {self.thread_id}")
            yield from self._run.load(self._record["run"])
            return (yield from self._carry_on())
        if self._record:
            self._store.pop(self._key, None)
            old = yield from self._api.current(self.thread_id, self._record["pause"])
            if old and old.status == "pending":
                yield from self._api.withdraw(old, "The thread went on with new input.")
        yield from self._run.begin(input)
        return (yield from self._ask())

    def resume(self, approval: Approval) -> Steps[Progress]:
        retry, unfinished = f"retry:{approval.id}", f"unfinished:{approval.id}"
        if approval.is_spent:
            wait, is_at_work = Wait(approval.id), self._is_at_work(approval, unfinished)
            while (left_at := self._store.pop(retry, None)) is None and is_at_work:
                # Read first: a resume that raises stores the run a moment before it leaves `retry`.
                is_at_work = self._is_at_work(approval, unfinished)
                yield from wait.a_moment()
            # Another delivery may have left it a moment ago, along with a newer run.
            self._record = json.loads(self._store.get(self._key, "{}"))
            if left_at is None or left_at != self._record.get("pause"):
                if left_at is not None:
                    self._store.pop(unfinished, None)
                return already_used()
            steps = self._load_and_carry_on()
        elif self._record.get("pause") != approval.interrupt_id:
            return Progress("ignored", reason="the store has no run at that pause")
        elif approval.status == "pending":
            return Progress("paused", approvals=[approval])
        else:
            yield from self._run.load(self._record["run"])
            calls = self._run.calls()
            check_unchanged(calls, approval)
            try:
                claim = yield from self._api.claim(approval)
            except ClaimLost:  # Another process won, and may yet fail.
                return (yield from self.resume((yield from self._api.get(approval))))
            steps = self._answer(verdicts_of(calls, (self._api, claim)))
        try:
            progress = yield from steps
        except GeneratorExit:
            raise
        except BaseException:
            self._store[unfinished] = self._store[retry] = self._record["pause"]
            raise
        self._store.pop(unfinished, None)
        return progress

    def _is_at_work(self, approval: Approval, unfinished: str) -> bool:
        """Claimed, with the run where it was or where a resume failed, it is not over yet."""
        pause = json.loads(self._store.get(self._key, "{}")).get("pause")
        is_unmoved = pause and pause in (approval.interrupt_id, self._store.get(unfinished))
        return bool(approval.raw.get("claimed_at") and is_unmoved)

    def _load_and_carry_on(self) -> Steps[Progress]:
        yield from self._run.load(self._record["run"])
        return (yield from self._carry_on())

    def _carry_on(self) -> Steps[Progress]:
        """A call that is still open is asked about again: its old answer died with its claim."""
        return (yield from self._ask(is_saved=True) if self._run.calls() else self._answer([]))

    def _answer(self, verdicts: Sequence[Verdict]) -> Steps[Progress]:
        try:
            yield from self._run.advance(verdicts)
        except BaseException:
            self._save()
            raise
        return (yield from self._ask())

    def _ask(self, *, is_saved: bool = False) -> Steps[Progress]:
        calls = self._run.calls()
        if not calls:
            self._store.pop(self._key, None)
            return Progress("done", self._run.output)
        if not is_saved:
            self._save()  # Before asking, since the webhook can outrun the reply.
        request = request_for(calls, self._options)
        if request is None:
            return (yield from self._answer(verdicts_of(calls, None)))
        request = {**details_of(self._options), **request, "interrupt_id": self._record["pause"]}
        approval = yield from self._api.create(self.thread_id, **request)
        if on_ask := self._options.get("on_ask"):
            on_ask(approval)
        # What a rule settles at once is called back too, and the two would race.
        if approval.next == "wait" or ("callback_url" in self._options and not is_saved):
            return Progress("paused", self._run.output, [approval])
        try:
            claim = yield from self._api.claim(approval)
        except ClaimLost:
            return already_used()
        return (yield from self._answer(verdicts_of(calls, (self._api, claim))))

    def _save(self) -> None:
        self._record = {"pause": secrets.token_hex(16), "run": self._run.save()}
        self._store[self._key] = json.dumps(self._record)
