"""One run of an agent that ends at each pause, so that it can be stored."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic_ai import DeferredToolRequests, RunContext, capture_run_messages
from pydantic_ai.conversation import Conversation, ConversationTypeAdapter

from .._calls import Call, Verdict
from .._review import Asking
from .._steps import Steps, either
from ._requests import Schemas, calls_of, results_of
from ._review import Gate, schemas_of, with_capability

# These begin a run. The stored conversation has them as they stand, or they must not come twice.
_FIRST_ONLY = (
    "conversation",
    "conversation_id",
    "message_history",
    "deferred_tool_results",
    "usage",
    "run_id",
    "compact",
)


class _Watcher(Gate):
    """Also notes what storing the run needs."""

    def __init__(self) -> None:
        super().__init__({})
        self.may_wait = False
        self.schemas: Schemas = {}
        self.usage: Any = None

    async def before_run(self, ctx: RunContext[Any]) -> None:
        self.usage = ctx.usage
        await super().before_run(ctx)

    async def handle_deferred_tool_calls(
        self, ctx: RunContext[Any], *, requests: DeferredToolRequests
    ) -> None:
        names = {call.tool_name for call in requests.approvals}
        self.schemas = {name: each for name, each in schemas_of(ctx).items() if name in names}


class AgentRun:
    def __init__(self, agent: Any, run_args: Mapping[str, Any] | None) -> None:
        self._agent, self._watcher = agent, _Watcher()
        self._args = with_capability(run_args, self._watcher)
        self._conversation = Conversation()
        self.output: Any = None

    def asks_with(self, options: Asking) -> None:
        self._watcher.options = options

    def begin(self, input: Any) -> Steps[None]:
        yield from self._run(input, self._args)

    def calls(self) -> Sequence[Call]:
        requests = self._conversation.deferred_tool_requests
        return calls_of(requests, self._watcher.schemas) if requests else []

    def advance(self, verdicts: Sequence[Verdict]) -> Steps[None]:
        before = self._conversation
        args = {key: value for key, value in self._args.items() if key not in _FIRST_ONLY}
        if args.get("workspace") == "new":
            del args["workspace"]
        if requests := before.deferred_tool_requests:
            args["deferred_tool_results"] = results_of(requests, verdicts)
        self._watcher.hold_to(verdicts)
        with capture_run_messages() as messages:
            try:
                yield from self._run(None, args | {"conversation": before})
            except BaseException:
                # Once a tool has run or been refused, the history has moved on from the pause.
                if messages and messages != before.messages:
                    self._conversation = replace(
                        before,
                        messages=list(messages),
                        usage=self._watcher.usage,
                        deferred_tool_requests=None,
                    )
                raise

    def _run(self, prompt: Any, args: dict[str, Any]) -> Steps[None]:
        self.output = yield from either(self._agent.run_sync, self._agent.run, prompt, **args)
        self._conversation = self.output.conversation

    def save(self) -> str:
        conversation = ConversationTypeAdapter.dump_json(self._conversation).decode()
        return json.dumps({"conversation": conversation, "schemas": self._watcher.schemas})

    def load(self, saved: str) -> Steps[None]:
        record = json.loads(saved)
        self._conversation = ConversationTypeAdapter.validate_json(record["conversation"])
        self._watcher.schemas = record["schemas"]
        yield from ()
