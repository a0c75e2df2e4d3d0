"""Names, on an approval, the subagent that made the call."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any

from ._calls import SUBAGENT_LABEL


def with_subagent(labels: Mapping[str, str], name: str | None) -> Mapping[str, str]:
    return {**labels, SUBAGENT_LABEL: name} if name else labels


def langchain_subagent() -> str | None:
    """The name of the LangChain agent that is running, if that runs inside another graph."""
    config = sys.modules.get("langchain_core.runnables.config")
    metadata = config.ensure_config().get("metadata", {}) if config else {}
    is_nested = "|" in metadata.get("langgraph_checkpoint_ns", "")
    return agent_in(metadata) if is_nested else None


def agent_in(metadata: Mapping[str, Any]) -> str | None:
    """The agent that a run's metadata names, in LangChain's spelling or in LangCrew's."""
    return metadata.get("lc_agent_name") or metadata.get("langcrew_agent")
