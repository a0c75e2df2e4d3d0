"""A session that ends its process at each call that needs approval, and is resumed later."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import asdict, replace
from typing import Any

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage

from .._calls import Call, Verdict
from .._json import dumps
from .._steps import Steps, either
from .._tools import InterruptOn
from ..errors import Changed, RunFailed
from ._checks import check_options, gates_for
from ._client import GatedClient
from ._gate import NOT_RUN, ToolGate, decision

_CANNOT_PAUSE = f"{NOT_RUN} It needs approval, which only the main agent's own call can wait for."


class Session:
    """Claude Code keeps the transcript. What is saved here is its id, and the deferred call."""

    def __init__(self, options: ClaudeAgentOptions | None, interrupt_on: InterruptOn) -> None:
        self._options, self._interrupt_on = options or ClaudeAgentOptions(), interrupt_on
        # These would otherwise raise only after the answer is claimed.
        check_options(self._options)
        self._gates = gates_for(interrupt_on)
        if "no-session-persistence" in self._options.extra_args:
            raise ValueError("a session that is not kept cannot be resumed")
        self._id: str | None = None
        self._call: Call | None = None
        self.output: ResultMessage | None = None

    def begin(self, input: Any) -> Steps[None]:
        yield from self._run(input, None)

    def calls(self) -> Sequence[Call]:
        return [self._call] if self._call else []

    def advance(self, verdicts: Sequence[Verdict]) -> Steps[None]:
        # After an error no call is left to wake the session, so it needs a message.
        yield from self._run(None, verdicts[0]) if verdicts else self._run("Continue.", None)

    def save(self) -> str:
        return dumps({"session": self._id, "call": self._call and asdict(self._call)})

    def load(self, saved: str) -> Steps[None]:
        state = json.loads(saved)
        self._id, self._call = state["session"], state["call"] and Call(**state["call"])
        if self._call and self._call.name not in self._gates:
            # No hook would hold it, so it would run whatever the answer.
            raise Changed(f"the run waits at {self._call.name}, which interrupt_on does not name")
        yield from ()

    def _run(self, prompt: str | None, verdict: Verdict | None) -> Steps[None]:
        yield from either(lambda *args: asyncio.run(self._go(*args)), self._go, prompt, verdict)

    async def _go(self, prompt: str | None, verdict: Verdict | None) -> None:
        options = self._options
        if self._id:
            options = replace(
                options,
                resume=self._id,
                session_id=None,
                continue_conversation=False,
                fork_session=False,
                resume_session_at=None,
                resume_drops_turn=None,
            )
        gate, result = _DeferringGate(options, self._interrupt_on, verdict), None
        try:
            async with aclosing(GatedClient(gate)._once(prompt)) as messages:
                async for message in messages:
                    if isinstance(message, ResultMessage):
                        result = message
        finally:
            if gate.verdict is None:
                self._call = None
        self._call, self.output = None, result
        if result is None:
            raise RunFailed(f"the session {self._id} is not paused at the call that was reviewed")
        if result.is_error:
            raise RunFailed(f"Claude Code ended with {result.subtype}: {result.result}")
        self._id = result.session_id
        if (held := result.deferred_tool_use) and (call := gate.held.get((held.id, held.name))):
            # These are the arguments after any other hook's rewrite.
            self._call = replace(call, args=held.input)


class _DeferringGate(ToolGate):
    def __init__(
        self, options: ClaudeAgentOptions, interrupt_on: InterruptOn, verdict: Verdict | None
    ) -> None:
        super().__init__(options, interrupt_on)
        # It answers the deferred call, which a resumed session makes before any other.
        self.verdict = verdict
        self._answering: Verdict | None = None
        self.held: dict[tuple[str, str], Call] = {}

    async def hold(self, event: Any) -> Any:
        call_id, name, args = event["tool_use_id"], event["tool_name"], event["tool_input"]
        # A verdict that the app's own rules keep from being used must not answer a later call.
        verdict, self.verdict, self._answering = self.verdict, None, None
        if verdict and (verdict.call.id, verdict.call.name) == (call_id, name):
            self._answering = verdict
            return decision("ask")
        if not self.needs_review(name, args):
            return decision("ask")
        if "agent_id" in event:  # Deferring would end the subagent, and lose the call.
            return decision("deny", _CANNOT_PAUSE)
        self.held[call_id, name] = await self.call_of(call_id, name, args, None)
        return decision("defer")

    async def decide(self, call: Call, is_rewritten: bool) -> Verdict | None:
        verdict, self._answering = self._answering, None
        if verdict and (verdict.call.id, verdict.call.name) == (call.id, call.name):
            if is_rewritten and verdict.args is not None:
                raise Changed(f"can_use_tool rewrote {call.name} after its review: use a hook")
            return verdict
        if self.needs_review(call.name, call.args):
            raise Changed(f"{call.name} was rewritten to need a review, too late to pause for it")
        return None
