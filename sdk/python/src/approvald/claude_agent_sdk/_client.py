"""The SDK's client, with a gate in front of its tools."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator
from typing import TYPE_CHECKING, Any

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, Message

from .._calls import Call, Verdict, review
from .._review import Asking
from .._runs import waiting
from .._steps import adrive
from .._tools import InterruptOn
from ._gate import ToolGate, decision

if TYPE_CHECKING:
    from typing_extensions import Unpack

Prompt = str | AsyncIterable[dict[str, Any]]


class GatedClient(ClaudeSDKClient):
    def __init__(self, gate: ToolGate) -> None:
        super().__init__(gate.options())
        gate.client = self
        self._gate = gate

    async def connect(self, prompt: Prompt | None = None) -> None:
        """The prompt is held back until the settings have passed their check."""
        self._gate.opened.clear()

        async def held(messages: AsyncIterable[dict[str, Any]]) -> AsyncIterator[dict[str, Any]]:
            await self._gate.opened.wait()
            async for message in messages:
                yield message

        await super().connect(held(prompt) if isinstance(prompt, AsyncIterable) else None)
        try:
            await self._gate.open()
            if isinstance(prompt, str):
                await self.query(prompt)
        except BaseException:
            await self.disconnect()
            raise

    def receive_messages(self) -> AsyncIterator[Message]:
        return self._watched(super().receive_messages())

    def receive_response(self) -> AsyncIterator[Message]:
        return self._watched(super().receive_response())

    async def _watched(self, messages: AsyncIterator[Message]) -> AsyncIterator[Message]:
        try:
            async for message in messages:
                self._gate.see(message)
                yield message
            self._gate.see(None)
        except Exception:
            if self._gate.failure is None:
                raise
        if self._gate.failure:
            await self.disconnect()
            raise self._gate.failure

    async def _once(self, prompt: Prompt | None) -> AsyncGenerator[Message, None]:
        """Run to the end and disconnect. With no prompt, a resumed session makes its held call."""

        async def stream() -> AsyncIterator[dict[str, Any]]:
            if prompt is not None:
                message = {"role": "user", "content": prompt}
                yield {"type": "user", "message": message, "parent_tool_use_id": None}

        await self.connect(prompt if isinstance(prompt, AsyncIterable) else stream())
        try:
            async for message in self.receive_messages():
                yield message
        finally:
            await self.disconnect()


class GuardedClient(GatedClient):
    """A `ClaudeSDKClient` in which each call of a named tool waits for its approval."""

    def __init__(
        self,
        options: ClaudeAgentOptions | None,
        interrupt_on: InterruptOn,
        **asking: Unpack[Asking],
    ) -> None:
        super().__init__(_WaitingGate(options, interrupt_on, waiting(asking)))


class _WaitingGate(ToolGate):
    def __init__(
        self, options: ClaudeAgentOptions | None, interrupt_on: InterruptOn, asking: Asking
    ) -> None:
        super().__init__(options, interrupt_on)
        self._asking = asking

    async def hold(self, event: Any) -> Any:
        # Even if `when` passes these arguments, another hook may be rewriting them.
        return decision("ask")

    async def decide(self, call: Call, is_rewritten: bool) -> Verdict | None:
        if not self.needs_review(call.name, call.args):
            return None
        return (await adrive(review(self._asking, [call])))[0]
