"""Finds the settings under which Claude Code would run a reviewed tool without asking."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from claude_agent_sdk import ClaudeAgentOptions

from .._guard import Gate
from .._tools import InterruptOn, gates_of
from .._versions import check
from ..errors import UnsafePause

_BARE = "in bare mode Claude Code calls no hooks, so nothing would be reviewed"
_NO_FILE_HOOKS = "set disableAllHooks in `settings`"
_FILE_HOOKS = (
    "hooks from files or plugins could answer in the reviewer's place: "
    f"pass setting_sources=[] and no plugins, or {_NO_FILE_HOOKS}"
)


def gates_for(interrupt_on: InterruptOn) -> dict[str, Gate]:
    """The names are checked later, once Claude Code has listed its tools."""
    gates = gates_of(list(interrupt_on), interrupt_on)
    if any(gate.get("review_result") for gate in gates.values()):
        raise ValueError("Claude Code cannot hold back a result: put approvald.guard on the tool")
    if "Bash" in gates:
        # These run shell commands too, and Monitor does so under Bash's allow rules.
        gates |= {name: {} for name in ("Monitor", "PowerShell") if name not in interrupt_on}
    return gates


def check_init(
    init: Mapping[str, Any], options: ClaudeAgentOptions, interrupt_on: InterruptOn
) -> None:
    # The list has the Agent tool under a name that no hook is given.
    gates_of(["Agent" if name == "Task" else name for name in init["tools"]], interrupt_on)
    has_plugins = any(plugin["path"] != "builtin" for plugin in init["plugins"])
    if has_plugins and not _settings(options).get("disableAllHooks"):
        raise UnsafePause(_FILE_HOOKS)


def check_options(options: ClaudeAgentOptions) -> None:
    if options.permission_prompt_tool_name or "permission-prompt-tool" in options.extra_args:
        raise UnsafePause("a permission prompt tool would answer in the reviewer's place")
    # A resumed session runs its deferred call before `check_hooks` can ask about the mode.
    simple = {**os.environ, **options.env}.get("CLAUDE_CODE_SIMPLE", "")
    if "bare" in options.extra_args or simple.lower() not in ("", "0", "false"):
        raise UnsafePause(_BARE)
    # Claude Code lists neither a plugin's code, which overrules even a denial, nor the hooks in a
    # subagent's file.
    if _reads_files(options) and not _settings(options).get("disableAllHooks"):
        raise UnsafePause(_FILE_HOOKS)


def check_version(info: Mapping[str, Any] | None) -> None:
    """`cli_path` can name an older Claude Code, which passes over hooks that it does not know."""
    version = (info or {}).get("claude_code_version", "0")
    check("Claude Code", version, "2.1.349")


def check_hooks(listing: Mapping[str, Any], options: ClaudeAgentOptions) -> None:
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
    if _reads_files(options) and not policy["allDisabled"]:
        raise UnsafePause(_FILE_HOOKS)


def _reads_files(options: ClaudeAgentOptions) -> bool:
    flags = options.extra_args.keys() & {"agents", "plugin-dir", "setting-sources"}
    plugins = options.plugins or _settings(options).get("enabledPlugins")
    return bool(options.setting_sources != [] or plugins or flags)


def _settings(options: ClaudeAgentOptions) -> Any:
    text = str(options.extra_args.get("settings") or options.settings or "{}").strip()
    return json.loads(text if text.startswith("{") else Path(options.cwd or "", text).read_bytes())
