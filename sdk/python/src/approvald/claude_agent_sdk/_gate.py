"""Stands between Claude Code and the reviewed tools.

Neither of the SDK's two ways is enough alone. Allow rules and permission modes skip `can_use_tool`.
A PreToolUse hook sees every call, but it times out, lets the call run if it raises, and another
hook can rewrite what it allowed. So the hook only answers "ask", which outranks all of those, and
the review is in `can_use_tool`, which has the last word on the arguments and denies if it raises.
"""

from __future__ import annotations

import asyncio
import json
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

from claude_agent_sdk import (
    ClaudeAgentOptions,
    ClaudeSDKClient,
    HookMatcher,
    Message,
    PermissionResult,
    PermissionResultAllow,
    PermissionResultDeny,
    SystemMessage,
    ToolPermissionContext,
)

from .._calls import Call, Verdict
from .._guard import is_gated
from .._json import dumps, same
from .._steps import adrive
from .._tools import InterruptOn
from ..errors import NotJSON
from ._checks import check_hooks, check_names, check_options, check_start, gates_for, settings_for
from ._cli import answer_prompts, schema_of

NOT_RUN = "[Not approved] The tool did not run."
_STOPPED = f"{NOT_RUN} The run is ending with an error."


def decision(answer: str, reason: str = "", event: str = "PreToolUse") -> Any:
    output = {"permissionDecision": answer, "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": event, **output}}


