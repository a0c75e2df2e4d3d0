"""A scripted model for OpenAI Agents, and the calls that it can make."""

import json

from agents import Agent, Model, ModelResponse, RunContextWrapper, Usage, function_tool
from openai.types.responses import Response, ResponseCompletedEvent, ResponseOutputItem
from pydantic import TypeAdapter

_item = TypeAdapter(ResponseOutputItem).validate_python
_TEXT = {"type": "output_text", "text": "Done.", "annotations": []}
DONE = {
    "type": "message",
    "id": "m",
    "role": "assistant",
    "status": "completed",
    "content": [_TEXT],
}


def call(call_id, args, name="refund_order", **more):
    arguments = args if isinstance(args, str) else json.dumps(args)
    return {
        "type": "function_call",
        "call_id": call_id,
        "name": name,
        "arguments": arguments,
        **more,
    }


def native(kind, call_id, **more):
    return {
        "type": kind,
        "id": f"item_{call_id}",
        "call_id": call_id,
        "status": "completed",
        **more,
    }


def shell(call_id, command):
    return native("shell_call", call_id, action={"commands": [command]})


class ScriptedModel(Model):
    """Each turn is a list of items, or an error to raise. Then comes the final answer."""

    def __init__(self, *turns):
        self.turns, self.inputs = list(turns), []

    @property
    def seen(self):
        return json.dumps(self.inputs[-1])

    def _next(self, input):
        self.inputs.append(input)
        turn = self.turns.pop(0) if self.turns else [DONE]
        if isinstance(turn, Exception):
            raise turn
        return [_item(item) for item in turn]

    async def get_response(self, system_instructions, input, *_args, **_kwargs):
        return ModelResponse(output=self._next(input), usage=Usage(), response_id=None)

    async def stream_response(self, system_instructions, input, *_args, **_kwargs):
        response = Response.model_construct(id="r", output=self._next(input), usage=None)
        yield ResponseCompletedEvent.model_construct(
            type="response.completed", response=response, sequence_number=0
        )


def billing(ran, *turns, **settings):
    @function_tool(needs_approval=True, **settings)
    def refund_order(context: RunContextWrapper, order_id: str, amount_cents: int) -> str:
        ran.append((context.context, amount_cents) if context.context else amount_cents)
        if order_id == "broken":
            raise RuntimeError("The bank is down.")
        return "refunded"

    return Agent(name="billing", model=ScriptedModel(*turns), tools=[refund_order])
