"""What a caller may say about a run, and what a detached call returns."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from ..client import AsyncClient, Client
from ..models import OnAsk


@dataclass(frozen=True)
class Question:
    """How a raw `interrupt(value)` may be answered. With nothing set, the answer is free."""

    options: Sequence[Any] | None = None
    response_schema: Mapping[str, Any] | None = None
    approve_value: Any = None
    reject_value: Any = None


class GraphOptions(TypedDict, total=False):
    """These go to the graph's own `invoke` or `stream`, each time that it is called."""

    context: Any
    stream_mode: Any
    print_mode: Any
    output_keys: Any
    interrupt_before: Any
    interrupt_after: Any
    durability: Any
    subgraphs: bool
    version: str


class Options(GraphOptions, total=False):
    client: Client | AsyncClient
    timeout: float
    on_ask: OnAsk
    questions: Question | Callable[[Any], Question | None]
    routes: Mapping[str, Sequence[str]]
    state_keys: Sequence[str]
    note: str  # The approval's `context`, since that name is the graph's.
    expires_in: int
    valid_for: int
    requested_for: str
    labels: Mapping[str, str]
    metadata: Any
    callback_url: str
