"""An approval, which both the errors and the other models carry."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any

from ._base_error import ApprovaldError


@dataclass(frozen=True)
class Approval:
    """An approval as it was when read. `raw` has every field, later releases' included."""

    id: str
    status: str
    next: str
    dialect: str
    thread_id: str
    interrupt_id: str
    version: int
    action_requests: list[dict[str, Any]] = field(repr=False)
    decisions: list[dict[str, Any]] = field(repr=False)
    decided_by: list[str] = field(repr=False)
    labels: dict[str, str] = field(repr=False)
    raw: dict[str, Any] = field(repr=False)

    @classmethod
    def from_json(cls, raw: dict[str, Any]) -> Approval:
        try:
            return cls(**{f.name: raw[f.name] for f in fields(cls) if f.name != "raw"}, raw=raw)
        except (KeyError, TypeError):
            raise ApprovaldError("this is not an approval; check APPROVALD_URL") from None

    @property
    def is_spent(self) -> bool:
        """It is claimed, superseded or erased, so nobody else can ever act on it."""
        return any(self.raw.get(key) for key in ("claimed_at", "superseded_by", "erased_at"))
