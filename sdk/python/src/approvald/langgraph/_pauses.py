"""What a thread is stopped at, and how each pause is put to a reviewer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Protocol, cast

from .._calls import SUBAGENT_LABEL
from .._json import digest, dumps, same
from .._own_schemas import OwnSchema
from .._review import one_action
from .._steps import Steps
from .._values import show
from ..models import Approval, Claim, Request
from ._batch import is_batch
from ._notes import Note, Notes
from ._options import Options
from ._trace import Trace

PAUSE_LABEL = "approvald.pause"
INPUT_KEY = "approvald_input"

IN_DOUBT = (
    "The graph is stopped here with no question of its own. Either this is a subgraph's "
    "breakpoint, or an earlier run broke off, and then this node may have acted already. "
    "Approving runs it again."
)

REPEATS = (
    "This node is paused, after a tool or a node inside it failed. That one may have acted "
    "already. LangGraph runs a node from its top, so approving runs it again."
)

# Has LangGraph refuse an answer to an interrupt that is not waiting.
STRICT = {"__pregel_strict_resume": True}

OLDEST_LANGGRAPH = "1.2.16", "older ones rerun a finished node when one beside it resumes"

_DIALECT_KEYS = {"action_requests", "actionRequests", "action_request", "actionRequest"}
_DIALECT_TYPES = ("tool_approval", "tool_interrupt_before", "tool_interrupt_after")


@dataclass(frozen=True)
class Interrupt:
    """A call of `interrupt(value)`."""

    id: str
    value: Any
    response_schema: Any
    checkpoint_id: str
    node: str
    # False when a subgraph or subagent raised it, whose progress the thread's state does not show.
    is_own: bool
    subagent: str | None = None
    # On a JavaScript server, a node that finished with no output lists it beside a paused node.
    may_be_over: bool = False

    @property
    def kind(self) -> Any:
        return self.value.get("type") if isinstance(self.value, dict) else None

    def fingerprint(self) -> str:
        """Reviewers see this label. The checkpoint id salts it, so it gives away nothing masked."""
        value = self.value
        if self.kind in _DIALECT_TYPES:  # LangCrew's execution_id differs in each process.
            value = {key: item for key, item in value.items() if key != "execution_id"}
        return digest([self.checkpoint_id, self.id, value, self.response_schema])[7:39]

    def is_under_review_in(self, approval: Approval) -> bool:
        label = approval.labels.get(PAUSE_LABEL)
        return approval.interrupt_id == self.id and label == self.fingerprint()

    def as_asked_in(self, approval: Approval) -> Interrupt:
        """A request that differed from the open one would supersede it, along with its answer."""
        return replace(self, subagent=approval.labels.get(SUBAGENT_LABEL))

    def request(self, options: Options) -> Request:
        labels = {**options.get("labels", {}), PAUSE_LABEL: self.fingerprint()}
        if self.subagent:
            labels[SUBAGENT_LABEL] = self.subagent
        request: Any = {"interrupt": {"id": self.id, "value": self._shown()}, "labels": labels}
        if self.response_schema is not None:
            request["interrupt"]["response_schema"] = self.response_schema
        questions = options.get("questions")
        if questions and self._is_raw():
            question = questions(self.value) if callable(questions) else questions
            request |= asdict(question) if question else {}
        return cast(Request, request)

    def _shown(self) -> Any:
        """An edit goes to the tool as a model's call does, and so through its validation."""

        def own(config: Any) -> Any:
            schema = config.get("args_schema")
            return (
                config | {"args_schema": OwnSchema(schema, is_checked=True)} if schema else config
            )

        if is_batch(self.node, self.value):
            return self.value | {"review_configs": list(map(own, self.value["review_configs"]))}
        if self.kind == "tool_interrupt_before" and isinstance(self.value.get("tool"), dict):
            return self.value | {"tool": own(self.value["tool"])}
        return self.value

    def _is_raw(self) -> bool:
        """Only a guess. The service refuses a question's fields on anything else."""
        items = self.value if isinstance(self.value, list) else [self.value]
        if any(isinstance(item, dict) and _DIALECT_KEYS & item.keys() for item in items):
            return False
        is_langcrew = self.kind in ("user_input", "dynamic_form") and "question" in self.value
        return not is_langcrew and self.kind not in _DIALECT_TYPES


