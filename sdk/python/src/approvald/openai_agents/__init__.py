"""OpenAI Agents: has the calls of tools with `needs_approval` reviewed."""

from __future__ import annotations

from .._versions import require

require("openai-agents", "0.22.0", "older ones can run a call that nobody approved")

from ._entries import (  # noqa: E402
    aresolve,
    aresume,
    arun,
    astart,
    astream,
    resolve,
    resume,
    run,
    start,
)

__all__ = ["aresolve", "aresume", "arun", "astart", "astream", "resolve", "resume", "run", "start"]
