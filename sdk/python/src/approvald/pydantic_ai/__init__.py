"""Pydantic AI: has a run's deferred tool calls reviewed."""

from __future__ import annotations

from .._versions import require

require("pydantic-ai-slim", "2.33.0")

from ._entries import aresolve, aresume, arun, astart, resolve, resume, run, start  # noqa: E402
from ._review import Review  # noqa: E402

__all__ = ["Review", "aresolve", "aresume", "arun", "astart", "resolve", "resume", "run", "start"]
