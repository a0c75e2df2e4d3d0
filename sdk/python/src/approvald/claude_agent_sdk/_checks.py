"""Finds the settings under which Claude Code would run a reviewed tool without asking."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from claude_agent_sdk import ClaudeAgentOptions

from .._guard import Gate
from .._tools import InterruptOn, gates_of
from ..errors import UnsafePause

_BARE = "in bare mode Claude Code calls no hooks, so nothing would be reviewed"
_NO_FILE_HOOKS = "set disableAllHooks in `settings`"


def gates_for(interrupt_on: InterruptOn) -> dict[str, Gate]:
    """The names are checked later, once Claude Code has listed its tools."""
    gates = gates_of(list(interrupt_on), interrupt_on)
    if any(gate.get("review_result") for gate in gates.values()):
        raise ValueError("Claude Code cannot hold back a result: put approvald.guard on the tool")
    if "Bash" in gates:
        # These run shell commands too, and Monitor does so under Bash's allow rules.
        gates |= {name: {} for name in ("Monitor", "PowerShell") if name not in interrupt_on}
    return gates


def check_names(interrupt_on: InterruptOn, tools: list[str]) -> None:
    # The list has the Agent tool under a name that no hook is given.
    gates_of(["Agent" if name == "Task" else name for name in tools], interrupt_on)


def check_options(options: ClaudeAgentOptions) -> None:
    if options.permission_prompt_tool_name or "permission-prompt-tool" in options.extra_args:
        raise UnsafePause("a permission prompt tool would answer in the reviewer's place")
    # A resumed session runs its deferred call before `check_hooks` can ask about the mode.
    simple = {**os.environ, **options.env}.get("CLAUDE_CODE_SIMPLE", "")
    if "bare" in options.extra_args or simple.lower() not in ("", "0", "false"):
        raise UnsafePause(_BARE)


def check_hooks(listing: Mapping[str, Any], options: ClaudeAgentOptions, agent: str | None) -> None:
    """A PermissionRequest hook races `can_use_tool`, and the first answer wins."""
    if "bareMode" in listing:
        raise UnsafePause(_BARE)
    for hook in listing["hooks"]:
        if hook["event"] == "PermissionRequest" and not hook.get("disabled"):
            raise UnsafePause(
                f"a PermissionRequest hook from {hook['source']} could answer in the reviewer's "
                f"place: remove it, or {_NO_FILE_HOOKS}"
            )
    policy = listing["policy"]
    if policy["managedOnly"] and policy["policyHookCount"]:
        raise UnsafePause("unlisted managed hooks could answer in the reviewer's place")
    reads_files = (
        options.setting_sources != []
        or options.plugins
        or options.extra_args.keys() & {"agents", "plugin-dir", "setting-sources"}
    )
    if agent and reads_files and not policy["allDisabled"]:
        raise UnsafePause(
            f"the agent {agent} may have hooks from a file, which Claude Code does not list: "
            f"pass setting_sources=[] and no plugins, or {_NO_FILE_HOOKS}"
        )
