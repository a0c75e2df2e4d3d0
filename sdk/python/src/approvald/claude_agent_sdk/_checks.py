"""Finds the settings under which Claude Code would run a reviewed tool without asking."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient

from .._guard import Gate
from .._tools import InterruptOn, gates_of
from .._versions import check
from ..errors import UnsafePause
from ._cli import list_hooks, list_plugins, list_skills_and_agents

_BARE = "in bare mode Claude Code calls no hooks, so nothing would be reviewed"
_HOOKS_OFF = '{"disableAllHooks": true}'
_NO_FILE_HOOKS = f"pass settings='{_HOOKS_OFF}' (or add that key to your settings)"
_FILE_HOOKS = (
    f"hooks from files or plugins could answer in the reviewer's place: {_NO_FILE_HOOKS} "
    "to run without their hooks, or setting_sources=[] and no plugins to run without the files"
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


def check_names(tools: Sequence[str], interrupt_on: InterruptOn) -> None:
    # The list has the Agent tool under a name that no hook is given.
    gates_of(["Agent" if name == "Task" else name for name in tools], interrupt_on)


def settings_for(options: ClaudeAgentOptions) -> str | None:
    return _HOOKS_OFF if _turns_hooks_off(options) else options.settings


def check_options(options: ClaudeAgentOptions) -> None:
    if options.permission_prompt_tool_name or "permission-prompt-tool" in options.extra_args:
        raise UnsafePause("a permission prompt tool would answer in the reviewer's place")
    # With no hook to hold it, a resumed session's deferred call would outrun `check_start`.
    simple = {**os.environ, **options.env}.get("CLAUDE_CODE_SIMPLE", "")
    if "bare" in options.extra_args or simple.lower() not in ("", "0", "false"):
        raise UnsafePause(_BARE)
    # Claude Code lists neither a plugin's code, which overrules even a denial, nor the hooks in a
    # subagent's file.
    are_off = _turns_hooks_off(options) or _settings(options).get("disableAllHooks")
    if _reads_files(options) and not are_off:
        raise UnsafePause(_FILE_HOOKS)


async def check_start(client: ClaudeSDKClient, options: ClaudeAgentOptions) -> None:
    info = await client.get_server_info() or {}
    # `cli_path` can name an older Claude Code, which passes over hooks that it does not know.
    check("Claude Code", info.get("claude_code_version", "0"), "2.1.349")
    await check_hooks(client, options)
    if _settings(options).get("disableAllHooks"):
        return
    if any(plugin["path"] != "builtin" for plugin in await list_plugins(client)):
        raise UnsafePause(_FILE_HOOKS)
    if _turns_hooks_off(options):
        # Any of these may have hooks, which the user has not agreed to lose.
        defined = info["commands"] + await list_skills_and_agents(client)
        if any(one.get("source", "").startswith(("user", "project", "local")) for one in defined):
            raise UnsafePause(_FILE_HOOKS)


async def check_hooks(client: ClaudeSDKClient, options: ClaudeAgentOptions) -> None:
    """A PermissionRequest hook races `can_use_tool`, and the first answer wins."""
    listing = await list_hooks(client)
    if "bareMode" in listing:
        raise UnsafePause(_BARE)
    for hook in listing["hooks"]:
        if hook.get("disabled") and _turns_hooks_off(options):
            raise UnsafePause(_FILE_HOOKS)
        if hook["event"] == "PermissionRequest" and not hook.get("disabled"):
            raise UnsafePause(
                f"a PermissionRequest hook from {hook['source']} could answer in the reviewer's "
                f"place: remove it, or {_NO_FILE_HOOKS}"
            )
    policy = listing["policy"]
    if policy["managedOnly"] and policy["policyHookCount"]:
        raise UnsafePause("unlisted managed hooks could answer in the reviewer's place")
    must_be_off = _reads_files(options) or _settings(options).get("disableAllHooks")
    if must_be_off and not policy["allDisabled"]:
        raise UnsafePause(_FILE_HOOKS)


def _turns_hooks_off(options: ClaudeAgentOptions) -> bool:
    """Whether the adapter does so unasked. The run is then refused if it would lose any."""
    has_settings = options.settings or "settings" in options.extra_args
    return options.setting_sources != [] and not (has_settings or options.plugins)


def _reads_files(options: ClaudeAgentOptions) -> bool:
    flags = options.extra_args.keys() & {"agents", "plugin-dir", "setting-sources"}
    plugins = options.plugins or _settings(options).get("enabledPlugins")
    return bool(options.setting_sources != [] or plugins or flags)


def _settings(options: ClaudeAgentOptions) -> Any:
    text = str(options.extra_args.get("settings") or options.settings or "{}").strip()
    return json.loads(text if text.startswith("{") else Path(options.cwd or "", text).read_bytes())
