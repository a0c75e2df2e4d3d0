"""Reads the calls that wait in a RunState, and writes the verdicts into it.

The framework has no public way to reach a paused call's tool or to edit the call, so this uses the
state's own attributes. It binds an approval to the call's arguments, and so refuses to run an
edit that missed one of its copies of the call.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from agents.agent_tool_state import peek_agent_tool_run_result
from pydantic_core import to_jsonable_python

from .._calls import Call, Verdict, read_args
from .._json import dumps
from .._values import field_of
from ..errors import UnsafePause


def _object(*required: str, **properties: Any) -> dict[str, Any]:
    schema = {"type": "object", "properties": properties, "required": list(required)}
    return schema | {"additionalProperties": False}


_TEXT, _COUNT = {"type": "string"}, {"type": ["integer", "null"]}
_CUSTOM = _object("input", input=_TEXT)
_SHELL = _object(
    "commands",
    commands={"type": "array", "items": _TEXT, "minItems": 1},
    timeout_ms=_COUNT,
    max_output_length=_COUNT,
)
_PATCH = _object(
    "type",
    "path",
    type={"enum": ["create_file", "update_file", "delete_file"]},
    path=_TEXT,
    diff=_TEXT,
)


@dataclass(frozen=True)
class Paused:
    call: Call
    item: Any
    kind: str
    # The state of the run that made the call: an agent that is a tool has its own.
    owner: Any
    tool: Any
    # The local MCP servers that the tool may belong to.
    servers: list[Any]


def batches_in(state: Any) -> list[list[Paused]]:
    """One for each agent, since rules take an approval's label to be true of all its calls."""
    batches: dict[str | None, list[Paused]] = {}
    for item in state.get_interruptions():
        paused = _read(state, item)
        batches.setdefault(paused.call.subagent, []).append(paused)
    # Agents that are tools go first. Once a call of their parent's has run, the framework takes
    # one of theirs with the same id for a repeat of it.
    return sorted(batches.values(), key=lambda batch: batch[0].owner is state)


def calls_of(waiting: Sequence[Paused]) -> list[Call]:
    return [paused.call for paused in waiting]


def calls_in(state: Any) -> list[list[Call]]:
    return [calls_of(batch) for batch in batches_in(state)]


def _mcp_servers(item: Any, tool: Any) -> list[Any]:
    if reference := getattr(tool, "_mcp_server_ref", None):
        return [reference()]
    # Most releases only give the server's name, and may have cut a secret out of that.
    name = field_of(item.tool_origin, "mcp_server_name")
    servers = list(item.agent.mcp_servers) if name else []
    return [server for server in servers if server.name == name] or servers


def _read(state: Any, item: Any) -> Paused:
    owner = (state._find_nested_approval_state(item) or [state])[0]
    tool = next(
        (tool for raw, tool in _queued(owner) if field_of(raw, "call_id") == item.call_id), None
    )
    servers = _mcp_servers(item, tool)
    if any(getattr(server, "max_retry_attempts", 0) for server in servers):
        raise UnsafePause(
            f"the MCP server of {item.name} has max_retry_attempts, "
            "so one approval could run the call several times"
        )
    kind = field_of(item.raw_item, "type")
    call = _call_of(item, kind, tool)
    if not any(_is_copy(raw, kind, call.id) for raw in owner._model_responses[-1].output):
        # The framework made this call out of another kind, as it does with a patch given as text.
        call = replace(call, allowed=[each for each in call.allowed if each != "edit"])
    if item.qualified_name not in (None, item.name):
        call = replace(call, name=item.qualified_name, bare_name=item.name)
    if item.agent is not state._starting_agent:
        call = replace(call, subagent=item.agent.name)
    return Paused(call, item, kind, owner, tool, servers)


def _queued(state: Any) -> Iterator[tuple[Any, Any]]:
    if queued := state._last_processed_response:
        yield from ((run.tool_call, run.function_tool) for run in queued.functions)
        yield from ((run.tool_call, run.custom_tool) for run in queued.custom_tool_calls)
        yield from ((run.tool_call, run.shell_tool) for run in queued.shell_calls)
        yield from ((run.tool_call, run.apply_patch_tool) for run in queued.apply_patch_calls)


