"""Takes a session from pause to pause. ADK's session service is the only store."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import aclosing, suppress
from typing import Any

from google.adk.events import Event as SessionEvent
from google.genai import types

from .._calls import Call, Verdict, check_unchanged, request_for, verdicts_of
from .._deliveries import Wait, exclusive
from .._json import digest
from .._review import Asking, check_keys, details_of, event_approval
from .._runs import Progress, already_used, inherited
from .._steps import adrive
from ..client import api_of
from ..errors import ClaimLost, UnsafePause
from ..models import Approval, Event
from ._pauses import Leg, current_leg, open_calls, wake
from ._review import OnlyGuardsWake

# A session is found by its user and its id, and the id is the approval's thread.
_USER_LABEL = "approvald.adk_user"
# In the session's last event, this names the approval whose resume raised.
_RETRY = "approvald.retry"


async def start(
    runner: Any, message: Any, run_args: Mapping[str, Any], options: Asking
) -> Progress:
    _check(runner, options)
    if isinstance(message, str):
        message = types.Content(role="user", parts=[types.Part(text=message)])
    session = _Session(runner, run_args, options)
    await session.read()
    return await (session.pick_up() if message is None else session.begin(message))


async def resume(
    runner: Any, event: Event | Approval | str, run_args: Mapping[str, Any], options: Asking
) -> Progress:
    _check(runner, options)
    approval = await adrive(event_approval(api_of(options.get("client")), event))
    if approval is None or _USER_LABEL not in approval.labels:
        return Progress("ignored", reason="it names no paused session of this agent")
    ids = {"user_id": approval.labels[_USER_LABEL], "session_id": approval.thread_id}
    if any(run_args.get(key, value) != value for key, value in ids.items()):
        return Progress("ignored", reason="it is another session's")
    session = _Session(runner, {**run_args, **ids}, {**inherited(approval), **options})
    with await adrive(exclusive(approval.id)):
        return await session.resume(approval)


def _check(runner: Any, options: Asking) -> None:
    check_keys(options, Asking)
    if "thread_id" in options:
        raise TypeError("the thread is the session, so give `session_id` in place of `thread_id`")
    if not (runner.resumability_config and runner.resumability_config.is_resumable):
        raise ValueError(
            "the App needs ResumabilityConfig(is_resumable=True), or later agents pass a pause"
        )


class _Session:
    def __init__(self, runner: Any, run_args: Mapping[str, Any], options: Asking) -> None:
        self._runner, self._run_args = runner, run_args
        self._user_id, self._id = run_args["user_id"], run_args["session_id"]
        self._options: Asking = {**options, "thread_id": self._id}
        self._api = api_of(options.get("client"))
        self._output: list[SessionEvent] = []
        with suppress(ValueError):  # The runner has it already.
            runner.plugin_manager.register_plugin(OnlyGuardsWake("approvald"))

    async def read(self) -> None:
        self._stored = await self._runner.session_service.get_session(
            app_name=self._runner.app_name, user_id=self._user_id, session_id=self._id
        )
        self._events: list[SessionEvent] = self._stored.events if self._stored else []

    def _pause(self) -> tuple[str, list[Call]]:
        """The interrupt's id, and its calls. ADK makes up the confirmations' ids, not the model."""
        waiting = open_calls(self._events)
        return digest(list(waiting)), list(waiting.values())

    async def begin(self, message: types.Content) -> Progress:
        try:
            pause, calls = self._pause()
        except UnsafePause:  # Nobody was asked about that one, and new input leaves it behind.
            pause, calls = "", []
        old = await adrive(self._api.current(self._id, pause)) if calls else None
        if old and old.status == "pending":
            await adrive(self._api.withdraw(old, "The thread went on with new input."))
        return await self._run([], new_message=message)

    async def pick_up(self) -> Progress:
        """A call that is still open is asked about again: its old answer died with its claim."""
        if not self._events:
            raise ValueError(f"the session {self._id} has no run to pick up")
        if open_calls(self._events):
            return await self._ask(is_new=False)
        return await self._run([], invocation_id=self._events[-1].invocation_id)

    def _is_being_resumed(self, approval: Approval) -> bool:
        """Its answer is claimed, and the session has not ended, failed or paused again."""
        if not (approval.raw.get("claimed_at") and self._events):
            return False
        last, (pause, calls) = self._events[-1], self._pause()
        if (retry := (last.custom_metadata or {}).get(_RETRY)) is not None:
            return not retry and not calls
        return pause == approval.interrupt_id if calls else not last.is_final_response()

    async def resume(self, approval: Approval) -> Progress:
        await self.read()
        wait = Wait(approval.id)
        while self._is_being_resumed(approval):
            await adrive(wait.a_moment())
            await self.read()
        pause, calls = self._pause()
        if approval.is_spent:
            if not self._events or self._events[-1].custom_metadata != {_RETRY: approval.id}:
                return already_used()
            await self._mark("")  # A database refuses this to all but one process.
            going_on = self.pick_up()
        elif pause != approval.interrupt_id:
            return Progress("ignored", reason="the session is no longer at that pause")
        elif approval.status == "pending":
            return Progress("paused", approvals=[approval])
        else:
            check_unchanged(calls, approval)
            try:
                claim = await adrive(self._api.claim(approval))
            except ClaimLost:  # Another process won, and may yet fail.
                return await self.resume(await adrive(self._api.get(approval)))
            going_on = self._answer(verdicts_of(calls, (self._api, claim)))
        try:
            return await going_on
        except BaseException:
            await self.read()
            await self._mark(approval.id)
            raise

    async def _mark(self, retry: str) -> None:
        last = self._events[-1]
        mark = SessionEvent(
            invocation_id=last.invocation_id,
            author=last.author,
            branch=last.branch,
            custom_metadata={_RETRY: retry},
        )
        await self._runner.session_service.append_event(self._stored, mark)

    async def _answer(self, verdicts: Sequence[Verdict]) -> Progress:
        return await self._run(verdicts, new_message=wake(list(open_calls(self._events))))

    async def _run(self, verdicts: Sequence[Verdict], **input: Any) -> Progress:
        token = current_leg.set(Leg(self._id, self._options, list(verdicts)))
        try:
            async with aclosing(self._runner.run_async(**self._run_args, **input)) as events:
                self._output += [event async for event in events]
        finally:
            current_leg.reset(token)
        await self.read()
        return await self._ask(is_new=True)

    async def _ask(self, *, is_new: bool) -> Progress:
        pause, calls = self._pause()
        labels = {**self._options.get("labels", {}), _USER_LABEL: self._user_id}
        request = request_for(calls, {"labels": labels})
        if request is None:
            return Progress("done", self._output)
        request = {**details_of(self._options), **request, "interrupt_id": pause}
        approval = await adrive(self._api.create(self._id, **request))
        if on_ask := self._options.get("on_ask"):
            on_ask(approval)
        # What a rule settles at once is called back too, and the two would race.
        if approval.next == "wait" or (is_new and "callback_url" in self._options):
            return Progress("paused", self._output, [approval])
        claim = await adrive(self._api.claim(approval))
        return await self._answer(verdicts_of(calls, (self._api, claim)))