class ToolGate(ABC):
    """Serves one Claude Code process. A subclass says where verdicts come from."""

    client: ClaudeSDKClient

    def __init__(self, options: ClaudeAgentOptions | None, interrupt_on: InterruptOn) -> None:
        self._given = options or ClaudeAgentOptions()
        check_options(self._given)
        self._interrupt_on = dict(interrupt_on)
        self._gates = gates_for(interrupt_on)
        # The SDK swallows a callback's error, so it is kept for whoever reads the messages.
        self.failure: Exception | None = None
        # Until both are set, calls get no answer at all, which no plugin can overrule.
        self.opened, self._names_checked = asyncio.Event(), asyncio.Event()
        self._resumes_call = False
        self._subagents: dict[str | None, str] = {}
        self._running: list[tuple[str | None, Verdict]] = []

    @abstractmethod
    async def hold(self, event: Any) -> Any:
        """The hook's answer about a reviewed tool. It must not let the call run."""

    @abstractmethod
    async def decide(self, call: Call, is_rewritten: bool) -> Verdict | None:
        """None lets the call run unreviewed. `is_rewritten`: by the app's own `can_use_tool`."""

    def options(self) -> ClaudeAgentOptions:
        hooks: dict[Any, list[HookMatcher]] = dict(self._given.hooks or {})
        hooks["PermissionRequest"] = [
            replace(matcher, hooks=[self._deny_only(hook) for hook in matcher.hooks])
            for matcher in hooks.get("PermissionRequest", [])
        ]
        own = {
            "PreToolUse": self._before,
            "PreSkillShellCommand": self._before_skill_command,
            "PostToolUse": self._after,
            "PostToolUseFailure": self._after,
        }
        for event, hook in own.items():
            hooks[event] = [*hooks.get(event, []), HookMatcher(hooks=[hook])]
        return replace(
            self._given,
            hooks=hooks,
            settings=settings_for(self._given),
            can_use_tool=None,
            permission_prompt_tool_name="stdio",
            # Or a deferred call can run before the hooks are set. With `cli_path` the SDK omits it.
            extra_args={**self._given.extra_args, "await-initialize": None},
        )

    async def open(self) -> None:
        await check_start(self.client, self._given)
        answer_prompts(self.client, self._permit)
        self._resumes_call = "resumes_deferred_tool" in (await self.client.get_server_info() or {})
        self.opened.set()

    def see(self, message: Message | None) -> None:
        """Take note of a message, or of the end of them. Raises if the run must end."""
        is_first = not self._names_checked.is_set()
        if is_first and isinstance(message, SystemMessage) and message.subtype == "init":
            try:
                check_names(message.data["tools"], self._interrupt_on)
                self._names_checked.set()
            except Exception as error:
                self.failure = error
        if self.failure:
            raise self.failure

    def needs_review(self, name: str, args: Any) -> bool:
        return name in self._gates and is_gated(self._gates[name], args)

    async def call_of(self, call_id: str, name: str, args: Any, agent_id: str | None) -> Call:
        gate = self._gates[name]
        schema = gate.get("args_schema") or await schema_of(self.client, name)
        allowed = gate.get("allowed_decisions", ("approve", "edit", "reject"))
        subagent = self._subagents.get(agent_id)
        return Call(call_id, name, args, schema, allowed, gate.get("description"), subagent)

    async def _before(self, event: Any, _id: Any, _context: Any) -> Any:
        try:
            await self.opened.wait()
            # This may be the tool that a misspelt name meant. A deferred call is made before
            # Claude Code lists its tools, so that one cannot wait.
            if not self._resumes_call:
                await self._names_checked.wait()
            answer = {}
            if event["tool_name"] in self._gates:
                if "agent_id" in event:
                    self._subagents[event["agent_id"]] = event["agent_type"]
                await check_hooks(self.client, self._given)  # Settings reload as they change.
                answer = await self.hold(event)
        except Exception as error:
            self.failure = self.failure or error
        return decision("deny", _STOPPED) if self.failure else answer

    async def _before_skill_command(self, event: Any, _id: Any, _context: Any) -> Any:
        """A command in a skill's text is no tool call, and cannot be held for an answer."""
        if self.needs_review(event["tool_name"], event["tool_input"]):
            return decision("deny", NOT_RUN, "PreSkillShellCommand")
        return {}

    def _deny_only(self, hook: Any) -> Any:
        async def limited(event: Any, call_id: Any, context: Any) -> Any:
            is_reviewed = event["tool_name"] in self._gates
            answer = await hook(event, call_id, context)
            behavior = answer.get("hookSpecificOutput", {}).get("decision", {}).get("behavior")
            return {} if is_reviewed and behavior != "deny" else answer

        return limited

    async def _permit(
        self, name: str, args: dict[str, Any], context: ToolPermissionContext
    ) -> PermissionResult:
        own = self._given.can_use_tool
        if name not in self._gates:
            if own:
                return await own(name, args, context)
            return PermissionResultDeny(message=f"Permission to use {name} has not been granted.")
        try:
            before = dumps(args)
            answer = await own(name, args, context) if own else PermissionResultAllow()
            if not isinstance(answer, PermissionResultAllow):
                return answer
            given = json.loads(dumps(answer.updated_input or args))
            call = await self.call_of(context.tool_use_id or "", name, given, context.agent_id)
            verdict = await self.decide(call, dumps(given) != before)
            if not self.failure:
                if verdict is None:
                    return PermissionResultAllow(updated_input=given)
                return self._carry_out(verdict, json.loads(before), context.agent_id)
        except Exception as error:
            self.failure = self.failure or error
        return PermissionResultDeny(message=_STOPPED, interrupt=True)

    def _carry_out(self, verdict: Verdict, args: Any, agent_id: str | None) -> PermissionResult:
        if verdict.type == "respond":
            text = verdict.reply_text
            return PermissionResultDeny(message=f"A reviewer answered in the tool's place: {text}")
        if verdict.args is None:
            return PermissionResultDeny(message=verdict.reply)
        # Claude Code reads no arguments as no change.
        if (args and not verdict.args) or not _survives_javascript(verdict.args):
            why = "A reviewer edited it, and the edit cannot be passed on exactly."
            return PermissionResultDeny(message=f"{NOT_RUN} {why}")
        self._running.append((agent_id, verdict))
        return PermissionResultAllow(updated_input=verdict.args)

    async def _after(self, event: Any, _id: Any, _context: Any) -> Any:
        key = (event.get("agent_id"), event["tool_use_id"], event["tool_name"])
        found = [
            (index, verdict)
            for index, (agent_id, verdict) in enumerate(self._running)
            if (agent_id, verdict.call.id, verdict.call.name) == key
        ]
        if found:
            # Calls can share an id, and Claude Code can respell a path in the arguments.
            alike = [one for one in found if same(one[1].args, event["tool_input"])]
            index, verdict = (alike or found)[-1]
            del self._running[index]
            await adrive(verdict.report(event.get("error")))
        return {}


def _survives_javascript(args: Any) -> bool:
    try:
        return same(json.loads(dumps(args), parse_int=float), args)
    except NotJSON:
        return False