def _call_of(item: Any, kind: str, tool: Any) -> Call:
    """Only a function or a custom tool can pass on a response as its result."""
    raw, call = item.raw_item, Call(item.call_id, item.name, None, allowed=["approve", "reject"])
    if kind == "function_call":
        schema = getattr(tool, "params_json_schema", None)
        return Call(call.id, call.name, read_args(field_of(raw, "arguments")), schema)
    if kind == "custom_tool_call":
        # The provider holds the model's text to a grammar, and nothing would hold an edit to it.
        is_free = field_of(getattr(tool, "format", None), "type") != "grammar"
        call = Call(call.id, call.name, {"input": field_of(raw, "input")}, _CUSTOM)
        return call if is_free else replace(call, allowed=["approve", "reject", "respond"])
    if kind in ("shell_call", "apply_patch_call"):
        if (operations := field_of(raw, "operations")) is not None:
            return replace(call, args={"operations": [_plain(each) for each in operations]})
        args, schema = (
            (field_of(raw, "action"), _SHELL)
            if kind == "shell_call"
            else (field_of(raw, "operation"), _PATCH)
        )
        return Call(call.id, call.name, _plain(args), schema, ["approve", "edit", "reject"])
    request = field_of(raw, "provider_data") if kind == "hosted_tool_call" else raw
    if field_of(request, "type") != "mcp_approval_request":
        raise UnsafePause(f"a call of the kind {kind} cannot be shown to a reviewer")
    args = read_args(field_of(request, "arguments"))
    # Two MCP servers may have a tool of the same name.
    hosted = {"server_label": field_of(request, "server_label"), "arguments": args}
    return replace(call, args=None if args is None else hosted)


def _plain(value: Any) -> dict[str, Any] | None:
    return read_args(to_jsonable_python(value, exclude_none=True))


def answer(state: Any, waiting: Sequence[Paused], verdicts: Sequence[Verdict]) -> None:
    for paused, verdict in zip(waiting, verdicts, strict=True):
        if verdict.args is None:
            state.reject(paused.item, rejection_message=verdict.reply_text)
            continue
        if verdict.type == "edit":
            _edit(state, paused, verdict.args)
        state.approve(paused.item)


def _edit(state: Any, paused: Paused, args: dict[str, Any]) -> None:
    """Rewrite the call itself, so that the framework validates it, and guardrails see it."""
    key, value = {
        "function_call": ("arguments", dumps(args)),
        "custom_tool_call": ("input", args.get("input")),
        "shell_call": ("action", args),
        "apply_patch_call": ("operation", args),
    }[paused.kind]
    # Two runs of one subagent can each have a call of this id.
    asked = _plain({key: field_of(paused.item.raw_item, key)})
    for raw in [r for r in _copies(state, paused) if _plain({key: field_of(r, key)}) == asked]:
        if isinstance(raw, dict):
            raw[key] = deepcopy(value)
        else:
            edited = type(raw).model_validate(raw.model_dump() | {key: value})
            setattr(raw, key, getattr(edited, key))
    paused.owner._context._tool_invocations.pop(paused.call.id, None)


def _copies(state: Any, paused: Paused) -> Iterator[Any]:
    owner = paused.owner
    items = [paused.item, *owner._last_processed_response.new_items, *_items(state)]
    raws = [item.raw_item for item in items if item.agent is paused.item.agent]
    raws += [*owner._model_responses[-1].output, *(raw for raw, _ in _queued(owner))]
    return (raw for raw in raws if _is_copy(raw, paused.kind, paused.call.id))


def _items(state: Any) -> Iterator[Any]:
    """Each run that encloses a paused one lists its calls again."""
    yield from (*state._generated_items, *state._session_items, *state._current_step.interruptions)
    for raw, _ in _queued(state):
        if field_of(raw, "type") == "function_call":
            nested = peek_agent_tool_run_result(raw, scope_id=state._agent_tool_state_scope_id)
            if nested and nested.interruptions:
                yield from (*nested.interruptions, *_items(nested.to_state()))


def _is_copy(raw: Any, kind: str, call_id: str) -> bool:
    return (field_of(raw, "type"), field_of(raw, "call_id")) == (kind, call_id)
