"""The oldest CrewAI that the adapter can keep safe."""

from .._versions import require


def require_crewai() -> None:
    require("crewai", "1.15.9", "an older one can neither be told of a refusal nor stop a task")
