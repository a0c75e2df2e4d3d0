"""Takes over the tools that a `HITLConfig` names, for the length of one of our runs.

LangCrew's wrapper remembers an approval until the tool returns. After an error it runs the same
call again unasked, with the arguments from before any edit. It also drops the review of a result
if the tool paused before.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.runnables import ensure_config
from langgraph.types import interrupt

from .._review import Asking, tell_model
from .._tools import guard_tools
from ..errors import Rejected, UnsafePause

# In a run's config, the options with which a result is reviewed.
_OURS = "__approvald_asking"


def take_over(crew: Any, config: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the config under which the crew's wrapped tools are ours."""
    for tool, settings in _wrapped_tools(crew):
        ours = _PausingTool(tool, settings)
        vars(tool).update(invoke=ours.invoke, ainvoke=ours.ainvoke)
    shared = Asking.__annotations__.keys() - {"context", "callback_url"}
    asking = {key: value for key, value in options.items() if key in shared}
    if "note" in options:
        asking["context"] = options["note"]
    return {**config, "configurable": {**config.get("configurable", {}), _OURS: asking}}


def check_can_detach(crew: Any) -> None:
    if any(task.handoff_to for task in crew.tasks):
        raise UnsafePause("with task handoffs, LangCrew repeats finished tasks after a resume")
    for tool, settings in _wrapped_tools(crew):
        if settings["interrupt_after"]:
            raise UnsafePause(
                f"LangCrew cannot keep the result of {tool.name} through a pause. "
                "Review it with approvald.langcrew.guard_tools instead."
            )


def _wrapped_tools(crew: Any) -> Iterator[tuple[Any, Mapping[str, Any]]]:
    """The wrapper keeps the real tool and its settings only in a closure."""
    for agent in (*crew.agents, *(task.agent for task in crew.tasks)):
        hitl = getattr(agent, "hitl_config", None) or crew.hitl_config
        for tool in getattr(agent, "tools", ()):
            function = getattr(tool, "_arun", None)
            if getattr(function, "__module__", "") == "langcrew.hitl.tool_wrapper":
                yield tool, inspect.getclosurevars(function).nonlocals  # type: ignore[arg-type]
            elif hitl and (
                hitl.should_interrupt_before_tool(tool.name)
                or hitl.should_interrupt_after_tool(tool.name)
            ):
                raise UnsafePause(
                    f"HITLConfig names {tool.name}, but LangCrew has not wrapped it. List its "
                    "agent in the crew's `agents`, or use approvald.langcrew.guard_tools."
                )


class _PausingTool:
    """It stands in front of the tool's validation, so an edit is checked as a model's call is."""

    def __init__(self, wrapped: Any, settings: Mapping[str, Any]) -> None:
        self._wrapped, self._tool = wrapped, settings["original_tool"]
        self._before, self._after = settings["interrupt_before"], settings["interrupt_after"]

    def invoke(self, call: Any, config: Any = None, **kwargs: Any) -> Any:
        tool, call = self._review(call, config)
        return type(tool).invoke(tool, call, config, **kwargs) if tool else call

    async def ainvoke(self, call: Any, config: Any = None, **kwargs: Any) -> Any:
        tool, call = self._review(call, config)
        return await type(tool).ainvoke(tool, call, config, **kwargs) if tool else call

    def _review(self, call: Any, config: Any) -> tuple[Any, Any]:
        """Return the tool and its input, or else no tool and the refusal."""
        tool, asking = self._tool, ensure_config(config)["configurable"].get(_OURS)
        if asking is None:
            return self._wrapped, call
        if self._before:
            answer = interrupt({"type": "tool_interrupt_before", "tool": self._action(call)})
            if answer["approved"] is not True:
                refusal = tell_model(Rejected(answer["reason"]))
                return None, ToolMessage(refusal, tool_call_id=call["id"], name=tool.name)
            call = {**call, "args": {**call["args"], **answer.get("modified_args", {})}}
        if self._after:
            gate: Any = {"review_call": False, "review_result": True}
            (tool,) = guard_tools([tool], {tool.name: gate}, **asking)
        return tool, call

    def _action(self, call: Any) -> dict[str, Any]:
        tool, injected = self._tool, set(self._tool._injected_args_keys)
        schema = tool.tool_call_schema
        if not isinstance(schema, dict):
            model = tool.get_input_schema()
            injected |= model.model_fields.keys() - tool.args.keys()
            takes_others = model.model_config.get("extra") == "allow"
            schema = {**schema.model_json_schema(), "additionalProperties": takes_others}
        args = {name: value for name, value in call["args"].items() if name not in injected}
        return {"name": tool.name, "args": args, "tool_call_id": call["id"], "args_schema": schema}
