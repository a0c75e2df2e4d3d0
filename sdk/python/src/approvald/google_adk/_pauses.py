"""How a guarded call waits in ADK's session, and gets its verdict back.

ADK's confirmation only carries the pause. The verdict never enters the session, so a confirmation
that is forged, stored or replayed runs nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from typing import Any

from google.genai import types

from .._calls import Call, Verdict
from .._json import dumps, loads
from .._review import Asking
from ..errors import UnsafePause

_CONFIRMATION = "adk_request_confirmation"
_KEY = "approvald"


@dataclass
class Leg:
    """What `start` or `resume` tells the guards, while it runs the agent."""

    session_id: str
    options: Asking
    verdicts: list[Verdict]

    def take(self, call_id: str, name: str) -> Verdict | None:
        for at, verdict in enumerate(self.verdicts):
            if (verdict.call.id, verdict.call.name) == (call_id, name):
                return self.verdicts.pop(at)
        return None


current_leg: ContextVar[Leg | None] = ContextVar("approvald_adk_leg", default=None)


def pause(call: Call, context: Any) -> dict[str, str]:
    """Return the tool's response for the time being."""
    turns = (event.get_function_calls() for event in reversed(context.session.events))
    turn: list[Any] = next((calls for calls in turns if call.id in (c.id for c in calls)), [])
    # ADK pairs calls with confirmations by id, and would answer one of these for both.
    if sum(each.id == call.id for each in turn) > 1:
        return {"error": f"The tool did not run, since two calls have the id {call.id}."}
    # ADK would leave the agent before it stores the confirmation, so nobody would be asked.
    if any(each.name == "transfer_to_agent" for each in turn):
        return {"error": "The tool did not run, since it was called together with a transfer."}
    # As text, since a session's store may round numbers or drop nulls.
    context.request_confirmation(hint="It waits in approvald.", payload={_KEY: dumps(asdict(call))})
    context.actions.skip_summarization = True
    return {"error": "This call waits for approval."}


def open_calls(events: Sequence[Any]) -> dict[str, Call]:
    """The calls that the last invocation waits for, by the ids of their confirmations.

    ADK hands a message to one agent, so agents that paused in parallel take turns.
    """
    answered = {response.id for event in events for response in event.get_function_responses()}
    for event in events:
        asked = [call for call in event.get_function_calls() if call.name == _CONFIRMATION]
        asked = [call for call in asked if call.id not in answered]
        if asked and event.invocation_id == events[-1].invocation_id:
            return {call.id: _call_in(call.args) for call in asked}
    return {}


def _call_in(confirmation: Any) -> Call:
    payload = confirmation["toolConfirmation"].get("payload")
    if not isinstance(payload, dict) or _KEY not in payload:
        name = confirmation["originalFunctionCall"]["name"]
        raise UnsafePause(f"{name} asks for confirmation; pass it through google_adk.guard_tools")
    return Call(**loads(payload[_KEY]))


def wake(confirmations: Sequence[str]) -> types.Content:
    """The message that has ADK call the paused tools again. By itself it confirms nothing."""
    responses = (
        types.FunctionResponse(id=each, name=_CONFIRMATION, response={"confirmed": False})
        for each in confirmations
    )
    return types.Content(role="user", parts=[types.Part(function_response=r) for r in responses])
