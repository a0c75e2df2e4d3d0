"""CrewAI: tools, `human_input=True` and flows."""

from ._flows import FlowFeedback, aresume, astart, resume, start
from ._hooks import ToolHooks
from ._human_input import HumanInput

__all__ = ["FlowFeedback", "HumanInput", "ToolHooks", "aresume", "astart", "resume", "start"]
