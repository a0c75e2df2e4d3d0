"""Takes the place of one ADK tool's `run_async`, which is behind every plugin and callback."""

from __future__ import annotations

from typing import Any

from google.adk.plugins import BasePlugin
from google.adk.tools._forwarding_artifact_service import ForwardingArtifactService
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.function_tool import FunctionTool
from google.adk.tools.tool_confirmation import ToolConfirmation

from .._calls import Call, Verdict, read_args, review
from .._guard import Gate, _receipt, is_gated
from .._http import log
from .._review import Asking, details_of, review_result, tell_model
from .._steps import adrive
from .._subagent import with_subagent
from ..errors import NotApproved, UnsafePause
from ._pauses import current_leg, pause

# The argument in which a reviewer sees, and may edit, the payload of a tool's own confirmation.
_PAYLOAD = "$payload"

_SPENT = "This call has no approval left. An earlier attempt broke off, and may have run it."


class ToolReview:
    def __init__(self, tool: BaseTool, gate: Gate | None, options: Asking) -> None:
        self._tool, self._is_named, self._options = tool, gate is not None, options
        self._gate: Gate = gate or {}

    async def run_async(self, *, args: dict[str, Any], tool_context: Any) -> Any:
        tool, context, leg = self._tool, tool_context, current_leg.get()
        # Whoever can write to the session can confirm, so the tool never sees such an answer.
        was_paused, context.tool_confirmation = context.tool_confirmation is not None, None
        # An AgentTool's agent has a session of its own, which is thrown away.
        can_pause = leg is not None and leg.session_id == context.session.id
        if leg and can_pause and was_paused:
            verdict = leg.take(context.function_call_id, tool.name)
            return await self._obey(verdict, context) if verdict else {"error": _SPENT}

        args, asked = self._known(args), None
        is_named = self._is_named and is_gated(self._gate, args)
        is_reviewed = is_named and self._gate.get("review_call", True)
        if not is_reviewed and not await tool.check_require_confirmation(args, context):
            result = await tool.run_async(args=args, tool_context=context)
            asked = _take_request(context)
            if asked is None:
                return await self._released(args, result, context) if is_named else result

        call = self._call(args, asked, context)
        if can_pause and call.args is not None:
            if unused := sorted(details_of(self._options)):
                raise TypeError(f"a pause is asked by start; give it {unused}, not guard_tools")
            return pause(call, context)
        (verdict,) = await adrive(review(self._waiting(context), [call]))
        return await self._obey(verdict, context)

    def _schema(self) -> dict[str, Any]:
        declared: Any = self._tool._get_declaration()
        schema = dict(getattr(declared, "parameters_json_schema", None) or {})
        if parameters := getattr(declared, "parameters", None):
            schema = parameters.model_dump(mode="json", by_alias=True, exclude_none=True)
        if isinstance(self._tool, FunctionTool):  # It drops other arguments without a word.
            schema["additionalProperties"] = False
        return schema

    def _known(self, args: dict[str, Any]) -> dict[str, Any]:
        """A reviewer must not be swayed by an argument that the function would never get."""
        is_function = isinstance(self._tool, FunctionTool)
        names = self._schema().get("properties", {}) if is_function else args
        return {name: value for name, value in args.items() if name in names and name != _PAYLOAD}

    def _call(self, args: dict[str, Any], asked: ToolConfirmation | None, context: Any) -> Call:
        schema = dict(self._gate.get("args_schema") or self._schema())
        if asked and asked.payload is not None:
            args = {**args, _PAYLOAD: asked.payload}
            schema["properties"] = {**schema.get("properties", {}), _PAYLOAD: {}}
        notes = [self._gate.get("description"), asked.hint if asked else None]
        return Call(
            context.function_call_id,
            self._tool.name,
            read_args(args),
            schema,
            self._gate.get("allowed_decisions", ("approve", "edit", "reject")),
            "\n".join(filter(None, notes)) or None,
            _subagent(context),
        )

    def _waiting(self, context: Any) -> Asking:
        leg = current_leg.get()
        options: Asking = {"thread_id": context.session.id, **(leg.options if leg else {})}
        options.pop("callback_url", None)
        labels = {**options.get("labels", {}), **self._options.get("labels", {})}
        return {**options, **self._options, "labels": with_subagent(labels, _subagent(context))}

    async def _obey(self, verdict: Verdict, context: Any) -> Any:
        if verdict.args is None:
            return {"result" if verdict.type == "respond" else "error": verdict.reply}
        args = {name: value for name, value in verdict.args.items() if name != _PAYLOAD}
        payload = verdict.args.get(_PAYLOAD)
        context.tool_confirmation = ToolConfirmation(confirmed=True, payload=payload)
        token = _receipt.set(verdict.receipt)
        try:
            result = await self._tool.run_async(args=args, tool_context=context)
            if _take_request(context):
                raise UnsafePause(f"{self._tool.name} asks for confirmation though it has it")
        except Exception as error:
            await adrive(verdict.report(error))
            raise
        finally:
            _receipt.reset(token)
        if context.actions.requested_auth_configs:  # It comes again after the sign-in.
            return result
        # ADK's tools, and MCP's, return their errors.
        has_failed = isinstance(result, dict) and (result.get("error") or result.get("isError"))
        await adrive(verdict.report(str(result) if has_failed else None))
        return await self._released(args, result, context)

    async def _released(self, args: dict[str, Any], result: Any, context: Any) -> Any:
        if not self._gate.get("review_result"):
            return result
        try:
            return await adrive(
                review_result(self._waiting(context), self._tool.name, args, result)
            )
        except NotApproved as error:
            return {"error": tell_model(error)}


class OnlyGuardsWake(BasePlugin):
    """Only a guard obeys a verdict. A woken tool without one would run even if rejected."""

    async def before_tool_callback(
        self, *, tool: BaseTool, tool_args: dict[str, Any], tool_context: Any
    ) -> dict[str, Any] | None:
        is_woken = current_leg.get() and tool_context.tool_confirmation
        if is_woken and not isinstance(getattr(tool.run_async, "__self__", None), ToolReview):
            log.error("%s was not resumed: pass it through google_adk.guard_tools", tool.name)
            return {"error": "The tool did not run, since it has no guard to apply the decision."}
        return None


def _subagent(context: Any) -> str | None:
    invocation = context.get_invocation_context()
    is_in_agent_tool = isinstance(invocation.artifact_service, ForwardingArtifactService)
    return context.agent_name if is_in_agent_tool or invocation.agent.parent_agent else None


def _take_request(context: Any) -> ToolConfirmation | None:
    """Withdraw the confirmation that a tool asked for as it ran, if any."""
    requests: dict[str, ToolConfirmation] = context.actions.requested_tool_confirmations
    if asked := requests.pop(context.function_call_id, None):
        context.actions.skip_summarization = None
    return asked
