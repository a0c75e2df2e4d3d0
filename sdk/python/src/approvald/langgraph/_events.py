"""Reads a LangGraph Server's debug stream: which tasks ran, and what came of their tool calls."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from .._json import loads
from ._batch import calls_in
from ._grants import Grant, digest_of, is_cancellation, unused
from ._trace import Trace


def events_of(stream: str) -> Iterator[tuple[str, Any]]:
    """Server-sent events, as their names and their JSON data."""
    for block in re.split(r"\r?\n\r?\n", stream):
        name = re.search(r"^event: ?([^\r\n]*)", block, re.MULTILINE)
        data = re.findall(r"^data: ?([^\r\n]*)", block, re.MULTILINE)
        if name and data:
            yield name[1], loads("\n".join(data))


class Follower:
    def __init__(self, trace: Trace, subagents: dict[str, str]) -> None:
        """`subagents` gains the name of the subagent that raised each interrupt, by its id."""
        self._trace, self._subagents = trace, subagents
        self._graphs = {""}
        self._agents: dict[str, str | None] = {}
        self._calls: dict[str, list[tuple[str, Grant]]] = {}
        self.attempt = 1
        # A node whose approved work the server began again, as it can without `protect`.
        self.repeated = ""
        trace.resume("")

    def follow(self, graph: str, event: Mapping[str, Any]) -> None:
        payload = event["payload"]
        if event["type"] == "checkpoint":
            if graph not in self._graphs and payload["metadata"].get("source") != "input":
                self._trace.resume(graph)
            self._graphs.add(graph)
            return
        name = f"{graph}|{payload['name']}:{payload['id']}".lstrip("|")
        if event["type"] == "task":
            self._agents[graph] = (payload.get("metadata") or {}).get("lc_agent_name")
            self._begin(name, event["step"], payload.get("input"))
        elif name in self._calls:
            self._end(name, payload)

    def _begin(self, name: str, step: int, input: Any) -> None:
        earlier = self._trace.tasks.get(name)
        if self.attempt > 1 and earlier and not self._trace.may_repeat(earlier):
            self.repeated = earlier.node
        task, self._calls[name] = self._trace.begin(name, step), []
        for call in calls_in(input) if task.node == "tools" else ():
            # The middleware edits a call on its way to the tool, so this one is still as asked.
            args, grants = digest_of(call["args"]), self._trace.grants
            for grant in unused(grants, call["name"], call["id"]):
                if args in (grant.asked, grant.approved):
                    grant.is_taken = task.has_acted = True
                    self._calls[name].append((call["id"], grant))
                    break

    def _end(self, name: str, ended: Mapping[str, Any]) -> None:
        task, calls = self._trace.tasks[name], self._calls.pop(name)
        error, interrupts = ended.get("error"), ended.get("interrupts") or []
        task.state = "failed" if error else "paused" if interrupts else "done"
        task.error, agent = error, self._agents[task.graph]
        if agent and agent != self._agents.get(""):  # One with no name has its caller's.
            for raised in interrupts:
                self._subagents.setdefault(raised.get("id"), agent)
        result = ended.get("result")
        said = result.get("messages") if isinstance(result, dict) else None
        replies = {m.get("tool_call_id"): m for m in said or () if isinstance(m, dict)}
        for call_id, grant in calls:
            if reply := replies.get(call_id):
                grant.end(reply.get("content", "") if reply.get("status") == "error" else None)
            elif error and len(calls) == 1 and not is_cancellation(error):
                grant.end(error)
            grant.is_taken = not interrupts
