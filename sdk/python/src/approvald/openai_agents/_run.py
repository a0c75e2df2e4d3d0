"""One run of an agent, from pause to pause."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import closing
from typing import Any

from agents import RunContextWrapper, Runner, RunState

from .._calls import Call, Verdict
from .._steps import Step, Steps, either
from ._outcomes import report_the_rest, watch
from ._pause import Paused, answer, batches_in, calls_of

# A paused state has these as they stand by then, and the first values would take their place.
_IN_STATE = ("context", "conversation_id", "previous_response_id", "auto_previous_response_id")
_BROKE_OFF = (
    "[Interrupted] The run broke off, and this call may have run. Check before repeating it."
)


class AgentRun:
    def __init__(
        self, agent: Any, run_args: Mapping[str, Any] | None, *, streams: bool = False
    ) -> None:
        self._agent, self._args, self._streams = agent, dict(run_args or {}), streams
        self._state: Any = None
        self._saved = ""
        # Set while the state holds approvals, and so cannot be stored. If it stays so, the run goes
        # back to the last pause, where the model gets these in place of the calls' results.
        self._replies: list[str] = []
        self.output: Any = None

    def begin(self, input: Any) -> Steps[None]:
        yield from self._run(input, self._args)

    def calls(self) -> Sequence[Call]:
        return [] if self._replies else calls_of(self._waiting())

    def _waiting(self) -> list[Paused]:
        """The framework pauses again for the calls of other agents."""
        return next(iter(batches_in(self._state)), []) if self._state else []

    def advance(self, verdicts: Sequence[Verdict]) -> Steps[None]:
        state, waiting = self._state, self._waiting()
        args = {key: value for key, value in self._args.items() if key not in _IN_STATE}
        if self._replies:
            pairs = zip(waiting, self._replies, strict=True)
            verdicts = [Verdict(paused.call, "reject", reply=reply) for paused, reply in pairs]
        self._replies = [v.reply_text if v.args is None else _BROKE_OFF for v in verdicts]
        answer(state, waiting, verdicts)
        watch(waiting, verdicts)
        try:
            yield from self._run(state, args)
        except GeneratorExit:
            raise
        except BaseException:
            # A state that broke off among its tools still holds their approvals, and so does one
            # that has yet to send an approval to a hosted tool.
            hosted = (v.args for p, v in zip(waiting, verdicts, strict=True) if p.tool is None)
            if not state.get_interruptions() and not any(hosted):
                self._replies = []
            yield from report_the_rest(waiting, verdicts)
            raise
        finally:
            watch([], [])
        self._replies = []
        yield from report_the_rest(waiting, verdicts, self.output.raw_responses)

    def _run(self, input: Any, args: dict[str, Any]) -> Steps[None]:
        if self._streams:
            yield Step(_no_blocking_form, lambda: self._stream(input, args), relays=True)
        else:
            self.output = yield from either(Runner.run_sync, Runner.run, self._agent, input, **args)
        self._state = self.output.to_state() if self.output.interruptions else None

    async def _stream(self, input: Any, args: dict[str, Any]) -> AsyncGenerator[Any, None]:
        result = self.output = Runner.run_streamed(self._agent, input, **args)
        try:
            async for event in result.stream_events():
                yield event
        finally:
            if not result.is_complete:  # The reader has left, and the run would go on unseen.
                result.cancel()
        if not result.interruptions:
            yield result

    def save(self) -> str:
        if not self._replies:
            # A context of any other type than a mapping is passed again, and never stored.
            self._saved = self._state.to_string(context_serializer=lambda _: {})
        return json.dumps([self._saved, self._replies])

    def load(self, saved: str) -> Steps[None]:
        context = self._args.get("context")
        if isinstance(context, RunContextWrapper):  # Subagents would share its record of answers.
            context = context.context
        self._saved, self._replies = json.loads(saved)
        self._state = yield from either(
            _load,
            RunState.from_string,
            self._agent,
            self._saved,
            context_override=context,
            strict_context=True,
            # The override does not reach the state of an agent that is a tool.
            context_deserializer=None if context is None else lambda _: context,
        )


def _load(*args: Any, **kwargs: Any) -> Any:
    # asyncio.run would replace the thread's own loop, which Runner.run_sync uses.
    with closing(asyncio.new_event_loop()) as loop:
        return loop.run_until_complete(RunState.from_string(*args, **kwargs))


def _no_blocking_form() -> None:
    raise TypeError("the framework streams only under asyncio")