@dataclass(frozen=True)
class Breakpoint:
    """A stop between nodes. Any resume goes past it, so only an approval may lead to one."""

    id: str
    node: str
    stage: str
    state: dict[str, Any]
    description: str
    # The keys that an edit may change, or None if no edit is offered.
    editable: Sequence[str] | None = None
    routes: Sequence[str] = ()
    has_schema: bool = True

    def is_under_review_in(self, approval: Approval) -> bool:
        if approval.interrupt_id != self.id or approval.dialect != "breakpoint":
            return False
        action = approval.action_requests[0]
        # While it is pending, the action may show a reviewer's edit.
        is_alike = approval.status == "pending" or same(action["args"], self.state)
        return is_alike and (action["name"], action.get("stage", "before")) == self.place

    @property
    def place(self) -> tuple[str, str]:
        return self.node, self.stage

    def as_asked_in(self, approval: Approval) -> Breakpoint:
        return replace(self, has_schema=bool(approval.raw["review_configs"][0].get("args_schema")))

    def request(self, _options: Options) -> Request:
        action = {
            "name": self.node,
            "kind": "node",
            "stage": self.stage,
            "args": self.state,
            "description": self.description,
            "routes": list(self.routes) or None,
        }
        if self.editable is None:
            return {"interrupt_id": self.id, **one_action(action, ["approve", "reject"])}
        # So that the service refuses an edit which could not be made, while it can be mended.
        keys = {key: key in self.editable for key in (*self.state, *self.editable)}
        schema = {"type": "object", "properties": keys, "additionalProperties": False}
        asked = one_action(
            action, ["approve", "edit", "reject"], schema if self.has_schema else None
        )
        return {"interrupt_id": self.id, **asked}


Pause = Interrupt | Breakpoint


def stop_at(
    checkpoint_id: str, node: str, stage: str, values: Any, why: str, options: Options
) -> Breakpoint:
    state = values if isinstance(values, Mapping) else {"state": values}
    keys = options.get("state_keys", list(state))
    if hidden := [key for key in state if key not in keys]:
        why += f" The state also holds, not shown here: {', '.join(hidden)}."
    shown = {key: show(value, f"state.{key}") for key, value in state.items() if key in keys}
    return Breakpoint(checkpoint_id, node, stage, shown, why)


@dataclass
class Snapshot:
    """A thread at one moment. With no pauses it is finished, or new."""

    checkpoint_id: str = ""
    values: Any = None
    input_digest: str | None = None
    pauses: list[Pause] = field(default_factory=list)
    note: Note = field(default_factory=Note)
    # The tasks that have yet to finish, as a Trace names them.
    tasks: Sequence[str] = ()
    # A hash of each pause as it was read, to notice a change by.
    content: Sequence[str] = ()
    # The nodes of the last step, and those of the next.
    ran: Sequence[str] = ()
    next: Sequence[str] = ()
    # The last step's number, and the config of the checkpoint before it.
    step: int = 0
    parent: Any = None
    # Each gives a next node its own input, which an edit of the state does not reach.
    sends: Sequence[Any] = ()


def describe_next(at: Snapshot, options: Options) -> str:
    lines = [f"Next: {', '.join(at.next) or 'the end'}."]
    for send in at.sends:
        sent = send.arg
        if isinstance(sent, Mapping):  # An agent may send the whole state along with each call.
            sent = {
                key: value for key, value in sent.items() if key != "state" or value != at.values
            }
        shown = "an input that is not shown" if "state_keys" in options else dumps(show(sent))
        lines.append(f"{send.node} is sent {shown}.")
    return "\n".join(lines)


class Thread(Notes, Protocol):
    """One thread of a graph, in this process or on a server."""

    id: str
    input_digest: str | None
    resuming: str  # The approval that a `resume` is acting on.
    is_shared: bool  # Whether another process can see it.

    def read(self) -> Steps[Snapshot]: ...
    def begin(self, input: Any, trace: Trace) -> Steps[Any]: ...
    def answer(self, at: Snapshot, claims: Sequence[Claim], trace: Trace, /) -> Steps[Any]: ...


def resume_map(claims: Sequence[Claim]) -> dict[str, Any]:
    """Keyed by id, since a flat value can answer an interrupt that nobody saw."""
    return {
        claim.approval.interrupt_id: claim.resume[claim.approval.interrupt_id]
        for claim in claims
        if claim.approval.dialect != "breakpoint"
    }
