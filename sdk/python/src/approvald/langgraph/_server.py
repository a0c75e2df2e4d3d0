"""A thread on a LangGraph Server, over plain HTTP."""

from __future__ import annotations

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

import httpx

from .._http import base_url, segment, send
from .._json import dumps, loads
from .._steps import Steps
from .._values import show
from .._versions import check
from ..errors import RunFailed, UnsafePause
from ..models import Claim
from ._batch import CALL_IDS, is_batch, last_calls, shares_ids, with_call_ids
from ._events import Follower, events_of
from ._notes import Note
from ._options import GraphOptions, Options
from ._pauses import (
    INPUT_KEY,
    OLDEST_LANGGRAPH,
    STRICT,
    Interrupt,
    Snapshot,
    resume_map,
    stop_at,
)
from ._trace import ANSWER_KEY, Trace

_NOTE_KEY = "approvald_note"
_STOPPED = "The graph is stopped before this node. If an earlier run broke off, it may have acted."
_SUPPORTED = ("context", "interrupt_before", "durability")


@dataclass(frozen=True)
class Server:
    """Stands in for a graph in `run`, `start` and `resume`."""

    url: str
    assistant_id: str
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    @staticmethod
    def thread_uuid(thread_id: str) -> str:
        """A thread's id on the server, which takes only UUIDs."""
        try:
            UUID(thread_id)
        except ValueError:
            return str(uuid5(NAMESPACE_URL, f"approvald:{thread_id}"))
        return thread_id


