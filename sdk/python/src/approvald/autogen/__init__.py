"""AutoGen: guarded tools and code, and a user proxy's input."""

from .._versions import require

require("autogen-agentchat", "0.7.2")

from ._code import approval_func, guard_executor  # noqa: E402
from ._input import input_func  # noqa: E402
from ._tools import guard_tools  # noqa: E402

__all__ = ["approval_func", "guard_executor", "guard_tools", "input_func"]
