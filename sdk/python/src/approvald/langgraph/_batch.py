"""Adds to a batch of LangChain's HumanInTheLoopMiddleware what the middleware leaves out."""

from __future__ import annotations

from typing import Any

from .._values import field_of

CALL_IDS = "approvald_call_ids"


def is_batch(node: str, value: Any) -> bool:
    has_lists = isinstance(value, dict) and {"action_requests", "review_configs"} <= value.keys()
    return has_lists and node.endswith(".after_model")


def last_calls(state: Any) -> list[Any]:
    """The tool calls of the model's last message."""
    messages = field_of(state, "messages")
    for message in reversed(messages if isinstance(messages, list) else []):
        if field_of(message, "type") == "ai":
            return list(field_of(message, "tool_calls") or [])
    return []


def calls_in(input: Any) -> list[Any]:
    """An agent sends its tools node one call at a time, and a plain graph the whole state."""
    if isinstance(input, list):
        calls = [item for item in input if isinstance(item, dict) and "args" in item]
        return calls or last_calls({"messages": input})
    sent = field_of(input, "tool_call") or field_of(input, "lg_tool_call")
    return [sent] if sent else last_calls(input)


def shares_ids(calls: list[Any]) -> bool:
    return len({call["id"] for call in calls}) < len(calls)


def with_call_ids(batch: dict[str, Any], calls: list[Any]) -> dict[str, Any]:
    """The actions keep the calls' order, and skip the calls that need no review."""
    left, ids, configs = iter(calls), [], []
    for action, config in zip(batch["action_requests"], batch["review_configs"], strict=False):
        own = (c for c in left if (c["name"], c["args"]) == (action["name"], action["args"]))
        if (call := next(own, None)) is None:
            return batch
        ids.append(call["id"])
        # The middleware applies an edit to every call that has the edited one's id.
        if sum(other["id"] == call["id"] for other in calls) > 1:
            allowed = [word for word in config["allowed_decisions"] if word != "edit"]
            config = {**config, "allowed_decisions": allowed}
        configs.append(config)
    if len(ids) != len(batch["action_requests"]):
        return batch
    return {**batch, "review_configs": configs, CALL_IDS: ids}