class ServerThread:
    def __init__(self, server: Server, config: Mapping[str, Any], options: Options) -> None:
        local_only = {"routes", *GraphOptions.__annotations__} - set(_SUPPORTED)
        if refused := sorted(local_only & options.keys()):
            raise TypeError(f"{refused} cannot be used with a Server")
        self.id = str(config["configurable"]["thread_id"])
        self.input_digest: str | None = None
        self._server, self._config, self._options = server, config, options
        self._uuid = server.thread_uuid(self.id)
        self._path = f"/threads/{segment(self._uuid)}"
        self._subagents: dict[str, str] = {}
        self._is_checked = False
        self.resuming, self.is_shared = "", True

    def _call(self, method: str, path: str, body: Any = None) -> Steps[Any]:
        """Nothing is retried: a resume that arrives twice can answer a node's next question."""
        try:
            response = yield from send(
                None,
                method,
                base_url(self._server.url) + path,
                content=None if body is None else dumps(body).encode(),
                headers={"Content-Type": "application/json", **self._server.headers},
                timeout=httpx.Timeout(30, read=None if "/runs/" in path else 30),
            )
        except httpx.RequestError as error:
            raise RunFailed(f"{method} {path} got no reply: {error!r}") from error
        if response.status_code == 404 and method == "GET" and path in (self._path, "/info"):
            return None
        if not response.is_success:
            raise RunFailed(f"{method} {path}: {response.status_code} {response.text[:500]}")
        return response.text if path.endswith("/stream") else loads(response.content or b"null")

    def note(self) -> Steps[Note]:
        return _note_in((yield from self._call("GET", self._path)))

    def leave(self, note: Note) -> Steps[None]:
        yield from self._call("PATCH", self._path, {"metadata": {_NOTE_KEY: note.dumps()}})

    def swap(self, old: Note, new: Note) -> Steps[bool]:
        """Metadata has no conditional write. The lock is an empty thread, which only one makes."""
        lock, mine = Server.thread_uuid(self.id + old.dumps()), {_NOTE_KEY: secrets.token_hex(16)}
        body = {"thread_id": lock, "metadata": mine, "if_exists": "do_nothing"}
        made = yield from self._call("POST", "/threads", body)
        if made["metadata"].get(_NOTE_KEY) != mine[_NOTE_KEY]:
            return False
        try:
            if is_current := (yield from self.note()) == old:
                yield from self.leave(new)
            return is_current
        finally:
            with suppress(RunFailed):
                yield from self._call("DELETE", f"/threads/{lock}")

    def read(self) -> Steps[Snapshot]:
        if not self._is_checked:
            info = yield from self._call("GET", "/info")
            if version := (info or {}).get("langgraph_py_version"):
                check("the server's langgraph", version, *OLDEST_LANGGRAPH)
            self._is_checked = True
        thread = yield from self._call("GET", self._path)
        if thread is None:
            return Snapshot()
        if thread["status"] == "busy":
            raise RunFailed(f"the thread {self.id} is busy with another run")
        state = yield from self._call("GET", f"{self._path}/state")
        checkpoint_id = (state.get("checkpoint") or {}).get("checkpoint_id") or ""
        at = Snapshot(checkpoint_id, state["values"], (state.get("metadata") or {}).get(INPUT_KEY))
        at.note = _note_in(thread)
        for task in state.get("tasks") or []:
            name = task["name"]
            raised = [i for i in task.get("interrupts") or [] if i.get("id")]
            # A JavaScript server still lists the interrupt of a task that has finished.
            if (task.get("result") is not None and not raised) or (
                task.get("result") and name not in state["next"]
            ):
                continue
            at.tasks = [*at.tasks, f"{name}:{task['id']}"]
            if not raised:
                stop = stop_at(checkpoint_id, name, "before", at.values, _STOPPED, self._options)
                at.pauses.append(stop)
            # After an error, only its approval shows whether a listed interrupt is still open.
            is_own = name.startswith("HumanInTheLoopMiddleware") and not task.get("error")
            may_be_over = len(state["tasks"]) > 1 and name not in state["next"]
            for i in raised:
                value, calls = i["value"], last_calls(at.values)
                if is_batch(name, value) and CALL_IDS not in value and shares_ids(calls):
                    value = with_call_ids(value, calls)
                pause = Interrupt(i["id"], value, _schema_of(i), checkpoint_id, name, is_own)
                subagent = self._subagents.get(pause.id)
                at.pauses.append(replace(pause, subagent=subagent, may_be_over=may_be_over))
        if state.get("tasks") and not at.pauses:  # It broke off before it could take the next step.
            name = state["tasks"][0]["name"]
            at.pauses = [stop_at(checkpoint_id, name, "before", at.values, _STOPPED, self._options)]
        return at

    def begin(self, input: Any, trace: Trace) -> Steps[Any]:
        body = {"input": show(input, "input"), "if_not_exists": "create"}
        return (yield from self._run(body, trace))

    def answer(self, _at: Snapshot, claims: Sequence[Claim], trace: Trace) -> Steps[Any]:
        answers = resume_map(claims)
        # If the server begins the run again, a batch's answer is then on record as used.
        command = {"command": {"resume": answers}, "strict_resume": True, "durability": "sync"}
        return (yield from self._run(command if answers else {"input": None}, trace))

    def _run(self, body: dict[str, Any], trace: Trace) -> Steps[Any]:
        # The Python server ignores `strict_resume`, but passes this setting on to its graph.
        configurable = {**self._config["configurable"], "thread_id": self._uuid, **STRICT}
        body = {key: value for key, value in self._options.items() if key in _SUPPORTED} | body
        body |= {
            "assistant_id": self._server.assistant_id,
            "config": {**self._config, "configurable": configurable},
            "metadata": {INPUT_KEY: self.input_digest, ANSWER_KEY: trace.dumps()},
            "multitask_strategy": "reject",
            "stream_mode": ["debug"],
            "stream_subgraphs": True,
            "on_disconnect": "continue",
        }
        stream = yield from self._call("POST", f"{self._path}/runs/stream", body)
        follower, run_id, error = Follower(trace, self._subagents), None, None
        for name, data in events_of(stream):
            kind, _, graph = name.partition("|")
            if kind == "metadata":
                run_id, follower.attempt = data["run_id"], data.get("attempt", 1)
            elif kind == "debug":
                follower.follow(graph, data)
            elif kind == "error":
                error = data
        if not run_id:
            raise RunFailed(f"the server began no run: {stream[:500]}")
        # A stream can end before its run does, and a run that failed is joined with 200 too.
        path = f"{self._path}/runs/{segment(run_id)}"
        output = yield from self._call("GET", f"{path}/join")
        status = (yield from self._call("GET", path))["status"]
        if follower.repeated:
            raise UnsafePause(
                f"the server ran {follower.repeated} again under one approval. "
                "Give it the graph that approvald.langgraph.protect returns."
            )
        if error or status not in ("success", "interrupted"):
            raise RunFailed(f"the run {run_id} ended as {status}: {str(error or output)[:500]}")
        return output


def _note_in(thread: Any) -> Note:
    return Note.loads(((thread or {}).get("metadata") or {}).get(_NOTE_KEY))


def _schema_of(interrupt: Mapping[str, Any]) -> Any:
    return interrupt.get("response_schema") or interrupt.get("responseSchema")
